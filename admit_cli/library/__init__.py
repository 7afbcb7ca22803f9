"""The public names. Each turns keywords into records, and calls one task."""

from admit_cli.library.course import cost, gradient, sigmoid
from admit_cli.library.verbs import (
    backtest,
    boundary,
    evaluate,
    forecast,
    load,
    need,
    predict,
    save,
    train,
)
from admit_cli.support.notices import Refusal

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
