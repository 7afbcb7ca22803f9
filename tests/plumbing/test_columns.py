"""Working on neighbouring columns together must equal working on each alone."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from admit_cli.support.arrays import places_of, weighted_sums
from admit_cli.support.columns import copy_columns, stretches
from tests.support import assert_fits_like, coefficients, trained

HEIGHT = 5
picks = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), max_size=12)


def columns_from(picks):
    """Rows of matrices in several layouts, mixed with columns of their own."""
    wide, square = np.arange(40.0).reshape(4, 10), np.arange(100, 125).reshape(5, 5).copy()
    wide = wide.copy()
    pools = [wide[:, :5], wide[:, 2:7], wide[:, ::2], square, square.T, [*map(np.array, square)]]
    return [pools[pool][row] for pool, row in picks]


@given(picks)
def test_stretches_hold_the_same_columns(picks):
    columns = columns_from(picks)
    found = [row for matrix in stretches(columns) for row in matrix]
    assert [(c.dtype, c.tolist()) for c in found] == [(c.dtype, c.tolist()) for c in columns]


def test_neighbours_make_one_stretch():
    columns = columns_from([(1, 0), (1, 1), (1, 2), (0, 3), (3, 1), (3, 2)])
    assert [len(matrix) for matrix in stretches(columns)] == [3, 1, 2]


@given(picks, st.integers(0, 12))
def test_copying_touches_only_its_targets(picks, skipped):
    sources, store = columns_from(picks), np.full((13, 9), -1.0)
    places = [place for place in range(13) if place != skipped][: len(sources)]
    expected = store.copy()
    for place, source in zip(places, sources, strict=True):
        expected[place, 1:6] = source
    copy_columns([store[place, 1:6] for place in places], sources)
    assert store.tolist() == expected.tolist()


@given(st.lists(st.integers(1, 30)))
def test_places_of_is_flatnonzero(steps):
    places = np.cumsum(steps, dtype=int) - 1
    assert places_of(np.isin(np.arange(sum(steps)), places)).tolist() == places.tolist()


@pytest.mark.parametrize("first_rows", ["as the rest", "much longer"])
def test_a_wide_file_whose_columns_change_kind(small_blocks, first_rows):
    rng, rows = np.random.default_rng(0), 600
    table = pd.DataFrame({f"x{n}": rng.normal(50, 9, rows).round(2) for n in range(8)})
    table["x2"] = rng.integers(200, 800, rows)
    table["x4"] = rng.integers(2, size=rows)
    table["x6"] = np.where(np.arange(rows) < 300, table.x6.round(), table.x6)
    table["admitted"] = (table.x0 + table.x7 + rng.logistic(0, 9, rows) > 100).astype(int)
    lines = table.to_csv(index=False, float_format="%g").splitlines()
    if first_rows == "much longer":  # So that the room set aside runs out.
        lines[1:9] = [line.replace(",", ",      ") for line in lines[1:9]]
    lines.insert(200, lines[200][:-1])  # With no outcome, so that rows are left out.
    assert_fits_like(trained("\n".join(lines), shape="line"), table)


@given(st.integers(1, 600), st.integers(0, 1200))
def test_weighted_sums_are_a_product(count, height):
    matrix = np.arange(count * (height + 3.0)).reshape(count, -1)[:, 3:] % 7
    weights = np.arange(height) % 5 - 2.0
    assert weighted_sums(matrix, weights).tolist() == (matrix @ weights).tolist()


def test_a_large_file_folds_only_the_columns_that_keep_their_digits():
    rng, rows = np.random.default_rng(0), 60_000
    table = pd.DataFrame({f"x{n}": rng.normal(50, 9, rows).round(2) for n in range(7)})
    table["x2"], table["x4"] = rng.integers(2, size=(2, rows))
    table["campus"] = rng.choice(list("abcdefgh"), rows)
    table["admitted"] = (table.x0 + table.x6 + rng.logistic(0, 9, rows) > 100).astype(int)
    assert_fits_like(trained(table, shape="line"), table)
    table["x3"] = table.x3.round() / 4  # Quarters stay exact when moved.
    near, far = (trained(table.assign(x3=table.x3 + move), shape="line") for move in (0, 1e12))
    slopes = [{**coefficients(model), "(intercept)": 0} for model in (near, far)]
    assert slopes[1] == pytest.approx(slopes[0], rel=1e-8)
