"""One applicant's chance."""

from rich.text import Text

from admit_cli.model.labels import Wording
from admit_cli.model.logistic import sigmoid
from admit_cli.model.schema import Values
from admit_cli.model.trained import Model
from admit_cli.support.phrases import chance, counted, exact_percent
from admit_cli.tasks.answer import Answer
from admit_cli.views.terminal.layout import Part, styled
from admit_cli.views.text import Grid, count


def parts(answer: Answer) -> list[Part]:
    model = answer.model
    given = model.schema.spell(answer.values)
    interval, words = interval_text(answer.low, answer.high), model.words
    threshold = exact_percent(answer.threshold)
    side = f"{'at or above' if answer.predicted else 'below'} the threshold of {threshold}"
    if answer.too_close_to_call:
        verdict = f"Too close to call: the chance is {side}, but the interval spans it."
    else:
        verdict = f"Predicted {words.yes if answer.predicted else words.no}: the chance is {side}."
    applicant = ", ".join(model.schema.pairs(answer.values))
    header = ["Applicant", f"Chance of {words.event}", "95% interval"]
    parts: list[Part] = [
        Grid("", header, [[applicant, chance(answer.probability), interval]]),
        styled(verdict, "bold"),
    ]
    if answer.explain:
        up, down = ("helps", "hurts") if words == Wording() else ("raises", "lowers")
        pushes = sorted(answer.contributions.items(), key=lambda item: -abs(item[1]))
        rows = [
            [
                name,
                given.get(name, "next"),
                f"{push:+.2f}",
                "" if abs(push) < 0.005 else up if push > 0 else down,
            ]
            for name, push in pushes
            if name in given or abs(push) >= 0.005
        ]
        average = chance(float(sigmoid(model.theta[0] + model.averages.sum())))
        note = f"Pushes are on the log-odds, against the average applicant ({average})."
        parts.append(Grid("", ["Why", "Value", "Push", ""], rows, note))
    return [*parts, basis(model, answer.values)]


def interval_text(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "none"
    return " to ".join(dict.fromkeys([chance(low), chance(high)]))


def how_many(applicants: float | None) -> str:
    return "fewer than five" if applicants is None else count(applicants) if applicants else "none"


def basis(model: Model, values: Values) -> Text:
    """What the answer rests on: the file, and above all the applicant's own levels in it."""
    schema, past = model.schema, counted(model.summary.applicants, "past applicant")
    sentences = [f"Based on what happened to {past} in {model.summary.file}"]
    known = [c for n, c in schema.categories.items() if c.applicants and n in values]
    for column in sorted(known, key=lambda column: -len(column.levels))[:1]:
        applicants, admitted = column.counts(value := values[column.name])
        sentences[0] += f", {how_many(applicants)} of them with "
        sentences[0] += f"{column.name}={column.spell(value)}"
        if applicants and admitted is not None and model.schema.outcome.is_counted:
            sentences[0] += f" ({count(admitted)} {model.words.yes})"
    year = schema.year and values.get(schema.year.name, schema.year.next)
    if not model.knows_years:
        sentences.append("The interval assumes no change of policy")
    elif schema.year and year not in schema.year.years:
        sentences.append(f"It is for {year:.0f}, and the interval allows for a change of policy")
    return styled(". ".join([*sentences, "Not a promise."]), "dim")
