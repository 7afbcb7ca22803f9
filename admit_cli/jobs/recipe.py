"""How the user wants the model fitted. Importing this loads no pandas."""

from typing import NamedTuple


class Recipe(NamedTuple):
    solver: str = "bfgs"
    learning_rates: tuple[float, ...] = ()
    iterations: int | None = None
    scale: bool = True
    degree: int = 1
    l2: float | None = 0.0  # None chooses it by held-out log loss.
    keep_outliers: bool = False

    @property
    def is_textbook(self) -> bool:
        tuned = self.learning_rates or self.iterations is not None or not self.scale
        return self.solver == "gd" and bool(tuned)

    @property
    def depends_on_scaling(self) -> bool:
        """A straight model's optimum is the same however its columns are centred and scaled."""
        return self.degree > 1 or self.is_textbook
