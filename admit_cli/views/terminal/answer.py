"""One applicant's chance."""

import csv
import io

from rich.text import Text

from admit_cli.model.logistic import sigmoid
from admit_cli.model.schema import NOT_GIVEN
from admit_cli.model.trained import Model
from admit_cli.model.values import defuse
from admit_cli.scoring.options import Asked
from admit_cli.support.phrases import chance, counted, exact_percent
from admit_cli.tasks.answer import Answer
from admit_cli.views.terminal.console import Part, styled
from admit_cli.views.text import Grid


def basis(model: Model) -> Text:
    past = counted(model.summary.applicants, "past applicant")
    policy = "allows for a" if model.knows_years else "assumes no"
    return styled(
        f"Based on what happened to {past} in {model.summary.file}. The interval {policy} change "
        f"of policy. Not a promise.",
        "dim",
    )


def parts(answer: Answer) -> list[Part]:
    model = answer.model
    given = model.schema.spell(answer.values)
    interval = "none"
    if answer.low is not None and answer.high is not None:
        interval = " to ".join(dict.fromkeys([chance(answer.low), chance(answer.high)]))
    threshold = exact_percent(answer.threshold)
    side = f"{'at or above' if answer.predicted else 'below'} the threshold of {threshold}"
    if answer.too_close_to_call:
        verdict = f"Too close to call: the chance is {side}, but the interval spans it."
    else:
        verdict = (
            f"Predicted {'admitted' if answer.predicted else 'rejected'}: the chance is {side}."
        )
    applicant = ", ".join(f"{name}={value}" for name, value in given.items())
    header = ["Applicant", "Chance of admission", "95% interval"]
    parts: list[Part] = [
        Grid("", header, [[applicant, chance(answer.probability), interval]]),
        styled(verdict, "bold"),
    ]
    if answer.explain:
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
        average = chance(float(sigmoid(model.theta[0] + model.averages.sum())))
        note = f"Pushes are on the log-odds, against the average applicant ({average})."
        parts.append(Grid("", ["Why", "Value", "Push", ""], rows, note))
    return [*parts, basis(model)]


def answer_as_csv(answer: Answer, asked: Asked) -> bytes:
    given, added = answer.model.schema.spell(answer.values).values(), asked.added_names
    bounds = ["" if bound is None else f"{bound:.6f}" for bound in (answer.low, answer.high)]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(defuse, [*answer.values, *added]))
    fields = ["" if value == NOT_GIVEN else defuse(value) for value in given]
    writer.writerow(
        [
            *fields,
            f"{answer.probability:.6f}",
            int(answer.predicted),
            *(bounds if asked.interval else []),
        ]
    )
    return text.getvalue().encode(errors="replace")
