"""Helpers that the tests share. statsmodels is the oracle."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from admit_cli.errors import Refusal
from admit_cli.jobs.applicant import answer
from admit_cli.jobs.predict import scored_rows
from admit_cli.jobs.recipe import Recipe
from admit_cli.jobs.scoring import open_scorer
from admit_cli.jobs.train import train
from admit_cli.model.values import Notation
from admit_cli.progress import unwatched
from admit_cli.tables.options import Choices, Reading

TOP = Path(__file__).resolve().parents[1]
DATA = TOP / "data"
SCRIPTS = sysconfig.get_path("scripts")
ADMIT = shutil.which("admit", path=SCRIPTS)


def admit(*words, code=0, stdin=b"", env=None, **options):
    """Run the real executable."""
    done = subprocess.run(
        [ADMIT, *map(str, words)],
        input=stdin,
        capture_output=True,
        env={**os.environ, "COLUMNS": "100", **(env or {})},
        timeout=60,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stderr
    return done


def admit_json(*words, **options):
    return json.loads(admit(*words, "--format", "json", **options).stdout)


def applicants(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.uniform(30, 100, (rows, 2)).round(1), columns=["exam1", "exam2"])
    table["admitted"] = (rng.random(rows) < true_chance(table.exam1, table.exam2)).astype(int)
    return table


def true_chance(exam1, exam2):
    return expit(0.05 * exam1 + 0.07 * exam2 - 7.8)


def written(content, name="table.csv"):
    """The path of a new file with this table, text or bytes."""
    if isinstance(content, Path):
        return str(content)
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, lineterminator="\n")
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def _fields_of(record, options):
    return {key: value for key, value in options.items() if key in record._fields}


def training(content, **options):
    assert options.keys() <= {*Reading._fields, *Choices._fields, *Recipe._fields}
    return train(
        Reading(written(content), **_fields_of(Reading, options)),
        Choices(**_fields_of(Choices, options)),
        Recipe(**_fields_of(Recipe, options)),
    )


def trained(content, **options):
    return training(content, **options).model


def refusal(content, **options):
    with pytest.raises(Refusal) as caught:
        trained(content, **options)
    return str(caught.value)


def coefficients(model):
    return {c.term: c.value for c in model.coefficients()}


def notices(model):
    return " ".join(model.summary.notices)


def asked(model, *words, threshold=0.5):
    return answer(model, [str(word) for word in words], threshold, Notation())


def scored(model, content, interval=False, prefix="", as_json=False, **options):
    """The output of scoring a file, and the notices."""
    reading = Reading(written(content, "new.csv"), **options)
    with open_scorer(model, reading, unwatched, eager=True) as scorer:
        output = b"".join(scored_rows(scorer, 0.5, interval, prefix, as_json))
    return output.decode(), " ".join(scorer.notices())


def oracle(table, outcome="admitted", scale=None, **options):
    features = pd.get_dummies(table.drop(columns=outcome), prefix_sep="=", drop_first=True)
    features.insert(0, "(intercept)", 1)
    glm = sm.GLM(table[outcome], features.astype(float), sm.families.Binomial(), **options)
    return glm.fit(tol=1e-12, scale=scale)


def assert_fits_like(model, table, **options):
    expected = oracle(table, **options)
    assert coefficients(model) == pytest.approx(expected.params.to_dict(), rel=1e-7)
    errors = {c.term: c.std_error for c in model.coefficients()}
    assert errors == pytest.approx(expected.bse.to_dict(), rel=2e-5)
