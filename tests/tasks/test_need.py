import pytest
from hypothesis import given
from hypothesis import strategies as st

from admit_cli.support.notices import Refusal
from tests.support import DATA, applicants, asked, needed, trained


@given(st.integers(1, 4), st.floats(45, 95), st.floats(0.02, 0.98))
def test_the_answer_gives_the_chance_and_the_range_ends_where_the_interval_does(
    degree, score, chance
):
    model = trained(DATA / "curved.csv", degree=degree, l2=1.0)
    (found,) = needed(model, [f"exam1={score}"], chance).needs
    ends = [asked(model, score, end).probability for end in (found.column.low, found.column.high)]
    assert found.value is not None or not min(ends) < chance < max(ends)
    for value in filter(None, [found.value, *found.other_crossings]):
        assert asked(model, score, value, extrapolate=True).probability == pytest.approx(
            chance, rel=1e-6
        )
    for edge in filter(None, [found.low, found.high]):
        at_edge = asked(model, score, edge, extrapolate=True)
        assert min(abs(at_edge.low - chance), abs(at_edge.high - chance)) < 1e-6


def test_lower_can_be_better():
    table = applicants()
    (found,) = needed(trained(table.assign(exam2=130 - table.exam2)), ["exam1=60"], 0.5).needs
    (mirrored,) = needed(trained(table), ["exam1=60"], 0.5).needs
    assert (found.rising, mirrored.rising) == (False, True)
    assert found.value == pytest.approx(130 - mirrored.value)


def test_targets_beyond_what_was_seen():
    model = trained(applicants())
    (hard,) = needed(model, ["exam1=31"], 0.999).needs
    (easy,) = needed(model, ["exam1=99"], 0.01).needs
    assert (hard.reachable, hard.within_range, hard.value > 100) == (False, False, True)
    assert (easy.reachable, easy.within_range) == (True, False)


def test_a_curve_may_never_reach_the_target():
    table = applicants(400)
    model = trained(
        table.assign(admitted=table.admitted * table.exam2.between(50, 80)), degree=2, l2=1.0
    )
    (never,) = needed(model, ["exam1=40"], 0.99).needs
    (twice,) = needed(model, ["exam1=90"], 0.3).needs
    assert (never.value, never.reachable) == (None, False)
    assert twice.rising and twice.value < 65 < twice.other_crossings[0]


def test_which_columns_are_answered():
    model = trained(DATA / "export.csv")
    words = ["programme=Law", "region=EU", "gpa=3.2", "test_score=1200", "interview=60"]
    assert [n.column.name for n in needed(model, words, 0.5).needs] == [
        "gpa",
        "test_score",
        "interview",
    ]
    with pytest.raises(Refusal, match="category"):
        needed(model, words[1:], 0.5)
    with pytest.raises(Refusal, match="test_score and interview"):
        needed(model, words[:3], 0.5)


def test_out_of_reach_gives_the_best_chance_within_it():
    model = trained(applicants())
    found = needed(model, ["exam1=31"], 0.99)
    best = asked(model, 31, model.schema.numbers["exam2"].high).probability
    assert found.needs[0].best_chance == pytest.approx(best)
    assert f"{best:.1%}" in repr(found) and f"{found.needs[0].value:.0f}" not in repr(found)
