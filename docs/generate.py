"""Write commands.md from the commands' own help. Run it with `make docs`."""

import os
import subprocess
import sys
from pathlib import Path

from admit_cli.cli.app import COMMANDS

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Command reference

Generated from `--help` by `make docs`. [Output](output.md) has the JSON keys and exit codes.
"""


def help_of(*words):
    command = [sys.executable, "-m", "admit_cli", *words, "--help"]
    return subprocess.check_output(command, env={**os.environ, "COLUMNS": "80"}, text=True)


def reference():
    sections = [
        f"## {' '.join(['admit', *words])}\n\n```text\n{help_of(*words)}```\n"
        for words in [(), *([name] for name in COMMANDS)]
    ]
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
