import sys

import joblib
import pandas as pd

model = joblib.load(sys.argv[1])
if len(sys.argv) > 3:
    applicant = pd.DataFrame([map(float, sys.argv[2:])], columns=model.feature_names_in_)
    print(model.predict_proba(applicant)[0, 1])
else:
    table = pd.read_csv(sys.argv[2])
    chances = model.predict_proba(table[model.feature_names_in_])[:, 1]
    scored = table.assign(probability=chances.round(6), predicted=(chances >= 0.5).astype("int8"))
    scored.to_csv(sys.stdout, index=False)
