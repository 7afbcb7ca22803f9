import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import DATA, admit

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=2_000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ADMIT_MODEL", raising=False)


@pytest.fixture(scope="session")
def exams_model_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "admit.joblib"
    admit("train", DATA / "exams.csv", "--model", path)
    return path.read_bytes()


@pytest.fixture
def saved_model(exams_model_bytes, tmp_path):
    """The model of data/exams.csv, as admit.joblib in the current folder."""
    path = tmp_path / "admit.joblib"
    path.write_bytes(exams_model_bytes)
    return path


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a file of a few kB take the road of a large one."""
    monkeypatch.setattr("admit_cli.sources.csv.table.HEAD_BYTES", 700)
    monkeypatch.setattr("admit_cli.sources.csv.cutting.BLOCK_BYTES", 600)
    monkeypatch.setattr("admit_cli.fitting.design.BLOCK_ROWS", 50)
