"""The report: one HTML page with everything inside it."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from matplotlib.figure import Figure

from admit_cli.support.notices import with_flags
from admit_cli.support.phrases import chance, counted, exact_percent, listing
from admit_cli.tasks.boundary import Boundary
from admit_cli.tasks.report import SMALLEST_GROUP, Report
from admit_cli.views.figures import boundary as boundary_picture
from admit_cli.views.figures import evaluation as quality_picture
from admit_cli.views.figures.boundary import caption_of
from admit_cli.views.figures.primer import loss_figure, sigmoid_figure
from admit_cli.views.figures.style import rendered
from admit_cli.views.pages import page
from admit_cli.views.terminal import evaluation as measured
from admit_cli.views.terminal import model as summary
from admit_cli.views.text import Grid, share


def _data_url(draw: Callable[..., Figure], *arguments: object) -> str:
    return (
        "data:image/svg+xml;base64,"
        + b64encode(rendered(partial(draw, *arguments), "svg")).decode()
    )


def _opening(report: Report) -> list[str]:
    model = report.model
    trained, held_out, baseline = model.summary, model.summary.held_out, model.summary.baseline
    columns = listing(list(model.schema.columns))
    sentences = [
        f"This model estimates an applicant's chance of admission from {columns}.",
        summary.headline(model),
    ]
    if held_out is None:
        sentences.append(
            "Its fit did not converge, so it should not be relied on. "
            f"{with_flags(trained.failure or '')}"
        )
    elif held_out.accuracy is not None:
        sentences.append(
            f"On applicants that it has not seen, it gets {share(held_out.accuracy)} of decisions "
            f"right; always guessing the commoner decision gets {share(baseline.accuracy)}."
        )
    else:
        sentences.append(
            "On applicants that it has not seen, it misses the recorded chance by "
            f"{share(held_out.mean_absolute_error)} on average; always guessing the mean "
            f"misses by {share(baseline.mean_absolute_error)}."
        )
    return [*sentences, "It describes past decisions. It does not measure merit."]


def _effects_grid(report: Report) -> Grid:
    rows = [
        [e.column, f"{e.start} → {e.end}", f"{chance(e.before)} → {chance(e.after)}"]
        for e in report.effects
    ]
    note = "From the least favoured value to the most favoured, for an otherwise typical applicant."
    return Grid("", ["Column", "Value", "Chance"], rows, note)


def _boundary_notes(found: Boundary) -> list[str]:
    return [
        *filter(None, [caption_of(found)]),
        *(found.applicants.notices if found.applicants else ()),
    ]


def _odds_grid(report: Report) -> Grid | None:
    """The coefficients themselves are in the equation, and a curve has no odds ratios."""
    grid = summary.coefficient_grid(report.model)
    header, _, *rows = ([row[0], *row[3:]] for row in [grid.header, *grid.rows])
    return grid._replace(header=header, rows=rows) if report.model.transform.degree == 1 else None


def as_html(report: Report) -> str:
    model, evaluation, boundary = report.model, report.evaluation, report.boundary
    quality = {"Calibration": _data_url(quality_picture.figure, replace(evaluation, ranking=None))}
    if evaluation.ranking:
        quality["ROC curve"] = _data_url(quality_picture.roc_figure, evaluation, evaluation.ranking)
    used = {*model.schema.columns, model.schema.outcome.column, model.schema.weight}
    return page(
        "report.html",
        opening=_opening(report),
        trained_on=model.summary.file,
        file=PurePath(evaluation.file).name,
        used=", ".join(model.schema.columns),
        unused=", ".join(name for name in model.schema.file_columns if name not in used),
        decisions=[with_flags(notice) for notice in model.summary.notices],
        equation=summary.equation(model),
        scaling=summary.scaling_sentence(model),
        effects=_effects_grid(report),
        odds=_odds_grid(report),
        performance=summary.performance_grid(model),
        fit=summary.fit_sentence(model),
        applicants=counted(evaluation.overall.applicants, "applicant"),
        threshold=exact_percent(evaluation.threshold),
        is_training_data=evaluation.is_training_data,
        # Only the count: the causes quote cells, which could be names.
        left_out=evaluation.left_out and counted(evaluation.left_out, "row"),
        measures=measured.measures_grid(evaluation),
        confusion=measured.confusion_grid(evaluation),
        calibration=measured.calibration_grid(evaluation),
        groups=measured.groups_grid(evaluation),
        hidden_groups=report.hidden_groups and counted(report.hidden_groups, "group"),
        smallest_group=SMALLEST_GROUP,
        quality=quality,
        boundary=boundary and _data_url(partial(boundary_picture.figure, for_page=True), boundary),
        boundary_notes=_boundary_notes(boundary) if boundary else [],
        sigmoid=_data_url(sigmoid_figure),
        loss=_data_url(loss_figure),
    )
