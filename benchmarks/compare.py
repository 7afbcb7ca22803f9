"""`make bench SEED=n`: admit beside its peers, with their answers checked against each other.

The seed draws the sizes and scales. LAW, if given, is a real file laid out as `inputs.schools`.
"""

import json
import os
import random
import sys
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import inputs
from benchmarks.measure import (
    ADMIT,
    BIN,
    Bars,
    has_r,
    machine,
    output_of,
    print_head,
    print_row,
    race,
    run,
    shell,
)

PEERS = Path(__file__).resolve().parent / "peers"
OLDER = inputs.WORK / "older" / "bin" / "python"
AGREEMENT = 1e-6


def python(script, *words, interpreter=sys.executable):
    return shell(interpreter, PEERS / script, *words)


def report(work, costs, gaps=None):
    ours = costs["admit"].seconds
    for name, (seconds, megabytes) in costs.items():
        gap = f"{gaps[name]:.0e}" if name in (gaps or ()) else ""
        print_row(work, name, f"{seconds:.2f}", f"{megabytes:,.0f}", f"{seconds / ours:.2f}", gap)
        work = ""


def coefficient_gap(name):
    """The largest difference from admit's coefficients, relative to their size or their error."""
    ours, theirs = (json.loads(output_of(who).read_text()) for who in ("admit", name))
    return max(
        abs(value - theirs[term]) / max(abs(value), ours["std_errors"][term])
        for term, value in ours["coefficients"].items()
    )


def training(bars, work, path, speed, dense_peers=True):
    """`dense_peers` would take 5 GB for 300 levels."""
    commands = {
        "admit": shell(ADMIT, "train", path, "--format", "json"),
        "glum": python("fit_glum.py", path, interpreter=OLDER),
        "scikit-learn": python("fit_sklearn.py", path),
    }
    if dense_peers:
        commands["Polars + rustystats"] = python("fit_rustystats.py", path, interpreter=OLDER)
        commands["statsmodels"] = python("fit_statsmodels.py", path)
    if speed is None and has_r():  # On the large files it is ten to thirty times behind.
        commands["R"] = shell("Rscript", PEERS / "fit.R", path)
    costs = race(commands, 9)
    gaps = {name: coefficient_gap(name) for name in commands if name != "admit"}
    # No peer, but the part of admit's time that its design rules out saving.
    alone = min(run("reading", python("read_pandas.py", path)) for _ in range(3))
    report(work, costs | {"pandas, only reading": alone}, gaps)
    ours = costs.pop("admit")
    bars.at_most(work, "gap from the closest peer's coefficients", min(gaps.values()), AGREEMENT)
    if speed is None:
        bars.at_least(
            work, "speed ÷ scikit-learn's", costs["scikit-learn"].seconds / ours.seconds, 2
        )
        return
    fastest, leanest = map(min, zip(*costs.values(), strict=True))
    bars.at_least(work, "speed ÷ the fastest peer's", fastest / ours.seconds, speed)
    bars.at_most(work, "memory ÷ the leanest peer's", ours.megabytes / leanest, 0.6)


def smooth_training(bars, work, path):
    commands = {
        "admit": shell(ADMIT, "train", path, "--positive", "accepted", "--format", "json"),
        "LightGBM": python("fit_lightgbm.py", path),
    }
    if has_r("mgcv"):
        commands["mgcv::bam"] = shell("Rscript", PEERS / "fit_bam.R", path)
    costs = race(commands, 9)
    report(work, costs)
    assert json.loads(output_of("admit").read_text())["shape"] == "smooth"
    for name, speed in zip(list(costs)[1:], (2, 1), strict=False):
        bars.at_least(
            work, f"speed ÷ {name}'s", costs[name].seconds / costs["admit"].seconds, speed
        )


def scoring(bars, work, path):
    run("model", shell(ADMIT, "train", path, "--format", "json"))
    theta = list(json.loads(output_of("model").read_text())["coefficients"].values())
    commands = {
        "admit": shell(ADMIT, "predict", path),
        "admit, from a pipe": f"{shell('cat', path)} | {shell(ADMIT, 'predict')}",
        "Polars": python("score_polars.py", path, *theta),
    }
    costs = race(commands, 9)
    chances = {name: pl.read_csv(output_of(name))["probability"].to_numpy() for name in commands}
    gaps = {name: np.abs(chances[name] - chances["admit"]).max() for name in list(commands)[1:]}
    report(work, costs, gaps)
    bars.at_most(work, "time ÷ Polars'", costs["admit"].seconds / costs["Polars"].seconds, 1.1)
    bars.at_most(work, "MB", max(costs[name].megabytes for name in list(commands)[:2]), 250)
    bars.at_most(work, "gap from Polars' chances", max(gaps.values()), 1.5e-6)


def one_applicant(bars, seed):
    many = inputs.made(inputs.schools, 100_000, 2000, 1, seed=seed)
    run("model", shell(ADMIT, "train", inputs.made(inputs.scores, 100, seed=seed)))
    run("model", shell(ADMIT, "train", many, "--ignore", "year", "--model", "many.joblib"))
    commands = {
        "admit": shell(ADMIT, "predict", 45, 85),
        "admit, 2,000 levels": shell(
            ADMIT, "predict", "School of Law 7", 165, 3.6, "--model", "many.joblib"
        ),
        "empty Typer command": shell(BIN / "python", PEERS / "floor.py"),
    }
    if has_r():
        commands["R"] = shell("Rscript", "-e", "plogis(sum(c(-12, 0.1, 0.1) * c(1, 45, 85)))")
    costs, work = race(commands, 21), "one applicant"
    report(work, costs)
    for name in list(commands)[:2]:
        ratio = costs[name].seconds / costs["empty Typer command"].seconds
        bars.at_most(work, f"{name}: time ÷ the empty command's", ratio, 1.2)


def main(seed):
    rng, bars = np.random.default_rng(seed), Bars()
    made = partial(inputs.made, seed=seed)

    def about(rows):
        return int(rng.integers(90, 116)) * rows // 100

    print(f"{machine()}; seed {seed}")
    print_head("Work", "Tool", "Seconds", "Peak MB", "Time ÷ admit's", "Gap from admit")
    for usual, counts, speed in (10_000_000, (2, 5), 3), (1_000_000, (40, 51), 2):
        rows, count = about(usual), int(rng.integers(*counts))
        training(
            bars, f"train, {rows / 1e6:g}M × {count}", made(inputs.correlated, rows, count), speed
        )
    rows, levels = about(2_000_000), about(300)
    work = f"train, {rows / 1e6:g}M × 8 + {levels} levels"
    training(bars, work, made(inputs.mixed, rows, levels), 2.5, dense_peers=False)
    training(bars, "train, 100 rows", made(inputs.scores, 100), None)
    rows = about(300_000)
    smooth_training(bars, f"smooth, {rows:,} rows", made(inputs.schools, rows, about(150)))
    if law := os.environ.get("LAW"):
        smooth_training(bars, f"smooth, {Path(law).name}", Path(law).resolve())
    rows = about(10_000_000)
    scoring(bars, f"predict, {rows / 1e6:g}M rows", made(inputs.scores, rows))
    one_applicant(bars, seed)
    bars.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else random.randrange(10**6))
