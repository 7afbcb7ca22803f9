import io
import json
import subprocess
from functools import partial

import pandas as pd
import pytest

from admit_cli import library
from admit_cli.support.notices import Refusal
from tests.support import ADMIT, DATA, applicants, asked, oracle, refusal, scored, trained, written


@pytest.fixture
def model():
    return trained(applicants())


@pytest.fixture
def chance():
    return f"{oracle(applicants()).predict([1, 45, 85])[0]:.6f}"


def test_one_applicant_matches_statsmodels(model):
    table, fit = applicants(), oracle(applicants())
    expected = fit.get_prediction([1, 45, 85])
    found = asked(model, "EXAM2=85", 45)
    assert found.probability == pytest.approx(expected.predicted_mean[0])
    assert [found.low, found.high] == pytest.approx(expected.conf_int()[0], rel=1e-5)
    pushes = fit.params[1:] * ([45, 85] - table[["exam1", "exam2"]].mean())
    assert found.contributions == pytest.approx(pushes.to_dict())
    assert asked(model, 45, 85, threshold=0.7).too_close_to_call and not found.too_close_to_call


@pytest.mark.parametrize(
    "words",
    [[45], [45, 85, 3], ["nan", 85], ["inf", 85], ["abc", 85], ["", 85], ["exam3=1", 85],
     ["exam1=1", "exam1=2"], ["45%", 85], [45, "--bogus"]],
)  # fmt: skip
def test_bad_values_are_refused(model, words):
    with pytest.raises(Refusal):
        asked(model, *words)


def test_a_value_outside_the_training_range_is_noticed(model):
    assert "exam1 = 120" in asked(model, 120, 85).notices[0]
    assert "in 2 rows" in scored(model, "120,85\n45,85\n-4,85\n")[1]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("45,85\n", "45,85,P,1\n"),
        ("45.00,85", "45.00,85,P,1\n"),
        ("45,85,0\n", "45,85,0,P,1\n"),
        ("exam1,exam2\n", "exam1,exam2,NEW\n"),
        ('id,EXAM2,exam1\r\n007,85,45\r\n', 'id,EXAM2,exam1,NEW\r\n007,85,45,P,1\r\n'),
        ('n,exam1,exam2\n"a,\n""b""",45,85\n', 'n,exam1,exam2,NEW\n"a,\n""b""",45,85,P,1\n'),
        ("Title\n\nexam1,exam2,\n,,\n45,85,\n\n", "exam1,exam2,NEW\n45,85,P,1\n"),
        ("45,0;85\r", "45,0;85;C;1\r"),
        ('"45,0",85\n', '"45,0",85,"C",1\n'),
        ("45\t85\n", "45\t85\tP\t1\n"),
        ("  45   85\n", "  45   85 P 1\n"),
        ("é,exam1,exam2\nü,45,85\n".encode("utf-16"), "é,exam1,exam2,NEW\nü,45,85,P,1\n"),
    ],
)  # fmt: skip
def test_rows_pass_through_untouched(model, chance, given, expected):
    assert scored(model, given)[0] == expected.replace("NEW", "probability,predicted").replace(
        "P", chance
    ).replace("C", chance.replace(".", ","))


def test_unscorable_rows_keep_their_place(model, chance):
    output, said = scored(model, "exam1,exam2\n45,85\n,70\nx,70\n45\n1,2,3\ninf,1\n45,85\n")
    assert output.splitlines()[1:] == [
        f"45,85,{chance},1", ",70,,", "x,70,,", "45,,,", "1,2,,,3", "inf,1,,", f"45,85,{chance},1",
    ]  # fmt: skip
    assert all(f"line {line}: not scored" in said for line in range(3, 8))


@pytest.mark.parametrize(
    ("given", "mend"),
    [
        ("7,45,85\n", "--names"), ("1,2,3,4\n", "--names"), ("a,b\n1,2\n", "--names exam1,exam2"),
        ("exam1,exam2,Probability\n1,2,3\n", "--prefix"), ('45,85\n45,85\n"45,85\n', "quote"),
    ],
)  # fmt: skip
def test_ambiguous_files_are_refused(model, given, mend):
    assert mend in refusal(given, partial(scored, model))


@pytest.mark.parametrize("first", ["Ann,NA,NA", "Ann,,", "Ann Lee,,"])
def test_a_first_applicant_with_no_scores_is_not_a_title(model, first):
    output = scored(model, f"{first}\nMin,60,60\nMax,70,70\n", names=("name", "exam1", "exam2"))[0]
    assert [row.endswith(",,") for row in output.splitlines()] == [True, False, False]


