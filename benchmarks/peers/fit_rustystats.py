import json
import re
import sys

import polars as pl
import rustystats

table = pl.read_csv(sys.argv[1])
terms = {
    name: {"type": "linear" if kind.is_numeric() else "categorical"}
    for name, kind in table.drop("admitted").schema.items()
}
model = rustystats.glm_dict("admitted", terms, table, family="binomial").fit()
names = ["(intercept)", *(re.sub(r"\[T\.(.*)\]", r"=\1", n) for n in model.feature_names[1:])]
print(json.dumps(dict(zip(names, model.params.tolist(), strict=True))))
