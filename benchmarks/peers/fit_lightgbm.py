"""One model, stopped early on a quarter of the rows."""

import sys

import lightgbm
import pandas as pd

table = pd.read_csv(sys.argv[1], dtype={"school": "category"})
admitted = table.pop("result") == "accepted"
checked = table.sample(frac=0.25, random_state=0).index
rows = lightgbm.Dataset(table.drop(checked), admitted.drop(checked))
check = rows.create_valid(table.loc[checked], admitted[checked])
settings = {"objective": "binary", "learning_rate": 0.1, "verbose": -1}
stop = lightgbm.early_stopping(50, verbose=False)
print(lightgbm.train(settings, rows, 3000, [check], callbacks=[stop]).best_iteration)
