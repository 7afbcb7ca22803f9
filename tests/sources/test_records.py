import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from admit_cli.sources.csv.cutting import one_cut
from admit_cli.sources.csv.layout import detect
from admit_cli.sources.csv.records import examine
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.support.arrays import count_before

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
