"""A table, and what the user has said about it. Importing this loads no pandas."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

lazy import pandas as pd

from admit_cli.model.values import Notation
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing

type OneTable = pd.DataFrame | str | os.PathLike[str]
type Data = OneTable | Sequence[OneTable]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " "}


@dataclass(frozen=True, eq=False)
class Input:
    data: Data  # "-" is standard input.
    names: tuple[str, ...] = ()
    na: tuple[str, ...] = ()
    sep: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    where: tuple[str, ...] = ()
    extrapolate: bool = False

    @property
    def parts(self) -> list[Input]:
        tables = self.data if isinstance(self.data, list | tuple) else [self.data]
        return [replace(self, data=table) for table in tables]

    @property
    def files(self) -> list[str]:
        return [part.file for part in self.parts if part.file is not None]

    @property
    def file(self) -> str | None:
        return os.fspath(self.data) if isinstance(self.data, str | os.PathLike) else None

    @property
    def label(self) -> str:
        if isinstance(self.data, list | tuple):
            return listing([part.label for part in self.parts], most=3)
        return "standard input" if self.file == "-" else self.file or "the DataFrame"

    @property
    def separator(self) -> str | None:
        if self.sep is None:
            return None
        mark = _SEPARATOR_NAMES.get(self.sep.lower(), self.sep)
        if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n.':
            raise Refusal(f"{option('sep')} takes one punctuation mark, or tab, or space.")
        return mark

    @property
    def notation(self) -> Notation:
        """As far as the options settle it."""
        return Notation(self.decimal or ".", self.decimal is not None, self.na, self.extrapolate)
