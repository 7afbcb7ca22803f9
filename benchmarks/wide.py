"""`make bench-wide`: every command, format and awkward file, at three sizes."""

import re

from benchmarks import inputs
from benchmarks.measure import ADMIT, BIN, machine, output_of, print_head, print_row, run, shell

SIZES = (100, 100_000, 10_000_000)
SHEET_ROWS = 1_000_000
APPLICANT = "lsat=165 gpa=3.6"
# Each command uses the model of the last `train` above it.
WORK = {
    inputs.scores: [
        "train FILE --solver newton",
        "train FILE --solver gd",
        "train FILE --degree 3 --l2 auto",
        "train FILE --where 'exam1>50'",
        *(f"train FILE{suffix}" for suffix in (".gz", ".jsonl", ".parquet", ".xlsx", "")),
        *(f"predict FILE{suffix}" for suffix in ("", ".gz", ".jsonl", ".parquet", ".xlsx")),
        "predict FILE --interval",
        "predict FILE --format json",
        "predict FILE --format table",
        *(f"predict FILE --output scored.{suffix}" for suffix in ("tsv", "parquet", "xlsx")),
        "need exam1=60",
        "evaluate FILE",
        "forecast FILE",
        "boundary FILE",
        "boundary FILE --plot boundary.png",
    ],
    inputs.grouped: [
        "evaluate FILE --by campus --plot quality.png",
        "forecast FILE --by campus --seats 50",
        "report FILE --by campus --output report.html",
    ],
    inputs.by_outcome: ["train FILE"],
    inputs.rare_level: ["train FILE"],
    inputs.separated: ["train FILE"],
    inputs.numbered: ["train FILE"],
    inputs.quoted: ["train FILE", "predict FILE", "predict FILE --format json"],
    inputs.gaps: ["train FILE", "predict FILE"],
    inputs.thousands: ["train FILE", "predict FILE"],
    inputs.decimal_commas: ["train FILE", "predict FILE"],
    inputs.schools: [
        "train FILE",
        "show --plot effects.png",
        f"predict {APPLICANT} --each school",
        "predict FILE",
        "predict FILE --interval --explain",
        "evaluate FILE --by school",
        "forecast FILE --by school",
        "boundary FILE",
        "report FILE --output report.html",
        "backtest FILE --where 'year>=2021'",
    ],
}
# Through the library, on a DataFrame that is already in memory.
CALLS = ("train", "predict", "evaluate", "forecast", "boundary")
LIBRARY = """
import sys, time, pandas, admit_cli as admit
frame, model = pandas.read_csv(sys.argv[1]), []
for call in sys.argv[2:]:
    start = time.perf_counter()
    found = getattr(admit, call)(*model, frame)
    model = model or [found]
    print(f"{time.perf_counter() - start:.2f}")
"""


def library(kind):
    times = []
    for rows in SIZES:
        run("wide", shell(BIN / "python", "-c", LIBRARY, inputs.made(kind, rows), *CALLS))
        times.append(output_of("wide").read_text().split())
    for call, *seconds in zip(CALLS, *times, strict=True):
        print_row(kind.__name__, f"`admit.{call}(frame)`", *seconds, "")


def cost(kind, command, rows):
    def path(found):
        plain = inputs.made(kind, rows)
        return shell(inputs.saved_as(plain, found[1]) if found[1] else plain)

    words = re.sub(r"FILE(\.\w+)?", path, command)
    model = "" if command.startswith("backtest") else f"--model {rows}.joblib"
    line = f"{shell(ADMIT)} {words} {model}"
    return min(run("wide", line) for _ in range(1 if rows > SHEET_ROWS else 2))


def main():
    print(machine())
    print_head("File", "Command", *(f"{rows:,} rows, s" for rows in SIZES), "Peak MB")
    for kind, commands in WORK.items():
        for command in commands:
            sizes = [rows for rows in SIZES if rows <= SHEET_ROWS or ".xlsx" not in command]
            costs = [cost(kind, command, rows) for rows in sizes]
            times = [f"{seconds:.2f}" for seconds, _ in costs] + [""] * (len(SIZES) - len(sizes))
            print_row(kind.__name__, f"`{command}`", *times, f"{costs[-1].megabytes:,.0f}")
    for kind in inputs.scores, inputs.schools:
        library(kind)


if __name__ == "__main__":
    main()
