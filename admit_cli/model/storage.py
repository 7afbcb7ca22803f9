"""The model file: a dict of plain values, written by joblib. See docs/model-format.md."""

import io
import math
import pickle
import re
import zlib
from pathlib import Path
from types import NoneType
from typing import Any, NoReturn, get_args, get_origin

import numpy as np

from admit_cli import limits
from admit_cli.atomic import replacing
from admit_cli.errors import Refusal
from admit_cli.model.labels import Outcome
from admit_cli.model.trained import Model, Origin, Summary
from admit_cli.model.transform import CategoryColumn, NumberColumn, Term, Transform

DEFAULT_PATH = Path("admit.joblib")
FORMAT = "admit-model"
VERSION = 1

_SEAL = re.compile(rb"admit-crc32:([0-9a-f]{8})")
_EDGE = 64  # The format's name lies this near the start, and the checksum this near the end.
_COLUMN_KINDS = {"number": NumberColumn, "category": CategoryColumn}


def save(model: Model, path: Path) -> None:
    content = sealed({"format": FORMAT, "version": VERSION, **_to_plain(model)})
    if len(content) > limits.MODEL_BYTES:
        raise Refusal("The model is past the limit on a model file's size. Use fewer --features.")
    with replacing(path) as file:
        file.write(content)


def sealed(document: dict[str, Any]) -> bytes:
    """The document as joblib writes it, ending in a checksum of every other byte."""
    import joblib

    buffer = io.BytesIO()
    joblib.dump({**document, "checksum": "admit-crc32:00000000"}, buffer, protocol=4)
    before, _, after = buffer.getvalue().rpartition(b"00000000")
    return before + _checksum(before, after) + after


def _checksum(before: bytes, after: bytes) -> bytes:
    return b"%08x" % zlib.crc32(after, zlib.crc32(before))


def check_replaceable(path: Path) -> None:
    """Only a model may be replaced: one of ours, or the wreck of one named *.joblib."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(_EDGE)
            file.seek(max(0, path.stat().st_size - _EDGE))
            tail = file.read()
        is_pickle = head.startswith(pickle.PROTO)
        if is_pickle and FORMAT.encode() in head:
            return
        is_foreign = is_pickle and tail.endswith(pickle.STOP) and not _SEAL.search(tail)
        if path.suffix.lower() == ".joblib" and not is_foreign:
            return
    raise Refusal(f"{path} is not an admit model, so it will not be replaced. Change --model.")


class _PlainUnpickler(pickle.Unpickler):
    """A pickle can only run code by naming it."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"names {module}.{name}")


def load(path: Path) -> Model:
    if not path.exists():
        raise Refusal(
            f"There is no model at {path}. Train one with: admit train FILE "
            "(or name another with --model)."
        )
    mend = "Train again with: admit train FILE"
    content = b""
    if path.is_file():
        if path.stat().st_size > limits.MODEL_BYTES:
            size = limits.MODEL_BYTES // limits.MEGABYTE
            raise Refusal(f"{path} is past the limit of {size} MB for a model. Check --model.")
        content = path.read_bytes()
    seal = _SEAL.search(content, max(0, len(content) - _EDGE))
    if not seal and FORMAT.encode() not in content[:_EDGE]:
        raise Refusal(f"{path} is not an admit model. Check --model. {mend}")
    if not seal or seal[1] != _checksum(content[: seal.start(1)], content[seal.end(1) :]):
        raise Refusal(f"{path} is damaged or was edited: its checksum does not match. {mend}")
    try:
        document = _PlainUnpickler(io.BytesIO(content)).load()
        if document["version"] > VERSION:
            raise Refusal(
                f"{path} was saved by a newer admit (format version {document['version']}; "
                f"this one reads up to {VERSION}). Upgrade admit, or train again."
            )
        return _from_plain(document)
    except Refusal:
        raise
    except Exception as error:  # A forged pickle can fail in any way.
        raise Refusal(f"{path} is damaged: it does not hold a whole model. {mend}") from error


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {key: _plain(item) for key, item in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _to_plain(model: Model) -> dict[str, Any]:
    kinds = {kind: name for name, kind in _COLUMN_KINDS.items()}
    columns = model.transform.columns.values()
    return {
        "columns": [{"kind": kinds[type(column)], **_plain(column)} for column in columns],
        "terms": _plain(model.transform.terms),
        "theta": _plain(model.theta),
        # Bytes, because joblib's pickler spends a Python call on each float of a list.
        "covariance": None
        if model.covariance is None
        else model.covariance.astype("<f8").tobytes(),
        "term_means": _plain(model.term_means),
        "outcome": _plain(model.outcome),
        "origin": _plain(model.origin),
        "summary": _plain(model.summary),
    }


def _restored(kind: Any, value: Any) -> Any:
    """The plain value as the annotated type, so that nothing of another shape gets further."""
    options = get_args(kind)
    if get_origin(kind) is tuple and isinstance(value, list):
        return tuple(_restored(options[0], item) for item in value)
    if NoneType in options:
        return None if value is None else _restored(options[0], value)
    if hasattr(kind, "_fields"):
        return kind(
            **{key: _restored(kind.__annotations__[key], value[key]) for key in kind._fields}
        )
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind is not float and type(value) is kind:
        return value
    raise TypeError(f"not a {kind}")


def _from_plain(document: dict[str, Any]) -> Model:
    columns = [_restored(_COLUMN_KINDS[fields["kind"]], fields) for fields in document["columns"]]
    transform = Transform(columns, _restored(tuple[Term, ...], document["terms"]))
    width, covariance = transform.width, document["covariance"]
    theta, term_means = (
        np.reshape(_restored(tuple[float, ...], document[key]), width)
        for key in ("theta", "term_means")
    )
    model = Model(
        transform,
        theta,
        None if covariance is None else np.frombuffer(covariance, "<f8").reshape(width, width),
        term_means,
        _restored(Outcome, document["outcome"]),
        _restored(Origin, document["origin"]),
        _restored(Summary, document["summary"]),
    )
    summary = model.summary
    is_known = summary.solver in ("bfgs", "gd", "newton") and summary.method in (
        "mle",
        "firth",
        "l2",
    )
    if not (
        is_known and summary.applicants > 0 and all(c.scale > 0 for c in transform.numbers.values())
    ):
        raise ValueError("no training gives these values")
    return model
