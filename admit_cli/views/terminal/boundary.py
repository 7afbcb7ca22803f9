"""The decision boundary in words, and in the terminal."""

from admit_cli.model.logistic import logit
from admit_cli.support.phrases import counted, exact_percent, listing, number
from admit_cli.tasks.boundary import Boundary
from admit_cli.views.series import levels_of
from admit_cli.views.terminal.coefficients import equation, scaling_sentence
from admit_cli.views.terminal.layout import Part
from admit_cli.views.text import held_sentence, signed_terms


def _description(found: Boundary) -> str:
    model, plane, degree = found.model, found.plane, found.model.transform.degree
    event = model.words.event
    lead = f"The chance is {exact_percent(found.threshold)}"
    side = "above" if found.rising else "below"
    if plane.y is None and found.curves:
        places = listing([number(curve[0, 0], 6) for curve in found.curves])
        where = (
            f"; {event} is predicted {side} that"
            if model.transform.is_straight_in([plane.x.name])
            else ""
        )
        return f"{lead} at {plane.x.name} = {places}{where}."
    if plane.y is None:
        return f"{lead} at no {plane.x.name} in this range."
    if found.slope is not None and found.intercept is not None:
        line = " ".join(signed_terms([(found.intercept, ""), (found.slope, plane.x.name)]))
        return (
            f"{lead} on the line {plane.y.name} = {line}. {event[0].upper()}{event[1:]} is "
            f"predicted {side} it."
        )
    if model.summary.shape == "smooth":
        return f"{lead} on the curve drawn." if found.curves else ""
    if len(model.theta) > 10:
        return f"{lead} on a curve of degree {degree}."
    curve = (
        f"{lead} on the curve {' '.join(equation(model.coefficients()))} = "
        f"{number(logit(found.threshold))}."
    )
    return " ".join(filter(None, [curve, scaling_sentence(model)]))


def parts(found: Boundary) -> list[Part]:
    drawn = found.plane.levels if found.applicants else {}
    held = {name: value for name, value in found.held.items() if name not in drawn}
    sentences = [_description(found), held_sentence(held)]
    if found.applicants and found.plane.levels:
        sentences.append(
            f"For {levels_of(found)}, which has {counted(found.applicants.rows, 'row')}."
        )
    if found.plane.y and not found.curves:
        side = "below" if found.log_odds[0, 0] < logit(found.threshold) else "above"
        sentences.append(
            f"All over the picture, the chance is {side} {exact_percent(found.threshold)}."
        )
    return [" ".join(filter(None, sentences))]
