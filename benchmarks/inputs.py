"""Synthetic inputs, generated once for each seed and kept in benchmarks/.work."""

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


def _numbers(rng, rows, count):
    """Columns of mixed scale and precision that share a factor, and their log-odds."""
    shared = rng.uniform(0.2, 0.7)
    latent = np.sqrt(1 - shared) * rng.normal(size=(count, rows))
    latent += np.sqrt(shared) * rng.normal(size=rows)
    powers = rng.integers(-1, 4, count).tolist()
    columns = {
        f"x{n}": ((latent[n] + rng.uniform(2, 6)) * 10.0**power).round(max(3 - power, 0))
        for n, power in enumerate(powers)
    }
    return columns, rng.normal(0, 1.5 / np.sqrt(count), count) @ latent + rng.uniform(-1, 1)


def correlated(rng, rows, count):
    return _decided(rng, *_numbers(rng, rows, count))


def mixed(rng, rows, levels):
    """8 numbers, and 3 text columns whose levels are unevenly filled."""
    columns, log_odds = _numbers(rng, rows, 8)
    for name, share in ("school", 2 / 3), ("major", 4 / 15), ("region", 1 / 15):
        sizes = 1 / np.arange(3, round(share * levels) + 3)
        codes = rng.choice(len(sizes), rows, p=sizes / sizes.sum())
        columns[name] = pl.Series([f"{name}_{n:04}" for n in range(len(sizes))]).gather(codes)
        log_odds += rng.normal(0, 0.4, len(sizes))[codes]
    return _decided(rng, columns, log_odds)


def schools(rng, rows, count=150, years=20):
    """Each school has a cliff at its own cut-offs, and its policy drifts from year to year."""
    sizes = rng.lognormal(0, 1.2, count)
    school, year = rng.choice(count, rows, p=sizes / sizes.sum()), rng.integers(years, size=rows)
    bar = rng.normal(size=count)[school]
    test = 0.6 * bar + 0.8 * rng.normal(size=rows)
    grades = 0.4 * test + 0.9 * rng.normal(size=rows)
    drift = rng.normal(0, 0.3, years) + rng.normal(0, 0.25, (count, years))
    log_odds = drift.cumsum(axis=1)[school, year] + rng.normal(0.8, 0.2, count)[school] * grades
    log_odds += 0.7 * (test - bar) + 1.5 * np.tanh(2.5 * (test - bar))
    columns = {
        "school": pl.Series([f"School of Law {n}" for n in range(count)]).gather(school),
        "lsat": (162 + 6 * test).round().clip(120, 180).astype(int),
        "gpa": (3.5 + 0.3 * grades).round(2).clip(2, 4.3),
        "year": 2025 - years + 1 + year,
    }
    result = pl.when(pl.col("admitted") == 1).then(pl.lit("accepted")).otherwise(pl.lit("rejected"))
    return _decided(rng, columns, log_odds).with_columns(result=result).drop("admitted")


def numbered(rng, rows):
    return scores(rng, rows).with_row_index("id")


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


def made(kind, rows, *shape, seed=0):
    """The file of this many rows from the generator `kind`."""
    path = WORK / f"{'_'.join(map(str, [kind.__name__, rows, *shape, seed]))}.csv"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        rng, step = np.random.default_rng([seed, rows]), rows if rows <= 20_000_000 else CHUNK
        style = {"separator": ";", "decimal_comma": True} if kind is decimal_commas else {}
        with path.with_suffix(".part").open("wb") as file:
            for start in range(0, rows, step):
                kind(rng, step, *shape).write_csv(file, include_header=not start, **style)
        path.with_suffix(".part").rename(path)
    return path


def saved_as(source, suffix):
    """The same table in another format."""
    path = source.with_suffix(suffix)
    if path.exists():
        return path
    if suffix == ".gz":
        with source.open("rb") as plain, gzip.open(path, "wb", compresslevel=4) as packed:
            shutil.copyfileobj(plain, packed)
    else:
        kind = {".jsonl": "ndjson", ".parquet": "parquet", ".xlsx": "excel"}[suffix]
        getattr(pl.read_csv(source), f"write_{kind}")(path)
    return path
