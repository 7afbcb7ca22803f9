import csv
import io
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from admit_cli.sources.csv.cutting import one_cut
from admit_cli.sources.csv.layout import detect
from admit_cli.sources.csv.records import examine
from admit_cli.sources.csv.splice import Spans, fingerprints
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.support.arrays import count_before
from tests.support import applicants, assert_fits_like, trained

LAYOUT = detect(b"a,b,c\n1,2,3\n", Input("-"), Expected(unnamed=None))


@settings(max_examples=settings().max_examples * 20)
@given(st.text('a,, ""\n\r', max_size=40))
def test_records_end_where_the_csv_module_ends_them(text):
    text += '"\nlast\n'  # One of the two endings leaves no quote open.
    for ending in text, text.replace('"\nlast', "\nlast"):
        rows = list(csv.reader(io.StringIO(ending, newline=""), skipinitialspace=True))
        if rows[-1] != ["last"]:
            continue
        block = one_cut(ending.encode()[:-1], LAYOUT)
        assert len(block.breaks) == len(rows)
        records = examine(block, LAYOUT._replace(width=99), "")
        filled = [len(row) for row in rows if "a" in "".join(row)]
        assert records.field_counts.tolist() == filled


@given(st.lists(st.booleans(), max_size=200))
def test_counting_by_words_agrees_with_a_running_sum(flags):
    counts = count_before(np.array(flags, bool), np.arange(len(flags) + 1))
    assert counts.tolist() == [0, *np.cumsum(flags)]


def hashed(rows):
    lengths = np.array([len(row) for row in rows])
    data = np.frombuffer(b"".join(rows), np.uint8)
    return fingerprints(Spans(data, lengths.cumsum() - lengths, lengths)).tolist()


@given(st.lists(st.binary(max_size=20) | st.binary(min_size=500, max_size=1200), min_size=1))
def test_a_rows_fingerprint_does_not_depend_on_its_block(rows):
    assert hashed(rows) == [hashed([row])[0] for row in rows]


def test_rows_that_barely_differ_have_different_fingerprints():
    rows = {b"0" * length + b"\0" * padding for length in range(40) for padding in range(9)}
    for first, second in combinations(range(24), 2):
        for digits in product(b"0123456789", repeat=2):
            row = bytearray(b"5" * 24)
            row[first], row[second] = digits
            rows.add(bytes(row))
    assert len(set(hashed(list(rows)))) == len(rows)


@pytest.mark.parametrize("gap", ["", " ", "NA", "n/a", "nan", "NaN", "#N/A", "null", '""'])
@pytest.mark.parametrize("kind", [int, float])
def test_a_first_gap_late_in_a_file_is_a_gap(small_blocks, gap, kind):
    table = applicants(600).astype({"exam2": kind})
    lines = table.to_csv(index=False).splitlines()
    lines[500] = f"{table.exam1[499]},{gap},1"
    assert_fits_like(trained("\n".join(lines), shape="line", missing="drop"), table.drop(499))
