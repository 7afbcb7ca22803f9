"""`make bench-wide`: every command, format and awkward file, at three sizes."""

from benchmarks import inputs
from benchmarks.measure import ADMIT, BIN, machine, output_of, print_head, print_row, run, shell

SIZES = (100, 100_000, 10_000_000)
# The file, then the command. Each command uses the model of the last `train` above it.
WORK = [
    (inputs.scores, "train {} --solver newton"),
    (inputs.scores, "train {} --solver gd"),
    (inputs.scores, "train {} --degree 3 --l2 auto"),
    (inputs.scores, "train {}"),
    (inputs.scores, "predict {}"),
    (inputs.scores, "predict {} --interval"),
    (inputs.scores, "predict {} --format json"),
    (inputs.scores, "predict {} --format table"),
    (inputs.scores, "predict {} --output scored.csv"),
    (inputs.scores, "need exam1=60"),
    (inputs.scores, "evaluate {}"),
    (inputs.grouped, "evaluate {} --by campus --plot quality.png"),
    (inputs.scores, "forecast {}"),
    (inputs.grouped, "forecast {} --by campus --seats 50"),
    (inputs.scores, "boundary {}"),
    (inputs.scores, "boundary {} --plot boundary.png"),
    (inputs.grouped, "report {} --by campus --output report.html"),
    (inputs.by_outcome, "train {}"),
    (inputs.rare_level, "train {}"),
    (inputs.separated, "train {}"),
    (inputs.quoted, "train {}"),
    (inputs.quoted, "predict {}"),
    (inputs.quoted, "predict {} --format json"),
    (inputs.gaps, "train {}"),
    (inputs.gaps, "predict {}"),
    (inputs.thousands, "train {}"),
    (inputs.thousands, "predict {}"),
    (inputs.decimal_commas, "train {}"),
    (inputs.decimal_commas, "predict {}"),
    (inputs.numbered, "train {}"),
    (inputs.schools, "train {}"),
    (inputs.schools, "predict {}"),
    (inputs.schools, "predict {} --interval --explain"),
    (inputs.schools, "evaluate {} --by school"),
    (inputs.schools, "forecast {} --by school"),
    (inputs.schools, "report {} --output report.html"),
    (inputs.scores, "train {} --where 'exam1>50'"),
    (inputs.scores, "predict {} --output scored.tsv"),
    (inputs.scores, "train {}.gz"),
    (inputs.scores, "predict {}.gz"),
]


# The same through the library, on a DataFrame that is already in memory.
LIBRARY = """
import sys, time, pandas, admit_cli as admit
frame = pandas.read_csv(sys.argv[1])
start = time.perf_counter()
model = admit.train(frame)
middle = time.perf_counter()
admit.predict(model, frame)
print(f"{middle - start:.2f} {time.perf_counter() - middle:.2f}")
"""


def library():
    times = []
    for rows in SIZES:
        run("wide", shell(BIN / "python", "-c", LIBRARY, inputs.made(inputs.scores, rows)))
        times.append(output_of("wide").read_text().split())
    for call, seconds in zip(("train", "predict"), zip(*times, strict=True), strict=True):
        print_row("scores", f"`admit.{call}` on a DataFrame", *seconds, "")


def main():
    print(machine())
    print_head("File", "Command", *(f"{rows:,} rows, s" for rows in SIZES), "Peak MB")
    library()
    for kind, command in WORK:
        costs = []
        for rows in SIZES:
            path = inputs.made(kind, rows)
            if ".gz" in command:
                inputs.gzipped(path)
            line = f"{shell(ADMIT)} {command.format(shell(path))} --model {rows}.joblib"
            costs.append(min(run("wide", line) for _ in range(1 if rows > 1e6 else 2)))
        times = [f"{cost.seconds:.2f}" for cost in costs]
        print_row(
            kind.__name__, f"`{command.format('FILE')}`", *times, f"{costs[-1].megabytes:,.0f}"
        )


if __name__ == "__main__":
    main()
