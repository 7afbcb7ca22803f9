"""The report: one HTML page with everything inside it."""

from base64 import b64encode
from pathlib import Path, PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from admit_cli.jobs.boundary import Boundary
from admit_cli.jobs.report import SMALLEST_GROUP, Report
from admit_cli.phrases import chance, counted, exact_percent, listing
from admit_cli.views import evaluation as measured
from admit_cli.views import summary
from admit_cli.views.console import notify, show, show_json
from admit_cli.views.figures.boundary import boundary_figure, caption_of
from admit_cli.views.figures.primer import loss_figure, sigmoid_figure
from admit_cli.views.figures.quality import separate_figures
from admit_cli.views.figures.style import rendered
from admit_cli.views.text import Grid, inert, share


def _data_url(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(rendered(figure, "svg")).decode()


def _opening(report: Report) -> list[str]:
    model = report.model
    trained, held_out, baseline = model.summary, model.summary.held_out, model.summary.baseline
    columns = listing(list(model.transform.columns))
    sentences = [
        f"This model estimates an applicant's chance of admission from {columns}.",
        summary.headline(model),
    ]
    if held_out is None:
        sentences.append(
            f"Its fit did not converge, so it should not be relied on. {trained.failure}"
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
    environment = Environment(
        loader=PackageLoader("admit_cli.views", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: inert(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    used = {*model.transform.columns, model.outcome.column, model.origin.weight}
    return environment.get_template("report.html").render(
        opening=_opening(report),
        trained_on=model.origin.file,
        file=PurePath(evaluation.file).name,
        used=", ".join(model.transform.columns),
        unused=", ".join(name for name in model.origin.columns if name not in used),
        decisions=model.summary.notices,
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
        quality={name: _data_url(figure) for name, figure in separate_figures(evaluation).items()},
        boundary=boundary and _data_url(boundary_figure(boundary, for_page=True)),
        boundary_notes=_boundary_notes(boundary) if boundary else [],
        sigmoid=_data_url(sigmoid_figure()),
        loss=_data_url(loss_figure()),
    )


def show_written(report: Report, path: Path, output_format: str) -> None:
    notify(report.evaluation.notices)
    if output_format == "json":
        show_json({"output": str(path), "rows": report.evaluation.rows}, report.evaluation.notices)
    else:
        show(f"Wrote {path}. Open it in a browser.")
