import numpy as np
import pandas as pd
import pytest

from admit_cli.support import limits
from tests.support import (
    applicants,
    asked,
    assert_fits_like,
    coefficients,
    notices,
    refusal,
    trained,
    true_chance,
)

TABLE = applicants()
CAMPUS = np.array(["north", "south", "east"] * 40)


def labelled(yes, no):
    return TABLE.assign(admitted=np.where(TABLE.admitted, yes, no))


def blanked(table, column, rows):
    return table.assign(**{column: table[column].mask(table.index.isin(rows))})


@pytest.mark.parametrize(
    "pair",
    [
        (1, -1), ("YES", "no"), ("TRUE", "FALSE"), ("Admitted", "Rejected"), ("Y", "N"),
        ("accepted", "declined"), ("Pass", "Fail"), ("Placed", "Not Placed"),
    ],
)  # fmt: skip
def test_known_pairs(pair):
    assert_fits_like(trained(labelled(*pair)), TABLE)


@pytest.mark.parametrize("pair", [(2, 1), ("A", "D"), ("Waitlist", "Rejected"), (0, -1)])
def test_other_pairs_are_asked_about_with_counts(pair):
    message = refusal(labelled(*pair))
    assert "--positive" in message and f"{TABLE.admitted.sum()} rows" in message
    assert_fits_like(trained(labelled(*pair), positive=(str(pair[0]),)), TABLE)


def test_three_outcomes():
    table = labelled(np.where(TABLE.index % 2, "Admit", "Waitlist"), "Reject")
    assert "--positive" in refusal(table)
    assert_fits_like(trained(table, positive=("admit,waitlist",)), TABLE)
    assert '"Offer"' in refusal(table, positive=("Offer",))


def test_under_a_name_for_rejection_one_is_not_taken_for_admitted():
    table = TABLE.assign(rejected=1 - TABLE.admitted).drop(columns="admitted")
    assert "--positive" in refusal(table)
    assert_fits_like(trained(table, positive=("0",)), TABLE)


def test_shares_of_counted_applicants_get_binomial_errors():
    counts = TABLE.groupby(TABLE.exam1.round(-1)).admitted.agg(["mean", "size"]).reset_index()
    model = trained(counts.set_axis(["exam1", "admitted", "n"], axis=1), weight="n")
    assert_fits_like(model, TABLE[["admitted"]].assign(exam1=TABLE.exam1.round(-1)))


def test_text_that_is_no_category():
    pairs = TABLE.index // 2
    model = trained(
        TABLE.assign(
            who=[f"p{n}" for n in pairs], applied=[f"2026-03-{n % 28 + 1:02}" for n in pairs]
        )
    )
    assert_fits_like(model, TABLE)
    assert "--categorical test" in refusal(TABLE.assign(test=[f"3.{n % 25 + 10}/4" for n in pairs]))


@pytest.mark.parametrize("code", [0, -1])
def test_zero_among_scores_far_from_it(code):
    table = TABLE.assign(exam2=(2.3 + TABLE.exam2 / 60).round(2))
    table.loc[:9, "exam2"] = code
    assert f"--na exam2={code}" in refusal(table)
    assert_fits_like(trained(table, na=(str(code),), missing="drop"), table[10:])


def test_one_outcome_is_refused():
    assert "nothing to learn" in refusal(TABLE.assign(admitted=1))


def test_finding_the_outcome():
    table = TABLE.rename(columns={"admitted": "zugelassen"})
    assert trained(table).schema.outcome.column == "zugelassen"
    assert trained(table.iloc[:, ::-1]).schema.outcome.column == "zugelassen"
    assert "--target zugelassen" in refusal(table.iloc[:, [0, 2, 1]])
    assert "--target female" in refusal(table.assign(female=table.index % 2))
    assert trained(TABLE.assign(female=table.index % 2)).schema.outcome.column == "admitted"
    assert "--target" in refusal(TABLE.assign(status=table.index % 2))


