import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from admit_cli.model.spelling import fold, tidy
from admit_cli.model.values import Notation, defuse

POINT, COMMA, UNKNOWN = Notation(".", True), Notation(",", True), Notation()


@pytest.mark.parametrize(
    ("text", "notation", "value"),
    [
        ("1,234.5", POINT, 1234.5), ("1.234,5", COMMA, 1234.5), ("12,34,567", POINT, 1234567),
        ("1'234", POINT, 1234), ("\u22125", POINT, -5), (" 1e3 ", POINT, 1000), (".5", POINT, 0.5),
        ("-$1,200", POINT, -1200), ("85 %", POINT, 85), ("\uff14\uff0e\uff15", POINT, 4.5),
        ("45,5", UNKNOWN, 45.5), ("1.234", UNKNOWN, 1.234), ("0,125", UNKNOWN, 0.125),
        ("1,234", UNKNOWN, None), ("45,5", POINT, None), ("45.5", COMMA, None),
        ("1_000", POINT, None), ("inf", POINT, None), ("1e999", POINT, None), ("4 5", POINT, None),
        ("--5", POINT, None), ("1.2.3", POINT, None), ("10²", POINT, None), ("-", POINT, None),
    ],
)  # fmt: skip
def test_amounts(text, notation, value):
    amount = notation.amount(text)
    assert (amount and amount.value) == value


def test_folding_joins_spellings_but_not_values():
    assert fold(" North  East. ") == fold("north\u00a0east")
    assert fold("2.0") == fold("02") == fold("2")
    assert len({fold(text) for text in ("1", "1,000", "1.5", "-1", "A+", "A")}) == 6


def test_formulas_are_defused_and_read_back():
    assert [defuse(text) for text in ("=1+1", "@x", "-5", "-", "a=b")] == [
        "'=1+1",
        "'@x",
        "-5",
        "-",
        "a=b",
    ]
    assert tidy(defuse("+A")) == "+A"


@settings(max_examples=settings().max_examples * 30)
@given(
    st.lists(
        st.lists(st.sampled_from([*"1,.%$- e\n", "234", "0"]), max_size=5).map("".join),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([POINT, COMMA, UNKNOWN]),
)
def test_many_at_once_read_as_they_do_one_by_one(texts, notation):
    if alike := notation.amounts(texts):
        for text, value in zip(texts, alike[0], strict=True):
            assert notation.amount(text) == (value, alike[1]) or not text


def test_many_at_once_covers_thousands_and_signs():
    values, unit = POINT.amounts(["", "$1,200.50", "$950"])
    assert (values[1:].tolist(), unit) == ([1200.5, 950], "$")
