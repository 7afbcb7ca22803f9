"""`make bench-scale`: 100 million rows on one machine. Needs 5 GB of disk."""

import sys

from benchmarks import inputs
from benchmarks.measure import ADMIT, machine, output_of, print_head, print_row, race, shell

SIZES = (10_000_000, 100_000_000)


def main():
    print(machine())
    print_head("Work", "Seconds", "Peak MB")
    costs = {}
    for command in "train", "predict":
        paths = {rows: inputs.made(inputs.scores, rows) for rows in SIZES}
        found = race({str(rows): shell(ADMIT, command, path) for rows, path in paths.items()}, 3)
        costs[command] = list(found.values())
        for rows, (seconds, megabytes) in zip(SIZES, costs[command], strict=True):
            print_row(f"{command}, {rows:,} × 2", f"{seconds:.2f}", f"{megabytes:,.0f}")
            output_of(str(rows)).unlink()
    small, large = costs["train"]
    allowed = 1.3 * SIZES[1] * 2 * 8 / 1e6 + 300
    bars = {
        "train in 12× the time of 10M rows": large.seconds <= 12 * small.seconds,
        f"train in {allowed:,.0f} MB": large.megabytes <= allowed,
        "predict in 250 MB": costs["predict"][1].megabytes <= 250,
    }
    print_head("Bar at 100M rows", "Verdict")
    for claim, holds in bars.items():
        print_row(claim, "holds" if holds else "MISSED")
    sys.exit(not all(bars.values()))


if __name__ == "__main__":
    main()
