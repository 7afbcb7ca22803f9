import json
import os
import pickle
from pathlib import Path

import joblib
import pytest

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.model import storage
from admit_cli.views.summary import model_document
from tests.support import DATA, TOP, asked, trained

MODELS = TOP / "tests" / "models"


def test_a_model_comes_back_whole():
    model = trained(DATA / "export.csv", degree=2, l2=1.0)
    storage.save(model, Path("m.joblib"))
    loaded = storage.load(Path("m.joblib"))
    assert model_document(loaded) == model_document(model)
    assert (loaded.summary, loaded.outcome, loaded.origin) == (
        model.summary,
        model.outcome,
        model.origin,
    )
    assert loaded.transform.columns == model.transform.columns


def test_joblib_reads_plain_values_whose_size_does_not_grow_with_the_rows(saved_model):
    document = joblib.load(saved_model)
    assert (document["format"], document["version"]) == ("admit-model", 1)
    assert len(document.pop("covariance")) == 3 * 3 * 8
    assert len(json.dumps(document)) < 2500


@pytest.mark.parametrize("version", range(1, storage.VERSION + 1))
def test_every_format_version_gives_its_recorded_predictions(version):
    model = storage.load(MODELS / f"version{version}.joblib")
    for case in json.loads((MODELS / f"version{version}.json").read_text()):
        found = asked(model, *case["values"])
        assert [found.probability, found.low, found.high] == pytest.approx(case["expected"])


def test_any_flipped_bit_or_cut_is_refused(saved_model):
    whole = saved_model.read_bytes()
    for place in range(len(whole)):
        flipped = whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :]
        for damaged in flipped, whole[:place]:
            saved_model.write_bytes(damaged)
            with pytest.raises(Refusal):
                storage.load(saved_model)


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_code_does_not_run_even_under_a_valid_checksum(saved_model):
    saved_model.write_bytes(storage.sealed({**joblib.load(saved_model), "theta": Payload()}))
    with pytest.raises(Refusal, match="damaged"):
        storage.load(saved_model)
    assert not Path("ran").exists()


def test_too_new_too_large_and_foreign(saved_model, monkeypatch):
    saved_model.write_bytes(storage.sealed({"format": storage.FORMAT, "version": 99}))
    with pytest.raises(Refusal, match="newer"):
        storage.load(saved_model)
    saved_model.write_bytes(pickle.dumps({"coef": [1, 2]}))
    with pytest.raises(Refusal, match="not an admit model"):
        storage.load(saved_model)
    monkeypatch.setattr(limits, "MODEL_BYTES", 5)
    with pytest.raises(Refusal, match="limit"):
        storage.load(saved_model)


def test_what_may_be_replaced(saved_model):
    whole = saved_model.read_bytes()
    cases = {
        ("model.bin", whole): True,
        ("cut.joblib", whole[:40]): True,
        ("empty.joblib", b""): True,
        ("notes.txt", b"admit-model notes"): False,
        ("other.joblib", pickle.dumps({"coef": [1, 2]})): False,
    }
    for (name, content), allowed in cases.items():
        Path(name).write_bytes(content)
        if allowed:
            storage.check_replaceable(Path(name))
        else:
            with pytest.raises(Refusal, match="will not be replaced"):
                storage.check_replaceable(Path(name))
