"""An admissions predictor: logistic regression on past applicants. See docs/library.md."""

# Lazy, so that the command can set up its process before NumPy loads.
lazy from admit_cli.library import (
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