def test_chances_get_quasi_binomial_errors():
    noise = np.random.default_rng(0).uniform(0.8, 1, 120)
    table = TABLE.assign(admitted=(true_chance(TABLE.exam1, TABLE.exam2) * noise).round(2))
    model = trained(table)
    assert_fits_like(model, table, scale="X2")
    assert model.summary.fitted.accuracy is None
    assert 0 < model.summary.held_out.mean_absolute_error < 0.05
    as_percent = table.assign(admitted=[f"{chance:.0%}" for chance in table.admitted])
    assert_fits_like(trained(as_percent), table, scale="X2")


def test_blank_outcomes():
    few = trained(blanked(TABLE, "admitted", [3, 8]))
    assert_fits_like(few, TABLE.drop([3, 8]))
    assert "lines 5 and 10" in notices(few)
    many = labelled("Admit", "")
    assert "--blank-outcome" in refusal(many)
    assert_fits_like(trained(many, blank_outcome="negative"), TABLE)
    skipped = trained(blanked(TABLE, "admitted", range(30)), blank_outcome="skip")
    assert_fits_like(skipped, TABLE[30:])


@pytest.mark.parametrize(
    "name", ["", "ID", "student_id", "StudentID", "Serial No.", "sl_no", "applicant", "rownames"]
)
def test_numbers_are_ids_by_name(name):
    assert_fits_like(trained(pd.concat([pd.Series(range(120), name=name), TABLE], axis=1)), TABLE)


@pytest.mark.parametrize("name", ["hours", "paid", "student_score", "rank"])
def test_distinct_whole_numbers_can_be_scores(name):
    table = TABLE.assign(
        **{name: np.random.default_rng(0).permutation(120) * (1 if name == "rank" else 3)}
    )
    assert_fits_like(trained(table), table)


def test_features_can_insist_on_an_id():
    table = TABLE.assign(id=range(120))
    assert_fits_like(trained(table, features=("exam1,ID",)), table.drop(columns="exam2"))


def test_columns_that_are_left_out_are_named():
    table = TABLE.assign(
        essay=[f"text {row}" for row in range(120)],
        empty="",
        letter=np.where(TABLE.admitted, "A", "D"),
        fees=np.where(TABLE.admitted, TABLE.index * 10.0, np.nan),
        year=2026,
        total=TABLE.exam1 + TABLE.exam2,
    )
    model = trained(table)
    assert_fits_like(model, TABLE)
    assert all(name in notices(model) for name in table.columns[3:])
    assert asked(model, 45, 85).probability == pytest.approx(
        asked(trained(TABLE), 45, 85).probability
    )


def test_a_dependent_term_goes_by_the_files_order():
    table = TABLE.assign(campus=CAMPUS, size=pd.Series(CAMPUS).str.len())
    assert_fits_like(trained(table), table.drop(columns="size"))


def test_counts_are_asked_about_and_weigh_as_frequencies():
    counts = np.arange(120) % 4
    assert "--weight Freq" in refusal(TABLE.assign(Freq=counts))
    model = trained(TABLE.assign(Freq=counts), weight="freq")
    assert_fits_like(model, TABLE, freq_weights=counts)
    assert "See also lines 6, 10" in refusal(TABLE.assign(Freq=counts - 1), weight="Freq")


def test_categories_fold_and_na_is_a_value(small_blocks):
    table = TABLE.assign(region=["NA"] * 60 + ["None", "Zürich", "EU"] * 20)
    typed = table.copy()
    typed.loc[[61, 62, 64, 65], "region"] = ["Zu\u0308rich", " eu ", "ZÜRICH", "\uff25\uff35"]
    assert_fits_like(trained(typed), table)


def test_a_columns_kind_holds_for_the_whole_file(small_blocks):
    late_words = TABLE.assign(band=["1", "2"] * 25 + ["A", "B"] * 35)
    assert_fits_like(trained(late_words), late_words)
    late_numbers = TABLE.astype({"exam2": object})
    late_numbers.loc[:69, "exam2"] = "not taken"
    assert "--na 'not taken'" in refusal(late_numbers)


def test_a_file_of_categories_alone():
    table = pd.DataFrame({"campus": CAMPUS, "admitted": TABLE.admitted})
    typed = table.assign(admitted=np.where(table.admitted, "yes", "no"))
    assert_fits_like(trained("Intake\n" + typed.to_csv(index=False)), table)
    assert trained(typed.to_csv(index=False, header=False)).summary.rows == 120


