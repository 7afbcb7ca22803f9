"""The real executable: streams, exit codes and the keys that scripts rely on."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from admit_cli.cli.app import COMMANDS
from tests.support import ADMIT, DATA, admit, admit_json, applicants, on_a_terminal, oracle, written

EXAMS = DATA / "exams.csv"


def test_train_from_a_pipe_then_show():
    document = admit_json("train", "-", stdin=EXAMS.read_bytes())
    expected = oracle(pd.read_csv(EXAMS))
    assert document["coefficients"] == pytest.approx(expected.params.to_dict())
    assert document["cost"] == pytest.approx(-expected.llf / 100)
    assert (document["rows"], document["method"], document["converged"]) == (100, "mle", True)
    assert admit_json("show").items() <= document.items()


def test_the_suggested_command_runs_as_pasted():
    table = applicants().rename(columns={"exam1": "it's $(x) = 1"}).assign(c=["a b", "-c"] * 60)
    last_line = admit("train", written(table), "--model", "my model.joblib").stdout.splitlines()[-1]
    assert "%" in admit(*shlex.split(last_line.partition("Try: admit ")[2])).stdout


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        (["predict", "-5", "-1e1"], "probability low high predicted contributions"),
        (["need", "exam1=60"], "needs"),
        (["evaluate", EXAMS], "rows accuracy baseline_accuracy misclassified confusion"),
        (["evaluate", EXAMS], "log_loss brier auc training_data groups"),
        (["boundary"], "x y slope intercept points"),
        (["forecast", EXAMS, "--seats", 5], "rows expected low high cutoff groups"),
    ],
)  # fmt: skip
def test_json_keys(saved_model, words, keys):
    document = admit_json(*words)
    assert all(document[key] is not None for key in [*keys.split(), "notices"])


def test_the_outputs_name_chooses_its_format(saved_model):
    admit("predict", "45,85", "--output", "a.json")
    assert json.loads(Path("a.json").read_text())["values"] == {"exam1": 45, "exam2": 85}
    admit("predict", EXAMS, "--output", "a.pdf", code=2)
    admit("predict", EXAMS, "--output", "a.csv", "--format", "json", code=2)


def test_a_chance_never_reads_as_certain(saved_model):
    done = admit("predict", 450, 85, "--extrapolate")
    assert ">99.9%" in done.stdout and "100" not in done.stdout.partition("Based")[0]
    assert "exam1" in done.stderr


def test_an_unconverged_fit_is_saved_only_on_request(saved_model):
    before = saved_model.read_bytes()
    words = "train", EXAMS, "--solver", "gd", "--iterations", 5
    assert "older model" in admit(*words, code=1).stderr
    assert saved_model.read_bytes() == before
    admit(*words, "--save-unconverged", code=1)
    assert "did not converge" in admit("predict", 45, 85).stderr


def test_unscored_rows_exit_1(saved_model):
    rows = b"exam1,exam2,admitted\n45,85,1\nx,85,0\n"
    for command in "predict", "evaluate", "forecast":
        assert "line 3" in admit(command, "-", stdin=rows, code=1).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["train", "missing.csv"], ["train", "."], ["train", EXAMS, "--l2", "-1"],
        ["train", EXAMS, "--learning-rate", "1"], ["train", EXAMS, "--sep", "ab"],
        ["train", EXAMS, "--plot", "no/a.png"], ["train", "mine.csv", "--model", "mine.csv"],
        ["train", EXAMS, "--model", "mine.csv"], ["predict", 45, 85, "--threshold", 50],
        ["predict", "mine.csv", "--output", "mine.csv"],
        ["predict", "mine.csv", "--output", "admit.joblib"],
        ["predict", "--output", "out.csv"], ["show", "--model", "mine.csv"],
    ],
)  # fmt: skip
def test_a_refusal_exits_2_and_changes_nothing(saved_model, words):
    Path("mine.csv").write_bytes(EXAMS.read_bytes())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert not admit(*words, code=2).stdout
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_model_is_found_by_the_environment(saved_model):
    saved_model.rename("other.joblib")
    assert "admit train" in admit("predict", 45, 85, code=2).stderr
    admit("predict", 45, 85, env={"ADMIT_MODEL": "other.joblib"})


def test_the_demo_leaves_nothing():
    assert "exam1=45, exam2=85" in admit("demo").stdout
    assert not os.listdir()


def modules_loaded(*words):
    log = admit(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


@pytest.mark.parametrize("words", [["predict", "45", "85"], ["need", "exam1=60"], ["--help"]])
def test_light_commands_load_no_heavy_library(saved_model, words):
    loaded = modules_loaded(*words)
    assert "numpy" in loaded
    assert loaded.isdisjoint({"pandas", "scipy", "joblib", "matplotlib", "plotext"})


@pytest.mark.parametrize("words", [["train", EXAMS, "--format", "json"], ["predict", EXAMS]])
def test_a_pipeline_loads_nothing_that_it_leaves_unused(saved_model, words):
    loaded = modules_loaded(*words)
    assert "pandas" in loaded
    assert loaded.isdisjoint({"rich", "asyncio", "scipy"})


def test_a_terminal_gets_notices_and_errors_whole():
    assert "The outcome is admitted" in on_a_terminal("train", EXAMS)
    assert re.search(r"Error: (\x1b\[0m)?\S.*absent.csv.*\n$", on_a_terminal("train", "absent.csv"))


def test_completion_offers_the_commands():
    words = {"_ADMIT_COMPLETE": "complete_bash", "COMP_WORDS": "admit ", "COMP_CWORD": "1"}
    assert admit(env=words).stdout.split() == list(COMMANDS)


def test_a_slow_pipe_is_answered_row_by_row(saved_model):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([ADMIT, "predict"], **pipes) as process:
        process.stdin.write(b"Intake 2026\nexam1,exam2\n45,85\n")
        assert process.stdout.readline() == b"exam1,exam2,probability,predicted\n"
        assert process.stdout.readline().startswith(b"45,85,0.")
        process.stdin.write(b"50,50\n60,")
        assert process.stdout.readline().startswith(b"50,50,0.")
        process.stdin.write(b"60")
        process.stdin.close()
        assert process.stdout.read().startswith(b"60,60,0.")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_table_of_the_first_rows(saved_model):
    import pty

    screen, terminal = pty.openpty()
    env = {**os.environ, "NO_COLOR": "1"}
    words = [ADMIT, "predict", DATA / "new_applicants.csv"]
    shown = b""
    with subprocess.Popen(words, stdout=terminal, stderr=terminal, env=env), suppress(OSError):
        os.close(terminal)  # So that reading ends when the command does.
        while more := os.read(screen, 1 << 16):
            shown += more
    assert b"--output" in shown
    assert b"020" in shown and b"021" not in shown and b"\x1b[33m" not in shown
