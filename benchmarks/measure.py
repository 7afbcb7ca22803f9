"""Time whole processes, and read their peak memory."""

import os
import platform
import shlex
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import WORK

BIN = Path(__file__).resolve().parents[1] / ".venv" / "bin"
ADMIT = str(BIN / "admit")
# A child's peak memory starts at its parent's, so a small process does the starting.
_STARTER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[2], shell=True)
seconds = time.perf_counter() - start
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def shell(*words):
    return shlex.join(map(str, words))


def output_of(name):
    return WORK / f"{name}.out"


def run(name, command):
    """Run a shell command in the work folder. Its output goes to `output_of(name)`."""
    # A forced BLAS kernel would slow everyone, and not equally.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # The peers were compiled on installing.
    figures = WORK / "figures.txt"
    with output_of(name).open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _STARTER, figures, command],
            cwd=WORK,
            env=environment,
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
        )
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    seconds, peak = map(float, figures.read_text().split())
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def race(commands, rounds):
    """Each command's median cost. They take turns, so that drift in the machine hits all alike.

    One that is far behind the other peers after the first round is not run again.
    """
    costs = {name: [run(name, command)] for name, command in commands.items()}
    best = min(runs[0].seconds for runs in list(costs.values())[1:])
    for _ in range(rounds - 1):
        for name, command in commands.items():
            if costs[name][0].seconds < max(1.3 * best, 3) or name.startswith("admit"):
                costs[name].append(run(name, command))
    return {
        name: Cost(*map(statistics.median, zip(*runs, strict=True))) for name, runs in costs.items()
    }


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*names):
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def has_r(package="stats"):
    words = ["Rscript", "-e", f"library({package})"]
    return shutil.which("Rscript") and not subprocess.run(words, capture_output=True).returncode


def machine():
    return f"{os.cpu_count()} cores, {platform.machine()}"


class Bars:
    """The pass marks of one benchmark, which fails if any is missed."""

    def __init__(self):
        self._rows = []

    def at_least(self, work, measure, value, bar):
        self._rows.append((work, measure, f"≥ {bar:g}", f"{value:.4g}", value >= bar))

    def at_most(self, work, measure, value, bar):
        self._rows.append((work, measure, f"≤ {bar:g}", f"{value:.4g}", value <= bar))

    def finish(self):
        print_head("Work", "Measure", "Bar", "Measured", "Verdict")
        for *cells, holds in self._rows:
            print_row(*cells, "holds" if holds else "MISSED")
        sys.exit(not all(holds for *_, holds in self._rows))
