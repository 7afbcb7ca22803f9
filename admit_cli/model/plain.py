"""Records as built-in values and back, guided by their annotations."""

import math
from contextlib import suppress
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from admit_cli.support.arrays import Floats


def as_plain(value: Any) -> Any:
    if is_dataclass(value):
        named = {f.name: as_plain(getattr(value, f.name)) for f in fields(value) if f.init}
        return {"kind": type(value).__name__, **named}
    if hasattr(value, "_asdict"):
        return {key: as_plain(item) for key, item in value._asdict().items()}
    if isinstance(value, tuple | list):
        return [as_plain(item) for item in value]
    if isinstance(value, np.ndarray) and value.ndim > 1:
        # Bytes, because joblib's pickler spends a Python call on each float of a list.
        return {"shape": list(value.shape), "bytes": value.astype("<f8").tobytes()}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def restored(kind: Any, value: Any) -> Any:
    """The plain value as that type, or an exception, so that nothing of another shape gets in.

    A field that is absent takes its default, so adding one needs no migration.
    """
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind is not float and type(value) is kind:
        return value
    origin, inner = get_origin(kind), get_args(kind)
    if kind == Floats:
        if isinstance(value, dict):
            return np.frombuffer(value["bytes"], "<f8").reshape(value["shape"])
        return np.array(restored(tuple[float, ...], value))
    if origin is tuple and isinstance(value, list):
        return tuple(restored(inner[0], item) for item in value)
    if origin is Literal and value in inner:
        return value
    if origin in (Union, UnionType):
        for choice in inner:
            with suppress(TypeError):
                return restored(choice, value)
    is_named = hasattr(kind, "__dataclass_fields__") and value["kind"] == kind.__name__
    if is_named or hasattr(kind, "_fields"):
        known = kind.__annotations__
        return kind(
            **{k: restored(known[k], item) for k, item in dict(value).items() if k != "kind"}
        )
    raise TypeError(f"not a {kind}")
