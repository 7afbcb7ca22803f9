"""One applicant's chance."""

import csv
import io
import math
from typing import Any

from rich.text import Text

from admit_cli.jobs.applicant import Answer, added_names
from admit_cli.jobs.arguments import shown
from admit_cli.model.trained import Model
from admit_cli.model.transform import NOT_GIVEN
from admit_cli.model.values import defuse
from admit_cli.phrases import chance, counted, exact_percent
from admit_cli.views.console import styled
from admit_cli.views.text import Grid


def answer_document(model: Model, answer: Answer) -> dict[str, Any]:
    columns = model.transform.categories
    return {
        "values": {
            name: shown(columns[name], value)
            if name in columns
            else None
            if math.isnan(value)
            else value
            for name, value in answer.values.items()
        },
        "probability": answer.probability,
        "low": answer.low,
        "high": answer.high,
        "predicted": int(answer.predicted),
        "threshold": answer.threshold,
        "too_close_to_call": answer.too_close,
        "contributions": answer.contributions,
        "trained_on": model.origin.file,
    }


def basis(model: Model) -> Text:
    past = counted(model.summary.applicants, "past applicant")
    return styled(f"Based on what happened to {past} in {model.origin.file}. Not a promise.", "dim")


def answer_parts(model: Model, answer: Answer, explain: bool = False) -> list[str | Text | Grid]:
    given = {name: shown(model.transform.columns[name], v) for name, v in answer.values.items()}
    interval = "none"
    if answer.low is not None and answer.high is not None:
        interval = " to ".join(dict.fromkeys([chance(answer.low), chance(answer.high)]))
    threshold = exact_percent(answer.threshold)
    side = f"{'at or above' if answer.predicted else 'below'} the threshold of {threshold}"
    if answer.too_close:
        verdict = f"Too close to call: the chance is {side}, but the interval spans it."
    else:
        verdict = (
            f"Predicted {'admitted' if answer.predicted else 'rejected'}: the chance is {side}."
        )
    applicant = ", ".join(f"{name}={value}" for name, value in given.items())
    header = ["Applicant", "Chance of admission", "95% interval"]
    parts: list[str | Text | Grid] = [
        Grid("", header, [[applicant, chance(answer.probability), interval]]),
        styled(verdict, "bold"),
    ]
    if explain:
        pushes = sorted(answer.contributions.items(), key=lambda item: -abs(item[1]))
        rows = [
            [
                name,
                given[name],
                f"{push:+.2f}",
                "" if abs(push) < 0.005 else "helps" if push > 0 else "hurts",
            ]
            for name, push in pushes
        ]
        note = (
            f"Pushes are on the log-odds, against the average applicant ({chance(answer.average)})."
        )
        parts.append(Grid("", ["Why", "Value", "Push", ""], rows, note))
    return [*parts, basis(model)]


def answer_as_csv(model: Model, answer: Answer, prefix: str, interval: bool) -> bytes:
    given = [shown(model.transform.columns[name], value) for name, value in answer.values.items()]
    added = added_names(prefix, interval)
    bounds = ["" if bound is None else f"{bound:.6f}" for bound in (answer.low, answer.high)]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(defuse, [*answer.values, *added]))
    fields = ["" if value == NOT_GIVEN else defuse(value) for value in given]
    writer.writerow(
        [*fields, f"{answer.probability:.6f}", int(answer.predicted), *bounds * interval]
    )
    return text.getvalue().encode(errors="replace")
