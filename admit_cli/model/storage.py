"""The model file: a dict of plain values, written by joblib. See docs/model-format.md."""

import io
import pickle
import re
import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

lazy import joblib

from admit_cli.model.migrations import MIGRATIONS
from admit_cli.model.plain import as_plain, restored
from admit_cli.model.trained import Model
from admit_cli.support import limits
from admit_cli.support.atomic import replacing
from admit_cli.support.notices import Refusal, either, option
from admit_cli.support.phrases import command

FORMAT = "admit-model"
VERSION = 2

_SEAL = re.compile(rb"admit-crc32:([0-9a-f]{8})")
_EDGE = 64  # The format's name lies this near the start, and the checksum this near the end.


def save(model: Model, path: Path) -> None:
    content = sealed({"format": FORMAT, "version": VERSION, **as_plain(model)})
    if len(content) > limits.MODEL_BYTES:
        raise Refusal(
            f"The model is past the limit on a file's size. Use fewer {option('features')}."
        )
    with replacing(path) as file:
        file.write(content)


def sealed(document: dict[str, Any]) -> bytes:
    """The document as joblib writes it, ending in a checksum of every other byte."""
    buffer = io.BytesIO()
    joblib.dump({**document, "checksum": "admit-crc32:00000000"}, buffer, protocol=4)
    before, _, after = buffer.getvalue().rpartition(b"00000000")
    return before + _checksum(before, after) + after


def _checksum(before: bytes, after: bytes) -> bytes:
    return b"%08x" % zlib.crc32(after, zlib.crc32(before))


def _starts_a_model(start: bytes) -> bool:
    return start.startswith(pickle.PROTO) and FORMAT.encode() in start[:_EDGE]


def check_replaceable(path: Path) -> None:
    """Only a model of ours may be replaced, or what can be told to be the wreck of one."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(_EDGE)
            file.seek(max(0, path.stat().st_size - _EDGE))
            tail = file.read()
        if _starts_a_model(head) or _SEAL.search(tail):
            return
        is_stump = len(head) < _EDGE and head[:1] in pickle.PROTO and head[-1:] != pickle.STOP
        if path.suffix.lower() == ".joblib" and is_stump:
            return
    raise Refusal(f"{path} is not an admit model, so it will not be replaced.")


class _PlainUnpickler(pickle.Unpickler):
    """A pickle can only run code by naming it."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"names {module}.{name}")


def load(path: Path) -> Model:
    if not path.exists():
        raise Refusal(f"There is no model at {path}.")
    content = b""
    if path.is_file():
        if path.stat().st_size > limits.MODEL_BYTES:
            size = limits.MODEL_BYTES // limits.MEGABYTE
            raise Refusal(f"{path} is past the limit of {size} MB for a model.")
        content = path.read_bytes()
    seal = _SEAL.search(content, max(0, len(content) - _EDGE))
    if not seal and FORMAT.encode() not in content[:_EDGE]:
        raise Refusal(f"{path} is not an admit model.")
    if not seal or seal[1] != _checksum(content[: seal.start(1)], content[seal.end(1) :]):
        raise Refusal(f"{path} is damaged or was edited: its checksum does not match.")
    try:
        document = _PlainUnpickler(io.BytesIO(content)).load()
        if (version := document["version"]) > VERSION:
            raise Refusal(
                f"{path} was saved by a newer admit (format version {version}; "
                f"this one reads up to {VERSION}). Upgrade admit."
            )
        for earlier in range(version, VERSION):
            document = MIGRATIONS[earlier](document)
        return _whole_model(document)
    except Refusal:
        raise
    except Exception as error:  # A forged pickle can fail in any way.
        raise Refusal(
            f"{path} is damaged, or from a newer admit: it holds no whole model."
        ) from error


def _whole_model(document: dict[str, Any]) -> Model:
    stored = (part for part in fields(Model) if part.init and part.name in document)
    model = Model(**{part.name: restored(part.type, document[part.name]) for part in stored})
    typical = model.schema.typical_values()
    rows = model.encode(typical)  # Each of these fails unless the parts fit together.
    model.margins(typical, rows), model.pushes(rows), model.schema.spell(typical)
    model.transform.names(model.schema)
    if model.theta.shape != (model.transform.width,) or model.summary.applicants <= 0:
        raise ValueError("no training gives these values")
    return model


def refuse_a_model(file: str, start: bytes) -> None:
    """Where a table was expected."""
    if _starts_a_model(start):
        load = either(f"admit.load({file!r})", command(["--model", file]))
        raise Refusal(f"{file} is a model, not a table. Use it with {load}.")
