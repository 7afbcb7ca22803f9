"""Years: found by name and value, held out, and forecast."""

from pathlib import Path

import pytest

from admit_cli import library
from admit_cli.fitting import evidence
from admit_cli.support.notices import Refusal
from tests.support import DATA, admit, applicants, asked, colleges, notices, refusal, trained

YEARS = range(2016, 2024)


@pytest.fixture(scope="module")
def table():
    return colleges(6000, 3, 1, years=YEARS, step=0.6)[0]


@pytest.mark.parametrize(
    ("name", "spell", "is_year"),
    [
        ("year", "{}", True),
        ("Admission cycle", "{0}-99", True),
        ("intake", "Fall {}", True),
        ("birth_year", "{}", False),
        ("year", "0.{}", False),
    ],
)
def test_what_counts_as_the_year(table, name, spell, is_year):
    rows = table[:900].drop(columns="year").assign(**{name: table.year.map(spell.format)})
    assert trained(rows).to_dict()["year"] == (name if is_year else None)


@pytest.mark.parametrize("options", [{"year": "none"}, {"shape": "line"}])
def test_the_year_as_an_ordinary_column(table, options):
    assert "year" in library.train(table, **options).schema.columns


def test_next_year_is_last_year_with_a_wider_interval(table):
    model, values = library.train(table), (3, 60, "college 1")
    following, last = asked(model, *values), asked(model, *values, "year=2023")
    assert following.probability == pytest.approx(last.probability)
    assert following.high - following.low > 2 * (last.high - last.low)


def test_held_out_is_the_last_year_from_those_before(table):
    summary, found = library.train(table).summary, library.backtest(table).years[2023]
    assert summary.held_out_method == "last-year"
    assert summary.held_out.log_loss == pytest.approx(found.log_loss, rel=0.02)


def test_the_shortcuts_for_many_rows_lose_nothing(monkeypatch):
    table, truth = colleges(110_000, 30, years=YEARS)

    def error():
        chances = library.predict(library.train(table), table).probability
        return ((chances - truth) ** 2).mean()

    quick = error()
    for name in "SETTLED_EVIDENCE", "SAME_CURVATURE":
        monkeypatch.setattr(evidence, name, 0)
    monkeypatch.setattr(evidence, "SETTLED_MANY", 1e-4)
    assert quick == pytest.approx(error(), rel=0.05)


def test_a_back_test_cannot_see_the_year_that_it_predicts(table):
    early = table[table.year < 2019]
    flipped = early.assign(admitted=early.admitted.where(early.year < 2018, 1 - early.admitted))
    honest, changed = (library.backtest(rows).years[2018] for rows in (early, flipped))
    assert changed.forecast == pytest.approx(honest.forecast)
    assert honest.actual == early[early.year == 2018].admitted.sum() != changed.actual


def test_each_college_has_its_own_step(table):
    model, pool = library.train(table), table.drop(columns="year")
    groups = library.forecast(model, pool, by="college").groups
    alone = library.forecast(model, pool[pool.college == "college 1"]).overall
    assert groups["college 1"] == pytest.approx(alone)
    values = model.schema.typical_values()
    assert model.unknowns(values, model.encode(values)).own > 0


def test_one_year_says_that_policy_is_assumed(table):
    last = table[table.year == 2023]
    assert "no change of policy" in notices(library.forecast(library.train(last), last))
    assert "no change of policy" in repr(asked(library.train(last), 3, 60, "college 1"))


def test_a_forecast_says_what_moved(table):
    model, pool = library.train(table), table[table.year == 2023].drop(columns="year")
    before, after = (library.forecast(model, pool.assign(gpa=pool.gpa + d)) for d in (0, 0.1))
    assert next(iter(after.moved)) == "gpa"
    change = after.overall.expected - before.overall.expected
    assert after.moved["gpa"] - before.moved["gpa"] == pytest.approx(change, rel=0.1)


def test_the_command_saves_nothing_and_writes_csv_and_a_picture():
    done = admit("backtest", DATA / "colleges.csv", "--format", "csv", "--plot", "b.svg")
    assert done.stdout.startswith("year,rows,expected,low,high,actual,log_loss,baseline_log_loss\n")
    assert [path.name for path in Path().iterdir()] == ["b.svg"]


def test_a_stray_or_blank_year_is_asked_about(table):
    assert "2042 on line 2" in refusal(table.assign(year=table.year.where(table.index > 0, 2042)))
    assert "--missing drop" in refusal(table.assign(year=table.year.where(table.index > 600)))


def test_a_year_that_is_barely_entered_is_held_out_with_the_one_before(table):
    model = library.train(table.assign(year=table.year.where(table.index > 1, 2024)))
    assert model.summary.held_out_years == (2023, 2024)


def test_a_single_year_has_no_push():
    model = library.train(applicants().assign(year=2026), year="year")
    assert library.predict(model, {"exam1": 45, "exam2": 85}).contributions["year"] == 0


def test_a_gap_code_for_the_year_holds_in_scoring():
    table = colleges(600, years=range(2022, 2026))[0].astype({"year": object})
    table.loc[:3, "year"] = "TBD"
    model = library.train(table, na="year=TBD")
    assert library.evaluate(model, table).unscored == 0
    with pytest.raises(Refusal, match="no column"):
        library.boundary(model, table.drop(columns="year"), at={"year": 2023})


def test_a_mistyped_year_is_refused():
    model = library.train(colleges(600, years=range(2022, 2026))[0])
    values = {"gpa": 3, "test": 60, "college": "college 1", "year": 2072}
    with pytest.raises(Refusal, match="far outside"):
        library.predict(model, values)
    assert library.predict(model, values, extrapolate=True).low < 0.1
