"""Write a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from admit_cli.support.notices import Refusal, option


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once the block ends without an error."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:  # Renaming would replace the device or pipe itself.
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".admit-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_destination(path: Path | None, keyword: str, *in_use: object) -> None:
    """Refuse, before any long work, a place that cannot or must not be written."""
    if path is None:
        return
    change = f" Change {option(keyword)}."
    if path.is_dir():
        raise Refusal(f"{path} is a folder.{change}")
    if not path.resolve().parent.is_dir():
        raise Refusal(f"The folder {path.parent} does not exist.{change}")
    for other in (Path(item) for item in in_use if isinstance(item, str | Path)):
        both_exist = path.exists() and other.exists()
        if path.samefile(other) if both_exist else path.resolve() == other.resolve():
            raise Refusal(f"Writing {path} would overwrite a file in use.{change}")
