import sys

import polars as pl

intercept, first, second = map(float, sys.argv[2:])
chance = 1 / (1 + (-(intercept + first * pl.col("exam1") + second * pl.col("exam2"))).exp())
scored = pl.scan_csv(sys.argv[1]).with_columns(
    probability=chance.round(6), predicted=(chance >= 0.5).cast(pl.Int8)
)
scored.sink_csv(sys.stdout.buffer)
