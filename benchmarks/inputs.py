"""Synthetic inputs, generated once from fixed seeds and kept in benchmarks/.work."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import polars as pl

WORK = Path(__file__).resolve().parent / ".work"
CHUNK = 2_000_000


def _decided(rng, columns, log_odds):
    admitted = rng.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds))
    return pl.DataFrame({**columns, "admitted": admitted.astype(np.int8)})


def scores(rng, rows, count=2):
    values = rng.uniform(30, 100, (count, rows)).round(2)
    columns = {f"exam{n}": column for n, column in enumerate(values, 1)}
    return _decided(rng, columns, 0.2 / count * (values - 64).sum(axis=0))


def four_scores(rng, rows):
    return scores(rng, rows, 4)


def correlated(rng, rows):
    """50 numbers, correlated at 0.5, on scales from 1 to 1,000."""
    latent = (rng.normal(size=(50, rows)) + rng.normal(size=rows)) / np.sqrt(2)
    columns = {f"x{n}": ((latent[n] + 4) * 10.0 ** (n % 4)).round(4 - n % 4) for n in range(50)}
    return _decided(rng, columns, np.cos(np.arange(50)) * 0.3 @ latent)


def mixed(rng, rows):
    """8 numbers, and 3 text columns whose 300 levels are unevenly filled."""
    latent = rng.normal(size=(8, rows))
    columns = {f"x{n}": (60 + 12 * latent[n]).round(2) for n in range(8)}
    log_odds = np.cos(np.arange(8)) * 0.5 @ latent
    for name, levels in ("school", 200), ("major", 80), ("region", 20):
        shares = 1 / np.arange(3, levels + 3)
        codes = rng.choice(levels, rows, p=shares / shares.sum())
        columns[name] = pl.Series([f"{name}_{n:03}" for n in range(levels)]).gather(codes)
        log_odds += 0.5 * np.sin(np.arange(levels))[codes]
    return _decided(rng, columns, log_odds)


def grouped(rng, rows):
    campus = pl.Series(["east", "north", "south", "west"]).gather(rng.integers(4, size=rows))
    return scores(rng, rows).with_columns(campus=campus)


def quoted(rng, rows):
    name = pl.format("Applicant, no. {}", pl.int_range(rows))
    return grouped(rng, rows).with_columns(name=name)


def gaps(rng, rows):
    absent = pl.Series(rng.random(rows) < 0.2)
    return scores(rng, rows).with_columns(pl.when(~absent).then("exam2").alias("exam2"))


def rare_level(rng, rows):
    """Three scholars, all admitted: separation, and so Firth's fit."""
    table = grouped(rng, rows)
    is_scholar = (pl.col("admitted") == 1) & (pl.col("admitted").cum_sum() <= 3)
    return table.with_columns(
        campus=pl.when(is_scholar).then(pl.lit("scholar")).otherwise("campus")
    )


def separated(rng, rows):
    passed = pl.col("exam1") + pl.col("exam2") > 130.005
    return scores(rng, rows).with_columns(admitted=passed.cast(pl.Int8))


def thousands(rng, rows):
    """An income such as "52,300.25", different in nearly every row."""
    cents = pl.Series(rng.integers(100_000, 9_000_000, rows)).cast(pl.String)
    income = cents.str.replace(r"(\d+)(\d{3})(\d\d)$", "$1,$2.$3")
    return scores(rng, rows).with_columns(income=income)


def by_outcome(rng, rows):
    return scores(rng, rows).sort("admitted")


def decimal_commas(rng, rows):
    return scores(rng, rows)


def made(kind, rows):
    """The file of this many rows from the generator `kind`."""
    path = WORK / f"{kind.__name__}_{rows}.csv"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        rng, step = np.random.default_rng(rows), rows if rows <= 10_000_000 else CHUNK
        style = {"separator": ";", "decimal_comma": True} if kind is decimal_commas else {}
        with path.with_suffix(".part").open("wb") as file:
            for start in range(0, rows, step):
                kind(rng, step).write_csv(file, include_header=not start, **style)
        path.with_suffix(".part").rename(path)
    return path


def gzipped(source):
    path = source.with_suffix(".csv.gz")
    if not path.exists():
        with source.open("rb") as plain, gzip.open(path, "wb", compresslevel=4) as packed:
            shutil.copyfileobj(plain, packed)
    return path
