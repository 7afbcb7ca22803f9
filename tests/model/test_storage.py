import json
import os
import pickle
from pathlib import Path

import joblib
import pytest

from admit_cli import library
from admit_cli.model import storage
from admit_cli.support import limits
from admit_cli.support.notices import Refusal
from tests.support import DATA, TOP, trained, written

MODELS = TOP / "tests" / "models"


def test_a_model_comes_back_whole():
    model = trained(DATA / "export.csv", degree=2, l2=1.0)
    storage.save(model, Path("m.joblib"))
    loaded = storage.load(Path("m.joblib"))
    assert loaded.to_dict() == model.to_dict()
    for part in "summary", "schema", "transform":
        assert getattr(loaded, part) == getattr(model, part)


def test_a_field_that_an_older_file_lacks_takes_its_default(saved_model):
    document = joblib.load(saved_model)
    del document["summary"]["descents"], document["schema"]["features"][0]["unit"]
    older = storage.load(Path(written(storage.sealed(document), "older.joblib")))
    assert older.to_dict() == storage.load(saved_model).to_dict()


def test_joblib_reads_plain_values_whose_size_does_not_grow_with_the_rows(saved_model):
    document = joblib.load(saved_model)
    assert (document["format"], document["version"]) == ("admit-model", storage.VERSION)
    assert len(document.pop("covariance")["border"]["bytes"]) == 3 * 3 * 8
    assert len(json.dumps(document)) < 3000


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.joblib")), ids=lambda path: path.stem)
def test_a_stored_model_gives_what_its_release_gave(path):
    model, recorded = storage.load(path), json.loads(path.with_suffix(".json").read_text())
    for key in "coefficients", "std_errors", "held_out", "notices":
        assert model.to_dict()[key] == pytest.approx(recorded["show"][key])
    for case in recorded["predict"]:
        found = library.predict(model, case["values"]).to_dict()
        for key in "probability", "low", "high", "contributions":
            assert found[key] == pytest.approx(case[key])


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
