"""Write commands.md from the commands' own help. Run it with `make docs`."""

import os
import re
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


def block(text):
    return f"```text\n{text.rstrip()}\n```\n"


def reference():
    sections, shared = [OPENING, "## admit\n", block(help_of())], {}
    for name in COMMANDS:
        own, *rest = re.split(r"^(?!Arguments|Options)(\w.*):\n", help_of(name), flags=re.MULTILINE)
        groups = dict(zip(rest[::2], rest[1::2], strict=True))
        links = [f"[{title}](#{title.lower().replace(' ', '-')})" for title in groups]
        sections += [f"## admit {name}\n", block(own)]
        sections += [f"Also: {', '.join(links)}.\n"] if links else []
        shared |= groups
    sections.append("## Shared options\n")
    sections += [f"### {title}\n\n{block(options)}" for title, options in shared.items()]
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
