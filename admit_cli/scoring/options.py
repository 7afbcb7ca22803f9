"""What the user wants from a prediction. Importing this loads no pandas."""

from dataclasses import dataclass

from admit_cli.model.schema import Schema
from admit_cli.support.keywords import require_chance


@dataclass(frozen=True)
class Asked:
    threshold: float = 0.5
    explain: bool = False
    interval: bool = False
    prefix: str = ""
    each: str | None = None

    def __post_init__(self) -> None:
        require_chance("threshold", self.threshold)

    @property
    def chance_names(self) -> list[str]:
        """The columns that scoring appends."""
        names = ["probability", "predicted", *(["low", "high"] if self.interval else [])]
        return [self.prefix + name for name in names]

    def push_names(self, schema: Schema) -> dict[str, str]:
        """By column, those that `explain` appends."""
        return {name: f"{self.prefix}push_{name}" for name in schema.readable if self.explain}
