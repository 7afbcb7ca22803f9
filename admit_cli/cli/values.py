"""An applicant's values, from the words on the command line and back."""

import os
from collections.abc import Sequence
from pathlib import Path

from admit_cli.cli.saved import DEFAULT_PATH
from admit_cli.model.schema import Schema
from admit_cli.model.values import find_name, looks_numeric
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import command


def named(schema: Schema, words: Sequence[str], order: Sequence[str] = ()) -> dict[str, str]:
    """Read `name=value` words by name; bare values take the remaining columns in order."""
    texts, bare = {}, []
    for word in words:
        if word.startswith("--"):
            raise Refusal(f"No such option: {word}. See --help.")
        name, text = _split(word, schema)
        if name is None:
            bare.append(word)
        elif name in texts:
            raise Refusal(f"{name} is given twice.")
        else:
            texts[name] = text
    open_names = [name for name in order or schema.columns if name not in texts]
    if len(bare) > len(open_names):
        raise Refusal(
            f"Too many values: the model takes {len(schema.columns)}, as in: {example(schema)}"
        )
    return texts | dict(zip(open_names, bare, strict=False))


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
    """Whether a lone argument is an applicant's value, and not a FILE."""
    if looks_numeric(word) or word.startswith("--"):
        return True
    return not os.path.exists(word) and word != "-" and ("=" in word or _is_level(word, schema))


def _is_level(word: str, schema: Schema) -> bool:
    return any(column.find(word) is not None for column in schema.categories.values())


def example(schema: Schema, path: Path | None = None) -> str:
    """A `predict` command ready to paste."""
    is_default = path in (None, Path(os.environ.get("ADMIT_MODEL") or DEFAULT_PATH))
    words = [f"{name}={value}" for name, value in schema.spell(schema.typical_values()).items()]
    return command(["admit", "predict", *([] if is_default else ["--model", path]), *words])
