"""The record of a model's training."""

from typing import Literal, NamedTuple


class Scores(NamedTuple):
    """Two classes have an accuracy; outcomes that are chances have a mean absolute error."""

    log_loss: float
    accuracy: float | None
    mean_absolute_error: float | None


class Descent(NamedTuple):
    """One run of the textbook loop."""

    rate: float
    trace: tuple[float, ...]  # Mean costs.
    verdict: Literal["converged", "still falling", "diverging"]

    @property
    def cost(self) -> float | None:
        """Where a diverging run ends is chaotic, so it has no cost worth showing."""
        return None if self.verdict == "diverging" else self.trace[-1]


Solver = Literal["bfgs", "gd", "newton"]


class Summary(NamedTuple):
    file: str
    rows: int
    applicants: float  # The rows, or the sum of their weights.
    admitted: float
    solver: Solver
    method: Literal["mle", "firth", "l2", "learnt"]
    l2: float
    failure: str | None  # Why the fit did not converge.
    iterations: int
    cost: float
    trace: tuple[float, ...]
    fitted: Scores
    baseline: Scores
    held_out: Scores | None
    held_out_method: Literal["exact", "one-step", "last-year"]
    interval_method: Literal["wald", "jackknife"]
    nearly_separated: bool  # Then some applicants' intervals are withheld.
    notices: tuple[str, ...]
    optimum: float | None = None  # The lowest mean cost there is, where a solver reached it.
    descents: tuple[Descent, ...] = ()
    shape: Literal["line", "smooth"] = "line"
    pooled: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # The names of those trained on, which no output may replace.
    is_filtered: bool = False  # Only some of their rows were chosen.
    held_out_baseline: Scores | None = None  # On the last year, where that is what is held out.
    held_out_years: tuple[int, ...] = ()
    half_life: float | None = None  # The years in which a row's weight halves.
