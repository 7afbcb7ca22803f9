"""What must never change the answer, and what must never crash."""

import csv
import gzip
import io
import json
from contextlib import suppress
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from admit_cli import library
from admit_cli.model import storage
from admit_cli.support.notices import Refusal
from tests.support import DATA, admit, applicants, asked, scored, trained, written

seeds = st.integers(0, 10**6)
recipes = st.sampled_from([{}, {"l2": 2.0}, {"degree": 2, "l2": 1.0}])
APPLICANT = "exam1=45", "exam2=85", "campus=south"
MANY = settings(max_examples=settings().max_examples * 8)


def messy(seed, rows=90):
    table, rng = applicants(rows, seed), np.random.default_rng(seed + 1)
    table["campus"] = rng.choice(["north", "south", "a, b; c"], rows)
    table.loc[rng.choice(rows, 15, replace=False), "exam2"] = np.nan
    return table


def answers(model, words=APPLICANT):
    found = asked(model, *words)
    return [found.probability, found.low, found.high, model.summary.held_out.log_loss]


def same(first, second):
    return first == pytest.approx(second, rel=2e-5)


@given(seeds, recipes, st.permutations(["exam1", "exam2", "admitted", "campus"]))
def test_order_of_rows_and_columns(seed, recipe, columns):
    table = messy(seed)
    shuffled = table.sample(frac=1, random_state=seed)[columns]
    assert same(answers(trained(shuffled, **recipe)), answers(trained(table, **recipe)))


@given(seeds, recipes, st.sampled_from([(1e-9, 0), (1e9, 0), (1, 1.7e9), (-2.5, 32)]))
def test_units(seed, recipe, units):
    table, (scale, offset) = messy(seed), units
    model = trained(table.assign(exam1=table.exam1 * scale + offset), **recipe)
    converted = answers(model, (f"exam1={45 * scale + offset}", *APPLICANT[1:]))
    assert same(converted, answers(trained(table, **recipe)))


