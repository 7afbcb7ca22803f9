"""The report: one HTML page with everything inside it."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from admit_cli.model.schema import SMALLEST_GROUP
from admit_cli.preparing.names import about_protected
from admit_cli.support.notices import with_flags
from admit_cli.support.phrases import counted, exact_percent, listing, percent
from admit_cli.tasks.report import Report
from admit_cli.views.figures import effects as effects_picture
from admit_cli.views.figures import evaluation as quality_picture
from admit_cli.views.figures.primer import loss_figure, sigmoid_figure
from admit_cli.views.figures.style import rendered
from admit_cli.views.pages import page
from admit_cli.views.terminal import evaluation as measured
from admit_cli.views.terminal import model as summary
from admit_cli.views.terminal.coefficients import coefficient_grid, equation, scaling_sentence
from admit_cli.views.text import share

MOST_TERMS = 60


def _data_url(draw: Callable[..., Figure], *arguments: object) -> str:
    picture, _ = rendered(partial(draw, *arguments), "svg")
    return "data:image/svg+xml;base64," + b64encode(picture).decode()


def _opening(report: Report) -> list[str]:
    """Never by accuracy, which guessing matches where few are admitted."""
    model, found = report.model, report.evaluation
    overall, (yes, no, event, _) = found.overall, model.words
    sentences = [measured.verdict(found), *filter(None, [found.overlap.caution])]
    if found.ranking:
        sentences.append(
            f"Given one applicant who was {yes} and one who was {no}, it ranks them rightly "
            f"{percent(found.ranking.auc)} of the time; guessing gets 50%."
        )
    elif found.fractional:
        sentences.append(
            f"It misses the recorded chance by {percent(overall.mean(overall.absolute_error))} on "
            f"average; always guessing the mean misses by "
            f"{share(found.baseline.mean_absolute_error)}."
        )
    if model.summary.failure:
        sentences.append("Its fit did not converge, so it should not be relied on.")
    columns = listing(list(model.schema.columns))
    return [
        *sentences,
        f"It estimates the chance of {event} from {columns}. It describes past decisions, and does "
        f"not measure merit.",
        *map(with_flags, about_protected(model.schema.columns)),
    ]


def as_html(report: Report) -> str:
    """The training notices stay out, since they can name a rare level or quote a value."""
    model, evaluation, schema = report.model, report.evaluation, report.model.schema
    used = {*schema.readable, schema.outcome.column, *schema.outcome.out_of, schema.weight}
    terms = report.coefficients if len(report.coefficients) <= MOST_TERMS else []
    by_year = replace(evaluation, group_column="Year", groups=report.years)
    return page(
        "report.html",
        opening=_opening(report),
        file=evaluation.file_names,
        effects_picture=report.effects and _data_url(effects_picture.figure, model, report.effects),
        effects=summary.effects_grid(model, report.effects),
        calibration_picture=_data_url(quality_picture.figure, replace(evaluation, ranking=None)),
        calibration=measured.calibration_grid(evaluation),
        groups=measured.groups_grid(evaluation),
        years=measured.groups_grid(by_year),
        smallest_group=SMALLEST_GROUP,
        threshold=exact_percent(evaluation.threshold),
        # Only the count: the causes quote cells, which could be names.
        left_out=evaluation.left_out and counted(evaluation.left_out, "row"),
        measures=measured.measures_grid(evaluation),
        confusion=measured.confusion_grid(evaluation),
        headline=summary.headline(model),
        used=", ".join(schema.readable),
        unused=", ".join(name for name in schema.file_columns if name not in used),
        performance=summary.performance_grid(model),
        equation=equation(terms),
        is_whole=len(terms) == model.transform.width,
        scaling=scaling_sentence(model, {coefficient.term for coefficient in terms}),
        coefficients=coefficient_grid(model, terms),
        is_smooth=model.summary.shape == "smooth",
        pooled=listing(model.summary.pooled),
        knows_years=model.knows_years,
        fit=summary.fit_sentence(model),
        sigmoid=_data_url(sigmoid_figure),
        loss=_data_url(loss_figure, model.words),
    )
