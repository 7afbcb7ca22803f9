"""The 95% intervals cover about 95% of the time, in seeded simulations."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from admit_cli import library
from tests.support import applicants, asked, colleges, needed, trained, true_chance

TRIALS = 400


def test_predict_need_and_forecast():
    pool = applicants(5000, seed=TRIALS).drop(columns="admitted")
    rng = np.random.default_rng(0)
    truth = (logit(0.7) + 7.8 - 0.05 * 60) / 0.07
    hits = []
    for seed in range(TRIALS):
        model = trained(applicants(400, seed), shape="line")
        one, (score,) = asked(model, 45, 85), needed(model, ["exam1=60"], 0.7).needs
        size = library.forecast(model, pool).overall
        admitted = (rng.random(5000) < true_chance(pool.exam1, pool.exam2)).sum()
        hits.append(
            [
                one.low <= true_chance(45, 85) <= one.high,
                score.low <= truth <= score.high,
                size.low <= admitted <= size.high,
            ]
        )
    # Three standard errors of a share among 400 trials.
    np.testing.assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.033)


def covered(model, table, truth):
    found = library.predict(model, table, interval=True, extrapolate=True)
    return np.mean((found.low <= truth) & (truth <= found.high))


@pytest.mark.parametrize("truth", ["straight", "curved", "many groups"])
def test_smooth_intervals(truth):
    shares = []
    for seed in range(15):
        table, chances = colleges(1500, 100 if truth == "many groups" else 3, seed)
        if truth == "straight":
            table = applicants(1500, seed)
            chances = true_chance(table.exam1, table.exam2)
        shares.append(covered(library.train(table, shape="smooth"), table, chances))
    assert np.mean(shares) >= 0.9


@pytest.mark.parametrize(("columns", "options"), [(4, {"degree": 2}), (10, {"l2": "auto"})])
def test_penalised_intervals_allow_for_the_pull_of_the_penalty(columns, options):
    hits = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.normal(size=(210, columns))).add_prefix("x")
        table["admitted"] = 1 * (rng.random(210) < expit(0.4 * table.x0))
        found = asked(library.train(table, **options), 2, *[0] * (columns - 1))
        hits.append(found.low <= expit(0.8) <= found.high)
    assert np.mean(hits) >= 0.88


def test_next_years_admissions():
    hits = []
    for seed in range(30):
        table, _ = colleges(2400, 2, seed, years=range(2018, 2024))
        past, pool = table[table.year < 2023], table[table.year == 2023]
        found = library.forecast(library.train(past), pool).overall
        hits.append(found.low <= pool.admitted.sum() <= found.high)
    assert np.mean(hits) >= 0.9
