"""The decision boundary in words, and in the terminal."""

from admit_cli.model.logistic import logit
from admit_cli.support.phrases import exact_percent, listing, number
from admit_cli.tasks.boundary import Boundary
from admit_cli.views.terminal.console import Part
from admit_cli.views.terminal.model import equation, scaling_sentence
from admit_cli.views.text import held_sentence, signed_terms


def _description(found: Boundary) -> str:
    model, plane, degree = found.model, found.plane, found.model.transform.degree
    lead = f"The chance is {exact_percent(found.threshold)}"
    side = "above" if found.rising else "below"
    if plane.y is None and found.curves:
        places = listing([number(curve[0, 0], 6) for curve in found.curves])
        where = f"; admission is predicted {side} that" if degree == 1 else ""
        return f"{lead} at {plane.x.name} = {places}{where}."
    if plane.y is None:
        return f"{lead} at no {plane.x.name} in this range."
    if found.slope is not None and found.intercept is not None:
        line = " ".join(signed_terms([(found.intercept, ""), (found.slope, plane.x.name)]))
        return f"{lead} on the line {plane.y.name} = {line}. Admission is predicted {side} it."
    if len(model.theta) > 10:
        return f"{lead} on a curve of degree {degree}."
    curve = f"{lead} on the curve {' '.join(equation(model))} = {number(logit(found.threshold))}."
    return " ".join(filter(None, [curve, scaling_sentence(model)]))


def parts(found: Boundary) -> list[Part]:
    sentences = [_description(found), held_sentence(found.held)]
    if found.plane.y and not found.curves:
        sentences.append("The boundary lies outside the picture.")
    return [" ".join(filter(None, sentences))]
