"""What every result has in common."""

from abc import ABC, abstractmethod
from typing import Any

from admit_cli.support.notices import Notice, with_flags
lazy from admit_cli.views.notebook import as_html, as_text


class Record(ABC):
    """A frozen result. Its views are the modules that bear its class's name."""

    notices: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "notices", tuple(map(Notice, dict.fromkeys(self.notices))))

    @abstractmethod
    def _document(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        """What the command prints under `--format json`."""
        return {**self._document(), "notices": [with_flags(text) for text in self.notices]}

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def whole(value: float) -> float:
    """For JSON: a count is an integer unless fractional weights make it otherwise."""
    return round(value) if abs(value - round(value)) < 1e-6 else value
