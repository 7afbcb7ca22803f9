import json
import sys

import pandas as pd
from glum import GeneralizedLinearRegressor

head = pd.read_csv(sys.argv[1], nrows=10)
texts = dict.fromkeys(head.select_dtypes(exclude="number"), "category")
table = pd.read_csv(sys.argv[1], dtype=texts)
admitted = table.pop("admitted")
model = GeneralizedLinearRegressor(
    family="binomial",
    alpha=0,
    gradient_tol=1e-8,
    drop_first=True,
    categorical_format="{name}={category}",
).fit(table, admitted)
coefficients = dict(zip(model.feature_names_, model.coef_.tolist(), strict=True))
print(json.dumps({"(intercept)": model.intercept_, **coefficients}))
