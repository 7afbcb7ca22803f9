"""Next year's applicants, on a file of many schools and years."""

import numpy as np
from sklearn.metrics import log_loss

import admit_cli as admit
from benchmarks.learners import by_lightgbm
from benchmarks.measure import print_head, print_row

SCHOOLS, FIRST_YEAR, LAST_YEARS = 15, 2016, 4


def school_years(table):
    """Each of the largest schools alone, each year forecast from the ones before."""
    for school in table.school.value_counts().index[:SCHOOLS]:
        rows = table[table.school == school].drop(columns="school")
        years = admit.backtest(rows, keep_outliers=True).to_dict()["years"]
        yield from (found for year, found in years.items() if int(year) >= FIRST_YEAR)


def check(name, table, by_admit, bars):
    keys = "expected", "low", "high", "actual"
    expected, low, high, actual = np.array(
        [[y[key] for key in keys] for y in school_years(table)]
    ).T
    work = f"{name}, {len(actual)} school-years"
    bars.at_least(work, "share covered", np.mean((low <= actual) & (actual <= high)), 0.88)
    bars.at_most(work, "median error", np.median(abs(expected - actual) / actual), 0.15)
    bars.at_most(work, "median half-width", np.median((high - low) / 2 / expected), 0.5)

    tools = {
        "admit": by_admit,
        "`--shape line`": lambda past, new: by_admit(past, new, shape="line"),
        "LightGBM": by_lightgbm,
    }
    print_head(f"{name}: next year", "Rows", *tools)
    losses = []
    for year in sorted(set(table.year))[-LAST_YEARS:]:
        past, new = table[table.year < year], table[table.year == year]
        pool = new.drop(columns="admitted")
        losses.append([log_loss(new.admitted, learner(past, pool)) for learner in tools.values()])
        print_row(str(year), f"{len(new):,}", *(f"{loss:.4f}" for loss in losses[-1]))
    ours, _, boosted = np.mean(losses, axis=0)
    bars.at_most(name, "next year's log loss ÷ LightGBM's", ours / boosted, 1.02)