@given(seeds, st.integers(1, 2000), st.integers(5, 100), st.integers(1, 4))
def test_block_size_and_threads(seed, block_bytes, block_rows, threads):
    table = messy(seed).assign(id='two\r\n"lines"')
    text = table.to_csv(index=False, lineterminator="\r\n")
    model = trained(text)
    output = scored(model, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("admit_cli.sources.csv.table.HEAD_BYTES", block_bytes)
        patch.setattr("admit_cli.sources.csv.cutting.BLOCK_BYTES", max(block_bytes, 100))
        patch.setattr("admit_cli.fitting.design.BLOCK_ROWS", block_rows)
        patch.setenv("ADMIT_THREADS", str(threads))
        assert same(answers(trained(text)), answers(model))
        assert scored(model, text) == output


@given(
    seeds,
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["", "Entrée 2026"]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_dialect(seed, sep, decimal, newline, quoting, encoding, title, pack):
    table = messy(seed)
    text = table.to_csv(
        index=False, sep=sep, decimal=decimal, lineterminator=newline, quoting=quoting
    )
    content = pack((title + newline + text).encode(encoding))
    model = trained(table)
    assert same(answers(trained(content)), answers(model))
    output = pd.read_csv(io.StringIO(scored(model, content)[0]), sep=sep, decimal=decimal)
    pd.testing.assert_frame_equal(output, pd.read_csv(io.StringIO(scored(model, table)[0])))


@given(seeds, recipes)
def test_a_weight_of_k_equals_k_copies(seed, recipe):
    table = messy(seed, 60)
    counts = np.random.default_rng(seed + 2).integers(1, 4, 60)
    weighted = trained(table.assign(k=counts), weight="k", **recipe)
    assert same(
        answers(weighted), answers(trained(table.loc[table.index.repeat(counts)], **recipe))
    )


@given(seeds, recipes, st.sampled_from(["gd", "newton"]))
def test_the_solvers_agree(seed, recipe, solver):
    table = messy(seed)
    np.testing.assert_allclose(
        trained(table, solver=solver, **recipe).theta, trained(table, **recipe).theta, atol=1e-7
    )


@settings(max_examples=max(3, settings().max_examples // 10))
@given(st.floats(-50, 200), st.floats(30, 100))
def test_argument_file_and_pipe_score_alike(saved_model, first, second):
    row = f"{first!r},{second!r}\n"
    outputs = [
        admit("predict", repr(first), repr(second), "--format", "csv", "--interval"),
        admit("predict", written(row), "--interval"),
        admit("predict", "--interval", stdin=row.encode()),
    ]
    assert len({tuple(done.stdout.splitlines()[-1].split(",")[2:]) for done in outputs}) == 1


SCRAPS = [
    *(bytes([byte]) for byte in b',;\t| "\r\n\0.-%\xe9\xff\x1b'),
    *b"1 0 999 1e308 1e-300 NA inf yes exam1 admitted Total".split(),
    *(b"\xef\xbb\xbf", b"PK\x03\x04", b"\x1f\x8b"),
]
scraps = st.lists(st.sampled_from(SCRAPS) | st.binary(max_size=3), max_size=60).map(b"".join)


@st.composite
def mutated(draw, whole):
    content = whole
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        stop = start + draw(st.sampled_from([0, 0, 1, 5, 40, len(content)]))
        content = content[:start] + draw(scraps)[:12] + content[stop:]
    return content


@st.composite
def odd_tables(draw):
    width = draw(st.integers(1, 4))
    cells = st.sampled_from(
        ["0", "1", "0", "1", "2.5", "-7", "", "a", "b", "1e90", "1e-200", "0.5"]
    )
    rows = draw(st.lists(st.lists(cells, min_size=width, max_size=width), max_size=14))
    return "\n".join(",".join([*row, draw(st.sampled_from("01"))]) for row in rows).encode()


SMALL = messy(0, 30).to_csv(index=False).encode()
any_table = scraps | st.binary(max_size=200) | mutated(SMALL) | odd_tables()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@MANY
@example(b"0,0\n1e-200,0\n0,1", {}, None)
@given(any_table, recipes, st.sampled_from([None, "fill"]))
def test_any_bytes_as_a_training_table(content, recipe, missing):
    with suppress(Refusal):
        model = trained(content, missing=missing, **recipe)
        json.dumps(model.to_dict(), allow_nan=False)
        assert repr(model)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@MANY
@given(any_table, st.booleans())
def test_any_bytes_as_a_table_to_score(saved_model, content, as_json):
    model = storage.load(saved_model)
    with suppress(Refusal):
        output = scored(model, content, interval=True, as_json=as_json)[0]
        for line in output.split("\n")[:-1] if as_json else ():
            chance = json.loads(line)["probability"]
            assert chance is None or 0 <= chance <= 1
    with suppress(Refusal):
        found = library.evaluate(model, written(content))
        assert 0 <= found.overall.accuracy <= 1


@MANY
@given(st.data())
def test_any_bytes_as_a_model(exams_model_bytes, data):
    content = data.draw(st.binary(max_size=200) | mutated(exams_model_bytes))
    with suppress(Refusal):
        storage.load(Path(written(content, "m.joblib")))
        assert content == exams_model_bytes


@MANY
@given(st.data())
def test_any_forged_field_in_a_model(saved_model, data):
    document = part = joblib.load(saved_model)
    while True:
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and data.draw(st.booleans())):
            break
        part = part[key]
    part[key] = data.draw(st.sampled_from([None, "x", -1, 0, float("nan"), [], {}, [[1]], b"1"]))
    with suppress(Refusal):
        model = storage.load(Path(written(storage.sealed(document), "m.joblib")))
        assert repr(model) and repr(asked(model, 45, 85))


def test_the_example_data_is_what_its_generator_writes(tmp_path):
    from data.generate import FILES, write_all

    write_all(tmp_path)
    for name in FILES:
        assert (tmp_path / name).read_text() == (DATA.parent / name).read_text()
