"""The verbs. Their tasks load when called, so that one applicant needs no pandas."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast, overload

import numpy as np
lazy import pandas as pd

from admit_cli.learning.recipe import Recipe
from admit_cli.library.keywords import (
    LabelKeywords,
    PredictionKeywords,
    ReadingKeywords,
    TrainingKeywords,
)
from admit_cli.model import storage
from admit_cli.model.applicant import Given
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.preparing.options import Choices, Labels
from admit_cli.scoring.options import Asked
from admit_cli.sources.options import Data, Input
from admit_cli.support.keywords import Keywords, checked
from admit_cli.support.notices import Refusal, option
from admit_cli.support.record import Record
from admit_cli.tasks.answer import Answer, answer
from admit_cli.tasks.shortlist import Shortlist, is_list, shortlist
from admit_cli.views.pictures import check_picture, draw
lazy from admit_cli.model.plane import choose_plane
lazy from admit_cli.tasks import backtest as backtest_task
lazy from admit_cli.tasks import boundary as boundary_task
lazy from admit_cli.tasks import evaluate as evaluate_task
lazy from admit_cli.tasks import forecast as forecast_task
lazy from admit_cli.tasks import need as need_task
lazy from admit_cli.tasks import train as train_task
lazy from admit_cli.tasks.backtest import Backtest
lazy from admit_cli.tasks.boundary import Boundary
lazy from admit_cli.tasks.evaluate import Evaluation
lazy from admit_cli.tasks.forecast import Forecast
lazy from admit_cli.tasks.need import Needs
lazy from admit_cli.tasks.predict import predictions

Place = str | os.PathLike[str]


def _quiet[**Parameters, Result](
    verb: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    """Overflows are checked for where they matter, so NumPy's warnings would only be noise."""
    return np.errstate(all="ignore")(verb)


@_quiet
def train(data: Data, *, plot: Place | None = None, **options: Unpack[TrainingKeywords]) -> Model:
    """Fit a model to past applicants. `plot` draws the cost by iteration."""
    keywords = Keywords(options)
    choices = keywords.take(Labels), keywords.take(Choices), keywords.take(Recipe)
    check_picture(plot, data)
    model = train_task.train(keywords.take_last(Input, data), *choices)
    draw(model, plot, "cost")
    return model


@overload
def predict(
    model: Model,
    data: Mapping[str, object],
    *,
    each: str,
    plot: Place | None = None,
    **options: Unpack[PredictionKeywords],
) -> Shortlist: ...
@overload
def predict(
    model: Model, data: Mapping[str, object], **options: Unpack[PredictionKeywords]
) -> Answer: ...
@overload
def predict(model: Model, data: Data, **options: Unpack[PredictionKeywords]) -> pd.DataFrame: ...
@_quiet
def predict(
    model: Model,
    data: Any,
    *,
    each: str | None = None,
    plot: Place | None = None,
    **options: Unpack[PredictionKeywords],
) -> Answer | Shortlist | pd.DataFrame:
    """One applicant's chance from a dict of values, or every row's from a table.

    With `each`, it is the applicant's chance at every level of that column, or at those listed.
    """
    keywords = Keywords({**options, "each": each})
    asked, given = keywords.take(Asked), keywords.take_last(Input, data)
    is_applicant = not _is_table(data)
    if is_applicant and is_list(_values(data), asked):
        check_picture(plot)
        return _drawn(shortlist(_checked(model), _values(data), asked, given.notation), plot)
    if plot is not None:
        raise Refusal(f"{option('plot')} draws a list. Add {option('each')} with a category.")
    if is_applicant:
        return answer(_checked(model), _values(data), asked, given.notation)
    with predictions(_checked(model), given, asked) as rows:
        return rows.frame()


