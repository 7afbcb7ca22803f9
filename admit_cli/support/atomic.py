"""Write a file whole or not at all."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from admit_cli.support.notices import Refusal, option


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once the block ends without an error."""
    if is_stream(path):
        with path.open("ab") as device:  # Renaming would replace the device, pipe or log itself.
            yield device
        return
    target = Path(os.path.realpath(path))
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


def is_stream(path: Path) -> bool:
    """A device, a pipe, or a name for something that is open already, such as /dev/stdout."""
    is_descriptor = re.match(r"/dev/(std(out|err)$|fd/)|/proc/\w+/fd/", os.path.abspath(path))
    return bool(is_descriptor) or (path.exists() and not path.is_file())


def check_destination(path: Path | None, keyword: str, *in_use: object) -> None:
    """Refuse, before any long work, a place that cannot or must not be written."""
    if path is None:
        return
    change, target = f" Change {option(keyword)}.", Path(os.path.realpath(path))
    if path.is_dir():
        raise Refusal(f"{path} is a folder.{change}")
    if target.is_symlink():
        raise Refusal(f"{path} is a loop of links.{change}")
    if not (is_stream(path) or target.parent.is_dir()):
        raise Refusal(f"The folder {path.parent} does not exist.{change}")
    others = chain.from_iterable(i if isinstance(i, list | tuple) else [i] for i in in_use)
    for other in (item for item in others if isinstance(item, str | os.PathLike)):
        is_same = os.path.realpath(other) == str(target) and not path.exists()
        with suppress(OSError):
            status = os.stat(0 if other == "-" else other)
            is_same = path.is_file() and os.path.samestat(path.stat(), status)
        if is_same:
            raise Refusal(f"Writing {path} would overwrite a file in use.{change}")
