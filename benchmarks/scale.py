"""`make bench-scale`: ten times the rows, levels and years. Needs 5 GB of disk."""

from benchmarks import inputs
from benchmarks.measure import ADMIT, Bars, machine, output_of, print_head, print_row, run, shell

# The work, the command, and the generator's arguments at the usual size and at ten times it.
WORK = [
    ("rows: 10M × 2", "train", (inputs.scores, 10_000_000), (inputs.scores, 100_000_000)),
    ("rows: 10M × 2", "predict", (inputs.scores, 10_000_000), (inputs.scores, 100_000_000)),
    ("rows: 300,000, smooth", "train", (inputs.schools, 300_000), (inputs.schools, 3_000_000)),
    ("levels: 150, smooth", "train", (inputs.schools, 300_000), (inputs.schools, 300_000, 1500)),
    (
        "years: 10, smooth",
        "train",
        (inputs.schools, 300_000, 150, 10),
        (inputs.schools, 300_000, 150, 100),
    ),
]


def main():
    bars = Bars()
    print(machine())
    print_head("Command", "Usual size", "Seconds", "Peak MB", "At 10×: seconds", "Peak MB")
    for work, command, *sizes in WORK:
        paths = [inputs.made(*size) for size in sizes]
        usual, large = (
            min(run("scale", shell(ADMIT, command, p)) for _ in range(2)) for p in paths
        )
        print_row(
            command, work, *(f for c in (usual, large) for f in (f"{c[0]:.2f}", f"{c[1]:,.0f}"))
        )
        bars.at_most(f"{command}, {work}", "time at 10×", large.seconds / usual.seconds, 12)
        most = 1.3 if command == "predict" else 10
        bars.at_most(f"{command}, {work}", "memory at 10×", large.megabytes / usual.megabytes, most)
    output_of("scale").unlink()
    bars.finish()


if __name__ == "__main__":
    main()