@_quiet
def need(
    model: Model, values: Given = (), *, chance: float = 0.5, extrapolate: bool = False
) -> Needs:
    """The value that gives the chance: of the one column left out, or else of each in turn."""
    return need_task.need(
        _checked(model), _values(values), chance, Notation(extrapolate=extrapolate)
    )


@_quiet
def evaluate(
    model: Model,
    data: Data,
    *,
    threshold: float = 0.5,
    by: str | None = None,
    plot: Place | None = None,
    **options: Unpack[LabelKeywords],
) -> Evaluation:
    """Measure the model against applicants whose outcomes are known."""
    keywords = Keywords(options)
    labels, given = keywords.take(Labels), keywords.take_last(Input, data)
    check_picture(plot, data)
    evaluation = evaluate_task.evaluate(_checked(model), given, labels, threshold, by)
    return _drawn(evaluation, plot)


@_quiet
def forecast(
    model: Model,
    data: Data,
    *,
    by: str | None = None,
    seats: int | None = None,
    weight: str | None = None,
    **options: Unpack[ReadingKeywords],
) -> Forecast:
    """Estimate how many of these applicants will be admitted."""
    given = Keywords(options).take_last(Input, data)
    return forecast_task.forecast(
        _checked(model), given, by, seats and checked("seats", seats, int), weight
    )


@_quiet
def boundary(
    model: Model,
    data: Data | None = None,
    *,
    threshold: float = 0.5,
    x: str | None = None,
    y: str | None = None,
    at: Given = (),
    mark: Given = (),
    plot: Place | None = None,
    **options: Unpack[LabelKeywords],
) -> Boundary:
    """Where the chance equals the threshold, over two columns, with any applicants to draw."""
    keywords = Keywords(options)
    labels, given = keywords.take(Labels), keywords.take_last(Input, data)
    check_picture(plot, data)
    plane = choose_plane(_checked(model), x, y, _values(at), _values(mark), given.extrapolate)
    applicants = None if data is None else boundary_task.read_plotted(model, plane, given, labels)
    found = boundary_task.boundary(model, plane, threshold, applicants)
    return _drawn(found, plot)


@_quiet
def backtest(
    data: Data, *, plot: Place | None = None, **options: Unpack[TrainingKeywords]
) -> Backtest:
    """Forecast each year from the earlier ones alone, and see how often the interval held."""
    keywords = Keywords(options)
    choices = keywords.take(Labels), keywords.take(Choices), keywords.take(Recipe)
    check_picture(plot, data)
    found = backtest_task.backtest(keywords.take_last(Input, data), *choices)
    return _drawn(found, plot)


def save(model: Model, path: Place, *, save_unconverged: bool = False) -> None:
    """Write the model whole or not at all. It replaces another model, and no other file."""
    if _checked(model).summary.failure and not save_unconverged:
        raise Refusal(
            f"The fit did not converge. {option('save_unconverged', True)} would save it."
        )
    storage.check_replaceable(Path(path))
    storage.save(model, Path(path))


@_quiet
def load(path: Place) -> Model:
    """Open a model that any release saved. No code in the file can run."""
    return storage.load(Path(path))


def _checked(model: object) -> Model:
    if not isinstance(model, Model):
        raise Refusal(
            f"The first argument must be a model from train or load, not {type(model).__name__}."
        )
    return model


def _drawn[Shown: Record](record: Shown, plot: Place | None) -> Shown:
    notices = draw(record, plot)
    return replace(cast(Any, record), notices=(*record.notices, *notices)) if notices else record


def _is_table(data: object) -> bool:
    if isinstance(data, list | tuple):  # Several tables, or one applicant's values in order.
        return bool(data) and all(
            os.path.exists(item) if isinstance(item, str) else _is_table(item) for item in data
        )
    return isinstance(data, str | os.PathLike) or getattr(data, "ndim", 1) > 1


def _values(given: Any) -> Given:
    """A Series is a mapping in all but name."""
    return dict(given.items()) if hasattr(given, "items") else cast(Given, given)
