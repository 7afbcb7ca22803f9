"""An admissions predictor: logistic regression on past applicants. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from admit_cli.library import (
        Refusal,
        backtest,
        boundary,
        cost,
        evaluate,
        forecast,
        gradient,
        load,
        need,
        predict,
        save,
        sigmoid,
        train,
    )

__all__ = [
    "Refusal",
    "backtest",
    "boundary",
    "cost",
    "evaluate",
    "forecast",
    "gradient",
    "load",
    "need",
    "predict",
    "save",
    "sigmoid",
    "train",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that the command can set up its process before NumPy loads."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("admit_cli.library"), name)
