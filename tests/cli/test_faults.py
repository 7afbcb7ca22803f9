"""When the machine gets in the way, the old file survives whole and there is no traceback."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from admit_cli.support.atomic import replacing
from admit_cli.support.notices import Refusal
from tests.support import ADMIT, DATA, admit, admit_json, written

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and limits of POSIX")
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def with_little_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))


@pytest.mark.parametrize(
    ("words", "file"),
    [
        (["train", DATA / "export.csv"], "admit.joblib"),
        (["predict", DATA / "exams.csv", "--output", "out.csv"], "out.csv"),
    ],
)
def test_a_full_disk(saved_model, words, file):
    Path("out.csv").write_text("old")
    before = Path(file).read_bytes()
    assert f"Cannot write {file}" in admit(*words, code=2, preexec_fn=with_little_disk).stderr
    assert Path(file).read_bytes() == before
    assert sorted(os.listdir()) == ["admit.joblib", "out.csv"]


def test_a_read_only_folder(monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", deny)  # A mode would not stop root.
    with pytest.raises(Refusal, match=r"out\.csv: Permission denied"), replacing(Path("out.csv")):
        pass


def test_a_replaced_file_keeps_its_mode_and_its_links():
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    with replacing(Path("link")) as file:
        file.write(b"new")
    assert Path("link").is_symlink() and Path("real").read_bytes() == b"new"
    assert Path("real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_in_the_middle_of_a_write(saved_model, name):
    Path("out.csv").write_text("old")

    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    words = [ADMIT, "predict", "--output", "out.csv"]
    with subprocess.Popen(words, preexec_fn=heed_interrupts, **PIPES) as process:
        process.stdin.write(b"45,85\n" * 500_000)
        while not any(draft.stat().st_size for draft in Path().glob(".admit-*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(getattr(signal, name))
        assert process.wait(30) not in (0, 1)
        assert process.stderr.read().strip() == b""
    assert Path("out.csv").read_text() == "old"
    assert name == "SIGKILL" or sorted(os.listdir()) == ["admit.joblib", "out.csv"]


def test_a_closed_pipe_ends_quietly(saved_model):
    with subprocess.Popen([ADMIT, "predict", written("45,85\n" * 500_000)], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_trainers_at_once_leave_one_whole_model():
    files = [DATA / name for name in ("exams.csv", "curved.csv", "export.csv")]
    trainers = [subprocess.Popen([ADMIT, "train", file], **PIPES) for file in files]
    for trainer in trainers:
        trainer.communicate()
        assert trainer.returncode == 0
    assert os.listdir() == ["admit.joblib"]
    assert admit_json("show")["rows"] in (100, 200, 600)


def test_an_endless_line():
    assert "limit" in admit("train", "/dev/zero", code=2).stderr