def test_codes():
    table = TABLE.assign(tier=[1, 2, 3, 4] * 30)
    assert "--categorical tier" in notices(trained(table))
    assert_fits_like(trained(table, categorical=("tier",)), table.astype({"tier": str}))
    ordered = trained(TABLE.assign(tier=[10, 9, 11] * 40), categorical=("tier",))
    assert ordered.schema.columns["tier"].levels == ("9", "10", "11")


@pytest.mark.parametrize("word", ["", "NA", "n/a", "NaN", "#N/A", "Null"])
def test_a_few_gaps_drop_their_rows(word):
    model = trained(blanked(TABLE, "exam2", [11, 36]).to_csv(index=False, na_rep=word))
    assert_fits_like(model, TABLE.drop([11, 36]))
    assert "lines 13 and 38" in notices(model)


def test_more_gaps_are_asked_about():
    table = blanked(TABLE, "exam2", range(8))
    assert "--missing drop" in refusal(table)
    assert_fits_like(trained(table, missing="drop"), TABLE[8:])
    assert trained(table, missing="fill").summary.rows == 120


def test_many_gaps_get_a_term_or_a_level():
    table = blanked(
        blanked(TABLE.assign(campus=CAMPUS), "exam2", range(20)), "campus", range(50, 70)
    )
    expected = table.assign(
        exam2=table.exam2.fillna(table.exam2.median()),
        campus=pd.Categorical(
            table.campus.fillna("(not given)"), [*sorted(CAMPUS[:3]), "(not given)"]
        ),
        **{"exam2=(not given)": 1 * table.exam2.isna()},
    )
    assert_fits_like(trained(table), expected)


@pytest.mark.parametrize(("value", "rows"), [(999, 1), (-999, 1), (1e9, 1), (999, 15)])
def test_a_decisive_far_out_value_is_asked_about(value, rows):
    table = TABLE.copy()
    wrong_side = table.index[table.admitted == (value < 0)][:rows]
    table.loc[wrong_side, "exam1"] = value
    message = refusal(table)
    assert f" {wrong_side[0] + 2}" in message and f"--na exam1={value:.0f}" in message
    assert_fits_like(trained(table, na=(str(value),), missing="drop"), TABLE.drop(wrong_side))
    assert trained(table, keep_outliers=True).summary.failure is None


def test_long_tails_are_left_alone():
    for seed in range(10):
        table = applicants(300, seed)
        table["income"] = np.random.default_rng(seed).lognormal(10, 1, 300).round()
        assert_fits_like(trained(table), table)


def test_too_many_terms_or_levels():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 30))).add_prefix("x")
    wide["admitted"] = [0, 1] * 10
    assert "--l2" in refusal(wide)
    assert len(coefficients(trained(wide, l2="auto"))) == 31
    assert "--degree" in refusal(wide, degree=8, l2="auto")
    table = applicants(3 * limits.LEVELS + 3)
    assert "--ignore school" in refusal(table.assign(school=[f"s{n // 3}" for n in table.index]))


def test_a_column_of_names_past_the_limit_on_levels(small_blocks, monkeypatch):
    monkeypatch.setattr(limits, "LEVELS", 5)
    table = TABLE.assign(who=[f"person {row}" for row in TABLE.index])
    assert_fits_like(trained(table), TABLE)
    assert "--ignore who" in refusal(table, features="who,exam1")
    assert "thousands of labels" in refusal(table, target="who")


def test_a_flag_is_not_preferred_to_a_column_of_decisions():
    table = applicants().rename(columns={"admitted": "stage"}).assign(first_gen=["Y", "N"] * 60)
    table["stage"] = np.where(table.stage, "Admitted", ["Rejected", "Waitlisted"] * 60)
    assert "--target stage or --target first_gen" in refusal(table)


def test_accepted_beside_an_offer_may_be_the_reply():
    table = applicants().rename(columns={"admitted": "offer_made"})
    table["accepted"] = table.offer_made * (table.index % 2)
    assert "--target offer_made with --ignore accepted" in refusal(table)


@pytest.mark.parametrize("name", ["Number of applicants", "headcount", "Count of ID", "n_students"])
def test_a_pivot_tables_count_is_asked_about(name):
    assert "--weight" in refusal(applicants().assign(**{name: [1, 2, 3] * 40}))
