"""A Parquet file as a source."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, BinaryIO

import pandas as pd

from admit_cli.sources.frame import CHUNK_ROWS, FrameSource
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.support.notices import Refusal


def pyarrow_parquet() -> Any:
    if sys.modules.get("pyarrow", sys) is None:  # The command hid it from pandas.
        del sys.modules["pyarrow"]
    try:
        return import_module("pyarrow.parquet")
    except ImportError as error:
        raise Refusal(
            'Parquet needs an extra. In a clone of admit, run: pip install ".[parquet]"'
        ) from error


def _as_frame(batch: Any) -> pd.DataFrame:
    return pd.DataFrame(batch.to_pandas(ignore_metadata=True, integer_object_nulls=True))


class ParquetSource(FrameSource):
    def __init__(self, file: BinaryIO, given: Input, expected: Expected) -> None:
        self.label, parquet = given.label, pyarrow_parquet()
        with self._reading():
            self._file = parquet.ParquetFile(file)
            empty = _as_frame(self._file.schema_arrow.empty_table())
        super().__init__(empty, list(empty.columns), given.label, given, expected)
        self.height = self._file.metadata.num_rows

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, NotImplementedError) as error:
            raise Refusal(f"{self.label} is not Parquet that can be read: {error}") from error

    def frames(self) -> Iterator[pd.DataFrame]:
        with self._reading():
            for batch in self._file.iter_batches(CHUNK_ROWS):
                yield _as_frame(batch)

    def line_name(self, line: int) -> str:
        return str(line - self.origin + 1)
