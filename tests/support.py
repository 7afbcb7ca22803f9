"""Helpers that the tests share. statsmodels is the oracle."""

import json
import os
import shutil
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from admit_cli import library
from admit_cli.cli.values import named
from admit_cli.scoring.options import Asked
from admit_cli.sources.options import Input
from admit_cli.support.keywords import Keywords
from admit_cli.support.notices import Refusal, with_flags
from admit_cli.tasks.predict import predictions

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


def trained(content, **options):
    return library.train(written(content), **options)


def refusal(content, verb=trained, **options):
    """The message, as the command line gives it."""
    with pytest.raises(Refusal) as caught:
        verb(content, **options)
    return with_flags(caught.value.notice)


def notices(record):
    return " ".join(record.to_dict()["notices"])


def typed(model, *words):
    return named(model.schema, [str(word) for word in words])


def asked(model, *words, **options):
    return library.predict(model, typed(model, *words), **options)


def needed(model, words, chance):
    return library.need(model, typed(model, *words), chance=chance)


def scored(model, content, as_json=False, **options):
    """The output of scoring a file, and the notices."""
    keywords = Keywords(options)
    wanted, given = keywords.take(Asked), keywords.take_last(Input, written(content, "new.csv"))
    with predictions(model, given, wanted) as rows:
        output = b"".join(rows.written("json" if as_json else "text"))
    return output.decode(), with_flags(" ".join(rows.scorer.notices()))


def coefficients(model):
    return {c.term: c.value for c in model.coefficients()}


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


def colleges(rows=3000, count=12, seed=0, years=(), step=0.5):
    """Applicants to colleges that each have their own level and slope, with the true chance."""
    rng = np.random.default_rng(seed)
    college, gpa, test = rng.integers(count, size=rows), *rng.normal(size=(2, rows))
    levels, slopes = rng.normal(size=count), rng.normal(1, 0.5, count)
    table = pd.DataFrame({"gpa": (3 + 0.3 * gpa).round(3), "test": (60 + 10 * test).round(1)})
    table["college"] = [f"college {code}" for code in college]
    log_odds = levels[college] + slopes[college] * gpa + 1.5 * np.tanh(2 * test)
    if len(years):
        table["year"] = rng.choice(years, rows)
        log_odds += rng.normal(0, step, len(years)).cumsum()[table.year - years[0]]
    truth = expit(log_odds)
    return table.assign(admitted=1 * (rng.random(rows) < truth)), truth


def on_a_terminal(*words, keys=b""):
    """All that the command shows, after these keys were typed."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    env = {**os.environ, "COLUMNS": "80", "NO_COLOR": "1"}
    with subprocess.Popen([ADMIT, *words], stdin=theirs, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        os.write(ours, keys + b"\x04" if keys else b"")
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    return shown.decode()
