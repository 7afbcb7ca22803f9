"""The decision boundary in words, and in the terminal."""

from rich.text import Text

from admit_cli.jobs.boundary import Boundary
from admit_cli.model.logistic import logit
from admit_cli.model.trained import Model
from admit_cli.phrases import exact_percent, listing, number
from admit_cli.views.console import notify, show, show_json
from admit_cli.views.summary import equation, scaling_sentence
from admit_cli.views.text import held_sentence, signed_terms


def _description(model: Model, found: Boundary) -> str:
    plane = found.plane
    lead = f"The chance is {exact_percent(found.threshold)}"
    side = "above" if found.rising else "below"
    if plane.y is None and found.curves:
        places = listing([number(curve[0, 0], 6) for curve in found.curves])
        where = f"; admission is predicted {side} that" * (found.degree == 1)
        return f"{lead} at {plane.x.name} = {places}{where}."
    if plane.y is None:
        return f"{lead} at no {plane.x.name} in this range."
    if found.slope is not None and found.intercept is not None:
        line = " ".join(signed_terms([(found.intercept, ""), (found.slope, plane.x.name)]))
        return f"{lead} on the line {plane.y.name} = {line}. Admission is predicted {side} it."
    if len(model.theta) > 10:
        return f"{lead} on a curve of degree {found.degree}; admit show lists its terms."
    curve = f"{lead} on the curve {' '.join(equation(model))} = {number(logit(found.threshold))}."
    return " ".join(filter(None, [curve, scaling_sentence(model)]))


def boundary_parts(model: Model, found: Boundary) -> list[str | Text]:
    from admit_cli.views.terminal_plots import boundary_plot

    absent = "The boundary lies outside the picture." * (not found.curves and bool(found.plane.y))
    sentences = [_description(model, found), held_sentence(found.held), absent]
    return [" ".join(filter(None, sentences)), boundary_plot(found)]


def show_boundary(model: Model, found: Boundary, output_format: str) -> None:
    plane = found.plane
    notices = [*plane.notices, *(found.applicants.notices if found.applicants else ())]
    notices = list(dict.fromkeys(notices))
    notify(notices)
    if output_format != "json":
        show(*boundary_parts(model, found))
        return
    document = {
        "x": plane.x.name,
        "y": plane.y and plane.y.name,
        "threshold": found.threshold,
        "at": found.held,
        "slope": found.slope,
        "intercept": found.intercept,
        "points": [point for curve in found.curves for point in curve.tolist()],
        "curve_lengths": [len(curve) for curve in found.curves],
        "mark": plane.mark and {"values": plane.mark, "probability": found.mark_chance},
    }
    show_json(document, notices)