def test_json_lines_keep_fields_as_text(model, chance):
    given = 'id,exam1,exam2\n007,45,85\n"é ""\\\n,",,85\n'
    output = scored(model, given, as_json=True, interval=True, prefix="p_")[0]
    first, second = map(json.loads, output.splitlines())
    found = asked(model, 45, 85)
    assert first == {
        "id": "007", "exam1": "45", "exam2": "85", "p_probability": float(chance),
        "p_predicted": 1, "p_low": round(found.low, 6), "p_high": round(found.high, 6),
    }  # fmt: skip
    assert list(second.values()) == ['é "\\\n,', "", "85", None, None, None, None]


def test_categories_and_gaps():
    model = trained(DATA / "export.csv")
    known = ["programme=law ", "gpa=3.4", "interview=70", "test_score="]
    with pytest.raises(Refusal, match="APAC, EU and NA"):
        asked(model, *known, "region=AF")
    given = "programme,region,gpa,test_score,interview\nLAW,NA,3.4,NA,70\nLaw,AF,3.4,,70\n"
    output, said = scored(model, given)
    rows = output.splitlines()
    assert float(rows[1].split(",")[-2]) == round(asked(model, *known, "region=NA").probability, 6)
    assert rows[2].endswith(",,") and '"AF"' in said


def test_a_gap_code_from_training_is_not_scored_as_a_score():
    model = trained(applicants(), na=("999",))
    assert scored(model, "45,85\n999,85\n")[0].endswith("999,85,,\n")


def test_a_workbooks_text_does_not_become_a_formula(model):
    with pd.ExcelWriter(buffer := io.BytesIO(), engine="openpyxl") as book:
        pd.DataFrame({"note": ["@SUM(A1)"], "exam1": [-5], "exam2": [85]}).to_excel(
            book, index=False
        )
    assert scored(model, buffer.getvalue())[0].splitlines()[1].startswith("'@SUM(A1),-5,85,0.")


@pytest.mark.parametrize("degree", [1, 2])
def test_a_separable_file_does_not_leave_sure_cases_too_close_to_call(degree):
    table = applicants(100)
    margin = (
        (table.exam1 - 25) * (table.exam2 - 25) - 1100
        if degree == 2
        else table.exam1 + table.exam2 - 130
    )
    table["admitted"] = 1 * (margin > 0)
    model = trained(table, degree=degree, l2=0.001)
    output = pd.read_csv(io.StringIO(scored(model, table, interval=True)[0]))
    assert ((output.low < 0.5) & (output.high > 0.5)).sum() < 20
    assert output.probability.notna().all()
    assert not any(asked(model, score, score).too_close_to_call for score in (35, 90, 99))


def test_a_value_far_outside_is_refused_or_left_unscored(model):
    assert "--extrapolate" in refusal(model, lambda m: asked(m, 600, 85))
    assert scored(model, "600,85\n45,85\n")[0].startswith("600,85,,\n45,85,0.")
    assert scored(model, "600,85\n", extrapolate=True)[0].endswith(",1\n")


@pytest.mark.parametrize("verb", [library.predict, library.forecast, library.evaluate])
def test_a_file_on_another_scale_is_refused(model, verb):
    fractions = applicants().assign(exam2=lambda table: table.exam2 / 100)
    assert "another scale" in refusal(fractions, partial(verb, model))


@pytest.mark.parametrize(
    ("first", "later", "cause"),
    [
        (b"exam1,exam2\n90,40\n", b"exam2,exam1\n40,90\n", b"another order"),
        (b"exam1;exam2\n45,500;85\n", b"45.5;85\n", b"decimal mark"),
        (b'{"exam1":90,"exam2":40}\n', b"90,40\n", b"JSON"),
    ],
)
def test_a_slow_pipe_is_answered_at_once_and_stops_when_contradicted(
    saved_model, first, later, cause
):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([ADMIT, "predict"], bufsize=0, **pipes) as process:
        process.stdin.write(first)
        assert all(process.stdout.readline() for _ in first.splitlines())
        rest, errors = process.communicate(later)
    assert (process.returncode, rest) == (2, b"") and cause in errors


def test_a_few_grades_are_no_summary_and_flags_may_be_digits():
    table = applicants().assign(legacy=[True, False] * 60)
    model = library.train(table)
    text = "essay,exam1,exam2,legacy\nGood,45,85,1\nAverage,45,85,TRUE\nPoor,45,85,0\n"
    chances = library.predict(model, written(text)).probability
    assert chances[0] == chances[1] != chances[2] > 0
