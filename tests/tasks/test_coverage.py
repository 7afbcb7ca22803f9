"""The 95% intervals cover about 95% of the time, in seeded simulations."""

import numpy as np
from scipy.special import logit

from admit_cli import library
from tests.support import applicants, asked, needed, trained, true_chance

TRIALS = 400


def test_predict_need_and_forecast():
    pool = applicants(5000, seed=TRIALS).drop(columns="admitted")
    rng = np.random.default_rng(0)
    truth = (logit(0.7) + 7.8 - 0.05 * 60) / 0.07
    hits = []
    for seed in range(TRIALS):
        model = trained(applicants(400, seed))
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
