"""The expected size of a class."""

from typing import Any

from rich.text import Text

from admit_cli.jobs.forecast import Estimate, Forecast, Seats
from admit_cli.phrases import chance, counted
from admit_cli.views.console import notify, pasteable, show, show_json
from admit_cli.views.text import Grid, count, whole


def _document(estimate: Estimate) -> dict[str, Any]:
    applicants, expected, low, high = estimate
    return {"rows": whole(applicants), "expected": expected, "low": low, "high": high}


def _row(name: str, estimate: Estimate) -> list[str]:
    interval = "" if estimate.low is None else f"{estimate.low:,.0f} to {estimate.high:,.0f}"
    return [name, count(estimate.applicants), f"{estimate.expected:,.1f}", interval]


def _seat_parts(seats: Seats) -> list[str | Text]:
    sentences = [f"Seat {seats.seats:,} goes to a chance of {chance(seats.cutoff)}."]
    if seats.tied > 1:
        tied, admitted = count(seats.tied), count(seats.admitted)
        sentences.append(f"{tied} applicants tie there, so that cut-off admits {admitted}.")
    else:
        sentences.append("Nobody ties with it.")
    if seats.too_close is not None:
        sentences.append(
            f"Too close to call at that cut-off: {counted(seats.too_close, 'applicant')}."
        )
    if not 0 < seats.threshold < 1:
        return [" ".join([*sentences, "The chances there are too extreme for a --threshold."])]
    return [
        " ".join(sentences),
        pasteable("To mark them, give predict ", f"--threshold {seats.threshold}"),
    ]


def show_forecast(forecast: Forecast, output_format: str) -> None:
    notify(forecast.notices)
    seats = forecast.seats
    if output_format == "json":
        document = {
            **_document(forecast.overall),
            "rows": forecast.rows,
            "applicants": whole(forecast.overall.applicants),
            "unscored": forecast.unscored,
            "cutoff": seats and seats.cutoff,
            "tied": seats and whole(seats.tied),
            "too_close_to_call": seats and seats.too_close and whole(seats.too_close),
            "groups": {name: _document(group) for name, group in forecast.groups.items()},
        }
        show_json(document, forecast.notices)
        return
    rows = [
        _row(name, group) for name, group in [*forecast.groups.items(), ("All", forecast.overall)]
    ]
    header = [forecast.group_column or "", "Applicants", "Expected admissions", "95% interval"]
    note = (
        "The interval allows for luck and for the model's uncertainty, not for a change of policy."
    )
    show(
        Grid(f"Forecast for {forecast.file}", header, rows, note),
        *(_seat_parts(seats) if seats else ()),
    )
