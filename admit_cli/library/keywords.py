"""The keywords that several verbs share, for type checkers and editors."""

from collections.abc import Sequence
from typing import Literal, TypedDict

Texts = str | float | Sequence[str | float]


class ReadingKeywords(TypedDict, total=False):
    names: Texts
    na: Texts
    sep: str
    decimal: Literal[".", ","]
    encoding: str
    sheet: str | int
    where: Texts
    extrapolate: bool


class LabelKeywords(ReadingKeywords, total=False):
    target: str
    positive: Texts
    negative: Texts
    out_of: Texts
    blank_outcome: Literal["negative", "skip"]
    weight: str


class TrainingKeywords(LabelKeywords, total=False):
    features: Texts
    ignore: Texts
    categorical: Texts
    missing: Literal["drop", "fill"]
    year: str
    shape: Literal["auto", "line", "smooth"]
    keep_outliers: bool
    degree: int
    l2: float | Literal["auto"]
    solver: Literal["bfgs", "gd", "newton"]
    learning_rate: float | Sequence[float]
    iterations: int
    no_scale: bool


class PredictionKeywords(ReadingKeywords, total=False):
    threshold: float
    explain: bool
    interval: bool
    prefix: str
