from functools import partial

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from admit_cli import library
from admit_cli.support.notices import Refusal
from tests.support import (
    admit,
    applicants,
    colleges,
    notices,
    oracle,
    refusal,
    trained,
    true_chance,
    written,
)

PAST = applicants()
NEW = (
    applicants(400, seed=1)
    .round(-1)
    .assign(admitted=applicants(400, seed=1).admitted, campus=["north", "South", "south", ""] * 100)
)
MATRIX = np.column_stack([np.ones(400), NEW.exam1, NEW.exam2])
CHANCES = oracle(PAST).predict(MATRIX)
IS_SOUTH = (NEW.campus.str.lower() == "south").to_numpy()


def evaluated(model, table, threshold=0.5, by=None, **choices):
    return library.evaluate(model, written(table), threshold=threshold, by=by, **choices)


def forecasted(model, table, by=None, seats=None, weight=None):
    return library.forecast(model, written(table), by=by, seats=seats, weight=weight)


def test_every_figure(small_blocks):
    found = evaluated(trained(PAST), NEW, 0.6, "Campus")
    actual, predicted = NEW.admitted.to_numpy() == 1, CHANCES >= 0.6
    assert found.overall.confusion == {
        "tp": (actual & predicted).sum(), "fp": (~actual & predicted).sum(),
        "tn": (~actual & ~predicted).sum(), "fn": (actual & ~predicted).sum(),
    }  # fmt: skip
    assert found.overall.precision == pytest.approx(actual[predicted].mean())
    assert found.overall.recall == pytest.approx(predicted[actual].mean())
    assert found.to_dict()["brier"] == pytest.approx(np.mean((CHANCES - actual) ** 2))
    losses = -np.log(np.where(actual, CHANCES, 1 - CHANCES))
    assert found.to_dict()["log_loss"] == pytest.approx(losses.mean())
    wins = mannwhitneyu(CHANCES[actual].round(12), CHANCES[~actual].round(12)).statistic
    assert found.ranking.auc == pytest.approx(wins / actual.sum() / (~actual).sum())
    assert np.trapezoid(*found.ranking[:0:-1]) == pytest.approx(found.ranking.auc)
    assert found.misclassified_lines == (np.flatnonzero(actual != predicted) + 2).tolist()
    assert found.to_dict()["calibration"][-1]["actual_rate"] == pytest.approx(
        actual[CHANCES >= 0.9].mean()
    )
    assert list(found.groups) == ["north", "South", "(not given)"]
    assert found.to_dict()["groups"]["South"]["predicted_rate"] == pytest.approx(
        CHANCES[IS_SOUTH].mean()
    )
    assert not found.overlap.is_training_data


def test_the_training_file_is_known_however_it_is_saved():
    resaved = PAST[::-1].assign(admitted=PAST.admitted.map({1: "Yes", 0: "No"}))
    assert evaluated(
        trained(PAST), resaved.to_csv(index=False, sep=";", decimal=",")
    ).overlap.is_training_data


def test_one_class_has_no_auc():
    assert evaluated(trained(PAST), NEW[NEW.admitted == 1]).ranking is None


def test_outcomes_are_never_guessed():
    model = trained(PAST.assign(admitted=PAST.admitted + 1), positive=("2",))
    with pytest.raises(Refusal, match="positive="):
        evaluated(model, NEW)
    told = evaluated(model, NEW, positive=("1",)).overall
    with pytest.raises(Refusal, match='has no "Offer"'):
        evaluated(model, NEW, positive=("Offer",))
    model = trained(PAST)
    assert told == evaluated(model, NEW).overall
    blank_rejections = NEW.assign(admitted=NEW.admitted.where(NEW.admitted == 1))
    with pytest.raises(Refusal, match="blank_outcome="):
        evaluated(model, blank_rejections)
    filled = evaluated(model, blank_rejections, blank_outcome="negative")
    assert filled.overall == evaluated(model, NEW).overall
    with pytest.raises(Refusal, match="target="):
        evaluated(model, NEW.drop(columns="admitted"))


def test_weights_count_as_copies():
    model = trained(PAST.assign(n=1), weight="n")
    counts = NEW.assign(n=NEW.index % 3 + 1)
    copies = NEW.loc[NEW.index.repeat(counts.n)]
    weighted, plain = evaluated(model, counts), evaluated(model, copies)
    assert weighted.overall == pytest.approx(plain.overall)
    assert weighted.ranking.auc == pytest.approx(plain.ranking.auc)
    weighted, plain = (forecasted(model, table, seats=99) for table in (counts, copies))
    assert weighted.overall == pytest.approx(plain.overall)
    assert weighted.seats == pytest.approx(plain.seats)


