"""`make bench`: admit beside its peers, with their answers checked against each other."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import inputs
from benchmarks.measure import (
    ADMIT,
    BIN,
    machine,
    output_of,
    print_head,
    print_row,
    race,
    run,
    shell,
)

PEERS = Path(__file__).resolve().parent / "peers"
HAS_R = shutil.which("Rscript") is not None
AGREEMENT = 1e-6
verdicts = []


def python(script, *words):
    return shell(sys.executable, PEERS / script, *words)


def bar(work, claim, value, holds):
    verdicts.append((work, claim, value, "holds" if holds else "MISSED"))


def report(work, costs, gaps):
    ours = costs["admit"].seconds
    for name, (seconds, megabytes) in costs.items():
        gap = f"{gaps[name]:.0e}" if name in gaps else ""
        print_row(work, name, f"{seconds:.2f}", f"{megabytes:,.0f}", f"{seconds / ours:.2f}", gap)
        work = ""


def coefficient_gap(name):
    """The largest difference from admit's coefficients, relative to their size or their error."""
    ours, theirs = (json.loads(output_of(who).read_text()) for who in ("admit", name))
    return max(
        abs(value - theirs[term]) / max(abs(value), ours["std_errors"][term])
        for term, value in ours["coefficients"].items()
    )


def training(work, path, speed, memory=None, slow_peers=False, rounds=5):
    commands = {
        "admit": shell(ADMIT, "train", path, "--format", "json"),
        "glum": python("fit_glum.py", path),
        "scikit-learn": python("fit_sklearn.py", path),
    }
    if slow_peers:
        commands["statsmodels"] = python("fit_statsmodels.py", path)
    if slow_peers and HAS_R:
        commands["R"] = shell("Rscript", PEERS / "fit.R", path)
    costs = race(commands, rounds)
    gaps = {name: coefficient_gap(name) for name in commands if name != "admit"}
    report(work, costs, gaps)
    ours, peers = costs.pop("admit"), costs if memory else {"": costs["scikit-learn"]}
    ratio = min(cost.seconds for cost in peers.values()) / ours.seconds
    rival = "the fastest peer" if memory else "scikit-learn"
    bar(work, f"{speed}× as fast as {rival}", f"{ratio:.2f}×", ratio >= speed)
    if memory:
        share = ours.megabytes / min(cost.megabytes for cost in peers.values())
        bar(work, f"{memory} of the leanest peer's memory", f"{share:.2f}", share <= memory)
    widest = max(gaps.values())
    bar(
        work,
        f"coefficients within {AGREEMENT:g} of every peer's",
        f"{widest:.0e}",
        widest <= AGREEMENT,
    )


def scoring(path):
    run("model", shell(ADMIT, "train", path, "--format", "json"))
    theta = list(json.loads(output_of("model").read_text())["coefficients"].values())
    run("fit", python("fit_sklearn.py", path, "sklearn.joblib"))
    assignments = [word for n, value in enumerate(theta) for word in ("-v", f"t{n}={value!r}")]
    commands = {
        "admit": shell(ADMIT, "predict", path),
        "admit, from a pipe": f"{shell('cat', path)} | {shell(ADMIT, 'predict')}",
        "Polars": python("score_polars.py", path, *theta),
        "awk": shell("awk", *assignments, "-f", PEERS / "score.awk", path),
        "scikit-learn": python("score_sklearn.py", "sklearn.joblib", path),
    }
    costs, work = race(commands, 7), "predict, 10M rows"
    chances = {name: pl.read_csv(output_of(name))["probability"].to_numpy() for name in commands}
    gaps = {name: np.abs(chances[name] - chances["admit"]).max() for name in list(commands)[1:]}
    report(work, costs, gaps)
    for name in list(commands)[:2]:
        ratio, megabytes = costs[name].seconds / costs["Polars"].seconds, costs[name].megabytes
        bar(work, f"{name}: within 1.4× of Polars", f"{ratio:.2f}×", ratio <= 1.4)
        bar(work, f"{name}: under 250 MB", f"{megabytes:.0f} MB", megabytes < 250)
    ratio = costs["scikit-learn"].seconds / costs["admit"].seconds
    bar(work, "12× as fast as scikit-learn", f"{ratio:.1f}×", ratio >= 12)
    worst = max(gaps.values())
    bar(work, "chances agree to the last digit or next", f"{worst:.0e}", worst < 1.5e-6)

    commands = {
        "admit": shell(ADMIT, "predict", 45, 85),
        "empty Typer command": shell(BIN / "python", PEERS / "floor.py"),
        "scikit-learn": python("score_sklearn.py", "sklearn.joblib", 45, 85),
    }
    if HAS_R:
        commands["R"] = shell("Rscript", "-e", f"plogis(sum(c({str(theta)[1:-1]}) * c(1, 45, 85)))")
    costs, work = race(commands, 21), "predict 45 85"
    report(work, costs, {})
    ratio = costs["admit"].seconds / costs["empty Typer command"].seconds
    bar(work, "within 1.2× of the empty command", f"{ratio:.2f}×", ratio <= 1.2)


def main():
    print(machine())
    print_head("Work", "Tool", "Seconds", "Peak MB", "Time ÷ admit's", "Gap from admit")
    two = inputs.made(inputs.scores, 10_000_000)
    training("train, 10M × 2", two, 3, 0.6, slow_peers=True)
    training("train, 10M × 4", inputs.made(inputs.four_scores, 10_000_000), 3, 0.6)
    training("train, 1M × 50", inputs.made(inputs.correlated, 1_000_000), 2, 0.6, slow_peers=True)
    training("train, 2M × 8 + 300 levels", inputs.made(inputs.mixed, 2_000_000), 2, 1)
    training("train, 100 rows", inputs.made(inputs.scores, 100), 2, slow_peers=True, rounds=11)
    scoring(two)
    print_head("Work", "Bar", "Measured", "Verdict")
    for verdict in verdicts:
        print_row(*verdict)
    sys.exit(any(verdict[-1] != "holds" for verdict in verdicts))


if __name__ == "__main__":
    main()
