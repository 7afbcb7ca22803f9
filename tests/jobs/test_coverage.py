"""The 95% intervals cover about 95% of the time, in seeded simulations."""

import numpy as np
from scipy.special import logit

from admit_cli.jobs.forecast import forecast
from admit_cli.jobs.need import need
from admit_cli.progress import unwatched
from admit_cli.tables.options import Reading
from tests.support import applicants, asked, trained, true_chance, written

TRIALS = 400


def test_predict_need_and_forecast():
    pool = applicants(5000, seed=TRIALS).drop(columns="admitted")
    reading, rng = Reading(written(pool, "pool.csv")), np.random.default_rng(0)
    needed = (logit(0.7) + 7.8 - 0.05 * 60) / 0.07
    hits = []
    for seed in range(TRIALS):
        model = trained(applicants(400, seed))
        one, (score,) = asked(model, 45, 85), need(model, ["exam1=60"], 0.7).needs
        size = forecast(model, reading, None, None, None, unwatched).overall
        admitted = (rng.random(5000) < true_chance(pool.exam1, pool.exam2)).sum()
        hits.append(
            [
                one.low <= true_chance(45, 85) <= one.high,
                score.low <= needed <= score.high,
                size.low <= admitted <= size.high,
            ]
        )
    # Three standard errors of a share among 400 trials.
    np.testing.assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.033)
