"""An applicant's values, from the words on the command line and back."""

import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from admit_cli.cli.saved import DEFAULT_PATH
from admit_cli.model.applicant import read_values
from admit_cli.model.schema import NumberColumn, Schema
from admit_cli.model.spelling import find_name, fold
from admit_cli.model.values import GAP_WORDS, Notation, looks_numeric
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import command, listing
from admit_cli.views.terminal.console import notify
from admit_cli.views.text import inert


def named(schema: Schema, words: Sequence[str], each: str | None = None) -> dict[str, Any]:
    """Read `name=value` words by name; bare values take the remaining columns in order.

    A category that is named more than once gets a list.
    """
    texts, bare = defaultdict[str, list[str]](list), []
    for word in words:
        if word.startswith("--"):
            raise Refusal(f"No such option: {word}. See --help.")
        name, text = _split(word, schema)
        if name is None:
            bare.append(word)
        elif name in texts and name not in schema.categories:
            raise Refusal(f"{name} is given twice.")
        else:
            texts[name].append(text)
    open_names = [n for n in schema.columns if n not in texts and fold(n) != fold(each or "")]
    if len(bare) > len(open_names):
        raise Refusal(
            f"Too many values: the model takes {len(schema.columns)}, as in: {example(schema)}"
        )
    given = {name: some if some[1:] else some[0] for name, some in texts.items()}
    return given | dict(zip(open_names, bare, strict=False))


def _split(word: str, schema: Schema) -> tuple[str | None, str]:
    """A name may itself hold an equals sign, and so may a level."""
    for place, character in enumerate(word):
        if character == "=" and (name := find_name(word[:place], schema.file_columns)):
            return name, word[place + 1 :]
    name, equals, text = word.partition("=")
    return (name, text) if equals and not _is_level(word, schema) else (None, word)


def unpacked(schema: Schema, word: str) -> list[str]:
    """`45,85` as two values, if that is how many the model takes."""
    values = word.split(",")
    return values if len(values) == len(schema.columns) else [word]


def is_value(schema: Schema, word: str) -> bool:
    """Whether an argument is an applicant's value, and not a FILE."""
    if looks_numeric(word) or word.startswith("--") or fold(word) in GAP_WORDS:
        return True
    return not os.path.isfile(word) and word != "-" and ("=" in word or _is_level(word, schema))


def _is_level(word: str, schema: Schema) -> bool:
    return any(column.find(word) is not None for column in schema.categories.values())


def example(schema: Schema, path: Path | None = None) -> str:
    """A `predict` command ready to paste."""
    is_default = path in (None, Path(os.environ.get("ADMIT_MODEL") or DEFAULT_PATH))
    words = schema.pairs(schema.typical_values())
    return command(["admit", "predict", *([] if is_default else ["--model", path]), *words])


def prompted(schema: Schema, notation: Notation, each: str | None) -> dict[str, str]:
    """Ask for each value, until it is one that the model can take."""
    given = {}
    for name, column in schema.columns.items():
        if isinstance(column, NumberColumn):
            hint = column.seen_range + ("; blank if none" if column.has_gaps else "")
        else:
            sizes = dict(zip(column.levels, column.applicants, strict=False))
            commonest = sorted(column.levels, key=lambda level: -sizes.get(level, 0))
            hint = listing(commonest, joiner="or", most=6)
        while name not in given and fold(name) != fold(each or ""):
            print(inert(f"{name} ({hint}): "), end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):
                raise Refusal(f"No value for {name}.")
            try:
                read_values(schema, {name: line.strip()}, notation)
                given[name] = line.strip()
            except Refusal as refusal:
                notify([refusal.notice])
    return given
