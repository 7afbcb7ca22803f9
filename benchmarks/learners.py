"""The peers of `make bench-quality`. Each takes past and new applicants, and gives chances."""

import subprocess
import tempfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.measure import has_r

BOOSTING = {"objective": "binary", "learning_rate": 0.05, "num_leaves": 15, "verbose": -1}


def by_lightgbm(past, new):
    """The mean of four models, each stopped early on its own quarter of the rows."""
    both = pd.concat([past.drop(columns="admitted"), new])
    both = both.astype(dict.fromkeys(both.select_dtypes(exclude="number"), "category"))
    known, chances = both[: len(past)], []
    for fitted, checked in StratifiedKFold(4, shuffle=True, random_state=0).split(
        known, past.admitted
    ):
        rows = lightgbm.Dataset(known.iloc[fitted], past.admitted.iloc[fitted])
        check = rows.create_valid(known.iloc[checked], past.admitted.iloc[checked])
        stop = lightgbm.early_stopping(50, verbose=False)
        booster = lightgbm.train(BOOSTING, rows, 3000, [check], callbacks=[stop])
        chances.append(booster.predict(both[len(past) :]))
    return np.mean(chances, axis=0)


def by_scikit_learn(past, new):
    """Logistic regression under its default penalty, on standardised columns."""
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    model = make_pipeline(columns, LogisticRegression(max_iter=1000))
    return model.fit(past.drop(columns="admitted"), past.admitted).predict_proba(new)[:, 1]


def by_mgcv(past, new):
    with tempfile.TemporaryDirectory() as folder:
        pd.concat([past, new]).to_csv(path := Path(folder, "table.csv"), index=False)
        script = Path(__file__).with_name("peers") / "predict_gam.R"
        done = subprocess.run(["Rscript", script, path], capture_output=True, check=True)
    return np.array(done.stdout.split(), float)


PEERS = {"LightGBM": by_lightgbm, "scikit-learn": by_scikit_learn}
if has_r("mgcv"):
    PEERS["mgcv"] = by_mgcv
