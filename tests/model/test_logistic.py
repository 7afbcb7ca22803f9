import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import log_expit

from admit_cli.model.logistic import Losses


@given(st.integers(1, 9_000), st.sampled_from([0, 3, 40, 600]), st.booleans())
@example(8_191, 40, False)
@example(8_191, 0, False)
def test_the_total_loss_keeps_its_digits_however_sure_the_fit(rows, margin, is_weighted):
    rng = np.random.default_rng(rows)
    outcomes, weights = rng.integers(2, size=rows, dtype=np.int8), rng.uniform(0, 3, rows)
    margins = margin + rng.normal(size=rows)
    losses = Losses.of(margins * (2 * outcomes - 1), outcomes)
    expected = math.fsum(-log_expit(margins) * (weights if is_weighted else 1))
    found = losses.total(weights if is_weighted else None)
    assert found == pytest.approx(expected, rel=1e-12, abs=0)