def test_a_new_column_of_counts_is_asked_about():
    model, counts = trained(PAST), NEW.assign(count=3)
    with pytest.raises(Refusal, match="weight='count'"):
        forecasted(model, counts)
    assert forecasted(model, counts, weight="count").overall.applicants == 1200
    assert forecasted(model, counts, weight="none").overall.applicants == 400


def test_forecast_adds_the_coefficients_uncertainty(small_blocks):
    found = forecasted(trained(PAST), NEW, "campus", 50)
    for estimate, rows in (found.overall, slice(None)), (found.groups["South"], IS_SOUTH):
        spread = (CHANCES * (1 - CHANCES))[rows]
        gradient = spread @ MATRIX[rows]
        variance = spread.sum() + gradient @ oracle(PAST).cov_params() @ gradient
        assert estimate.expected == pytest.approx(CHANCES[rows].sum())
        assert estimate.high - estimate.expected == pytest.approx(
            1.959964 * variance**0.5, rel=1e-5
        )
    cutoff = np.sort(CHANCES)[-50]
    assert found.seats.cutoff == pytest.approx(cutoff)
    assert found.seats.tied == np.isclose(CHANCES, cutoff, rtol=1e-10).sum() > 1
    assert found.seats.admitted == (found.seats.threshold <= CHANCES).sum() >= 50
    with pytest.raises(Refusal, match="seats="):
        forecasted(trained(PAST), NEW, seats=401)


def test_a_mistyped_label_is_refused_as_in_training():
    table = NEW.assign(admitted=np.where(NEW.admitted, ["Admit", "Waitlist"] * 200, "Deny"))
    model = trained(table, positive="Admit,Waitlist")
    for verb in trained, partial(evaluated, model):
        assert 'has no "Waitlsit"' in refusal(table, verb, positive="Admit,Waitlsit")


def test_blanks_are_counted_by_weight_as_in_training():
    table = PAST.assign(n=[50] + [1] * 119)
    model = trained(table, weight="n")
    heavy = table.assign(admitted=table.admitted.mask(table.index == 0))
    for verb in trained, partial(evaluated, model):
        assert "blank for 50 of 169" in refusal(heavy, verb, weight="n")


def test_outcomes_that_are_chances():
    table = PAST.assign(admitted=(true_chance(PAST.exam1, PAST.exam2) * 0.9).round(2))
    errors = oracle(table).fittedvalues - table.admitted
    as_percent = table.assign(admitted=[f"{chance:.0%}" for chance in table.admitted])
    found = evaluated(trained(table), as_percent).to_dict()
    assert found["mean_absolute_error"] == pytest.approx(errors.abs().mean())
    assert (found["accuracy"], found["auc"], found["training_data"]) == (None, None, True)


def test_not_anything_is_no_rejection():
    model, table = trained(PAST), NEW.astype({"admitted": object})
    table.loc[:9, "admitted"] = "Not yet decided"
    assert evaluated(model, table).overall == evaluated(model, NEW[10:]).overall
    table.loc[:9, "admitted"] = "Not sent"
    assert evaluated(model, table[9:]).unscored == 1
    assert "no decision" in refusal(NEW.assign(admitted="Pending"), partial(evaluated, model))


@pytest.mark.parametrize("verb", [library.evaluate, library.forecast])
def test_weights_that_are_all_zero(verb):
    assert "Every weight" in refusal(NEW.assign(w=0), partial(verb, trained(PAST)), weight="w")


def test_part_of_the_training_file_is_no_test():
    def is_training_data(model, file, **options):
        return library.evaluate(model, file, **options).to_dict()["training_data"]

    past, new = written(PAST, "past.csv"), written(NEW[list(PAST)], "new.csv")
    assert is_training_data(library.train(past), past, where="exam1>50")
    assert is_training_data(library.train([past, new]), new)
    assert not is_training_data(library.train(past), new, where="exam1>50")
    split = written(PAST.assign(part=np.arange(len(PAST)) % 2), "split.csv")
    assert not is_training_data(library.train(split, where="part=0"), split, where="part=1")
    table = colleges(900, years=range(2023, 2026))[0]
    model = library.train(years := written(table, "years.csv"))
    assert is_training_data(model, years, where="year=2025")
    assert "has seen 2025" in notices(library.evaluate(model, table[table.year == 2025]))
    assert not library.evaluate(model, table.assign(year=2026)).overlap.caution


def test_by_takes_one_column(saved_model):
    done = admit("evaluate", written(NEW), "--by", "exam1", "--by", "exam2", code=2)
    assert "one column" in done.stderr
