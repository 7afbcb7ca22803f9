import sys

import pandas as pd
from statsmodels.discrete.discrete_model import Logit

table = pd.read_csv(sys.argv[1])
admitted = table.pop("admitted")
table.insert(0, "(intercept)", 1.0)
print(Logit(admitted, table, check_rank=False).fit(disp=False).params.to_json(double_precision=15))
