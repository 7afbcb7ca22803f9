"""What the user wants from a prediction. Importing this loads no pandas."""

from dataclasses import dataclass

from admit_cli.support.keywords import require_chance


@dataclass(frozen=True)
class Asked:
    threshold: float = 0.5
    explain: bool = False
    interval: bool = False
    prefix: str = ""

    def __post_init__(self) -> None:
        require_chance("threshold", self.threshold)

    @property
    def added_names(self) -> list[str]:
        """The columns that scoring appends."""
        names = ["probability", "predicted", *(["low", "high"] if self.interval else [])]
        return [self.prefix + name for name in names]
