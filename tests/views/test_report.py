"""The report leads with the verdict, and exposes no one."""

import base64
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from admit_cli import library
from admit_cli.preparing.options import Labels
from admit_cli.sources.options import Input
from admit_cli.tasks.report import report
from admit_cli.views.report import as_html
from tests.support import applicants, notices


def text_of(found):
    """With the text of its pictures."""
    page, code = as_html(found), r'base64,([^"]+)'
    pictures = "".join(base64.b64decode(match).decode() for match in re.findall(code, page))
    return re.sub(code, "", page) + " ".join(re.findall(r">([^<]*)</text>", pictures))


@settings(max_examples=max(4, settings().max_examples // 5))
@given(
    st.integers(0, 10**6),
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
    st.sampled_from(["line", "auto", "smooth"]),
    st.sampled_from(["Aa", "Zz"]),
)
def test_no_rare_level_no_ones_value_and_no_small_remainder(seed, sizes, shape, initial):
    table = applicants(200, seed).assign(country=["north", "south", "east", "west"] * 50)
    table.loc[[50, 51], "exam1"] = 13.7, 119.3
    rare = [f"{initial}rare{place}" for place, size in enumerate(sizes) for _ in range(size)]
    table.loc[: len(rare) - 1, "country"] = rare
    model = library.train(table, shape=shape)
    found = report(model, Input(table), Labels(), 0.5, "country")
    text, measured = text_of(found), found.evaluation
    assert initial + "rare" not in text
    (shown,) = (effect.values for effect in found.effects if effect.column == "exam1")
    assert 30 <= shown.min() < shown.max() <= 100 and "119" not in re.findall(r"\b\d+\b", text)
    for tallies in measured.groups, measured.calibration:
        counts = [tally.applicants for tally in tallies.values()]
        assert min(counts) >= 5 and not any(count % 5 for count in counts)
    assert not (model.summary.pooled and any("country" in c.term for c in found.coefficients))
    assert len(measured.groups) <= table.country.nunique() - 1


def test_the_opening_is_the_verdict_and_names_protected_columns():
    table = applicants(600).assign(sex=["f", "m"] * 300)
    model = library.train(table)
    later = table.assign(admitted=table.admitted * (table.index % 2))
    opening = as_html(report(model, Input(later), Labels(), 0.5, None)).partition("<h2")[0]
    assert f"there were {later.admitted.sum()}. Its chances ran high" in opening
    assert "unlawful" in opening and "unlawful" in notices(model)
    assert "accuracy" not in opening.lower()


def test_under_relative_weights_one_heavy_row_is_still_one_person():
    table = applicants().assign(country=["north", "south", "east"] * 40, w=1.1)
    table.loc[0, ["country", "w"]] = "Tuvalu", 9.5
    found = report(library.train(table, weight="w"), Input(table), Labels(), 0.5, "country")
    assert "Tuvalu" not in text_of(found)


def test_a_true_total_does_not_excuse_wrong_chances():
    table = applicants(2000)
    model = library.train(table)
    shuffled = table.assign(admitted=table.admitted.sample(frac=1, random_state=0).to_numpy())
    assert "total ran true, but" in repr(library.evaluate(model, shuffled)).replace("\n", " ")


def test_a_group_that_is_called_all_others_is_kept():
    table = applicants(100).assign(kind=["All others"] * 48 + ["x"] * 40 + ["y"] * 10 + ["z"] * 2)
    found = report(library.train(table, ignore="kind"), Input(table), Labels(), 0.5, "kind")
    assert sum(tally.applicants for tally in found.evaluation.groups.values()) == 100


def test_a_rare_flag_stays_out_of_products_and_scaling():
    table = applicants(200).sort_values("admitted").assign(ward=[1] + [0] * 198 + [1])
    text = text_of(report(library.train(table, degree=2, l2=1), Input(table), Labels(), 0.5, None))
    assert "exam1*exam2" in text and "exam1 stands for" in text
    assert "*ward" not in text and "ward stands for" not in text
