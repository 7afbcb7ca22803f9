"""What admit tells its user, with the option that mends it spelt for Python or for a shell.

Messages are built as ordinary strings, in which `option` leaves both spellings between
noncharacters, the code points that Unicode keeps for such use. A `Notice` chooses between them.
"""

import re
from typing import Literal, Self

from admit_cli.support.phrases import command

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d*[1-9])?")
_SPELLINGS = re.compile("\ufdd0([^\ufdd0]*?)\ufdd1(.*?)\ufdd2", re.DOTALL)


def either(python: str, shell: str) -> str:
    return f"\ufdd0{python}\ufdd1{shell}\ufdd2"


def option(keyword: str, value: str | list[str] | Literal[True] | None = None) -> str:
    """A keyword of the library, which is also a flag: `na=[999]`, or `--na 999`."""
    flag = "--" + keyword.replace("_", "-")
    if value is None or value is True:
        return either(f"{keyword}={value or ''}", flag)
    values = [value] if isinstance(value, str) else value
    literals = ", ".join(text if _NUMBER.fullmatch(text) else repr(text) for text in values)
    return either(
        f"{keyword}={literals}" if isinstance(value, str) else f"{keyword}=[{literals}]",
        command(word for text in values for word in (flag, text)),
    )


class Notice(str):
    """A finished message. As a string it speaks Python."""

    message: str  # With both spellings.

    def __new__(cls, message: str) -> Self:
        message = getattr(message, "message", message)
        notice = super().__new__(cls, _SPELLINGS.sub(r"\1", message))
        notice.message = message
        return notice

    @property
    def options(self) -> list[str]:
        """The keywords that it offers."""
        return [python for python, _ in _SPELLINGS.findall(self.message)]


def with_flags(message: str) -> str:
    """As the command line says it."""
    return _SPELLINGS.sub(r"\2", Notice(message).message)


class Refusal(Exception):
    """The job cannot be done as asked. The message names the cause and what mends it."""

    def __init__(self, message: str) -> None:
        self.notice = Notice(message)
        super().__init__(self.notice)


class Unusable(Refusal):
    """One value that cannot be read. In a table to score, only its row is lost."""
