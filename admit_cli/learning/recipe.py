"""How the user wants the model fitted. Importing this loads no pandas."""

import math
from dataclasses import dataclass
from typing import Literal

from admit_cli.model.summary import Solver
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option


@dataclass(frozen=True)
class Recipe:
    shape: Literal["auto", "line", "smooth"] = "auto"
    solver: Solver = "bfgs"
    learning_rate: tuple[float, ...] = ()
    iterations: int | None = None
    no_scale: bool = False
    degree: int | None = None
    l2: float | Literal["auto"] | None = None
    keep_outliers: bool = False

    def __post_init__(self) -> None:
        if self.learning_rate and self.solver != "gd":
            raise Refusal(
                f"{option('learning_rate')} is for gradient descent. Add {option('solver', 'gd')}."
            )
        if not all(0 < rate < math.inf for rate in self.learning_rate):
            raise Refusal(f"{option('learning_rate')} must be a number above 0.")
        if not 0 <= (self.strength or 0) <= limits.MAGNITUDE:
            raise Refusal(f"{option('l2')} takes auto or a number from 0 up.")
        for keyword, most in ("degree", limits.DEGREE), ("iterations", limits.ITERATIONS):
            if (value := getattr(self, keyword)) is not None and not 1 <= value <= most:
                raise Refusal(f"{option(keyword)} takes a number from 1 to {most:,}.")

        if self.shape == "smooth" and self._textbook_options:
            raise Refusal(
                f"{option(self._textbook_options[0])} is for the textbook line. Leave it out, or "
                f"leave out {option('shape', 'smooth')}."
            )

    @property
    def _textbook_options(self) -> list[str]:
        given = {"learning_rate": self.learning_rate or None, "no_scale": self.no_scale or None}
        given |= {keyword: getattr(self, keyword) for keyword in ("degree", "l2", "iterations")}
        return [keyword for keyword, value in given.items() if value is not None]

    @property
    def is_line(self) -> bool:
        return self.shape == "line" or bool(self._textbook_options)

    @property
    def power(self) -> int:
        return self.degree or 1

    @property
    def strength(self) -> float | None:
        """λ, or None to choose it by held-out log loss."""
        if self.l2 is None:
            return None if self.power > 1 else 0.0
        return None if isinstance(self.l2, str) else self.l2

    @property
    def is_textbook(self) -> bool:
        tuned = self.learning_rate or self.iterations is not None or self.no_scale
        return self.solver == "gd" and bool(tuned)
