"""From the keywords that a caller gave to frozen records of options."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from admit_cli.support.notices import Refusal, either, option
from admit_cli.support.phrases import listing


class Keywords:
    """Hands each record its own keywords, as the types that it declares."""

    def __init__(self, given: Mapping[str, object]) -> None:
        self._given = {key: value for key, value in given.items() if value is not None}

    def take[Options](self, record: type[Options], *fixed: object) -> Options:
        kinds = list(record.__annotations__.items())[len(fixed) :]
        chosen = {k: checked(k, self._given.pop(k), kind) for k, kind in kinds if k in self._given}
        return record(*fixed, **chosen)

    def take_last[Options](self, record: type[Options], *fixed: object) -> Options:
        options = self.take(record, *fixed)
        for keyword in self._given:
            raise Refusal(f"There is no option {option(keyword)} here.")
        return options


def checked(keyword: str, value: Any, kind: Any) -> Any:
    """The value as that type. A lone item stands for a list of one, and a number for its text."""
    origin, inner = get_origin(kind), [part for part in get_args(kind) if part is not NoneType]
    if origin in (Union, UnionType):
        for part in inner[1:]:
            with suppress(Refusal):
                return checked(keyword, value, part)
        return checked(keyword, value, inner[0])
    if origin is tuple:
        is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
        return tuple(checked(keyword, item, inner[0]) for item in (value if is_list else [value]))
    if origin is Literal:
        if isinstance(value, str) and value in inner:
            return value
        raise Refusal(f"{option(keyword)} takes {listing(inner, joiner='or')}, not {value!r}.")
    accepted: Any = {str: str | Real, float: Real, int: Integral, bool: Integral}[kind]
    if not isinstance(value, accepted):
        wanted = {str: "text", float: "a number", int: "a whole number", bool: "True or False"}
        raise Refusal(f"{option(keyword)} takes {wanted[kind]}, not {value!r}.")
    return kind(value)


def require_chance(keyword: str, value: float) -> None:
    if not 0 < checked(keyword, value, float) < 1:
        raise Refusal(
            f"{option(keyword)} takes a chance between 0 and 1, such as "
            f"{either('0.8', '0.8 or 80%')}, not {value:g}."
        )
