"""The expected size of a class."""

from admit_cli.support.phrases import chance, counted
from admit_cli.tasks.forecast import Estimate, Forecast, Seats
from admit_cli.views.terminal.console import Part
from admit_cli.views.text import Grid, count


def _row(name: str, estimate: Estimate) -> list[str]:
    interval = "" if estimate.low is None else f"{estimate.low:,.0f} to {estimate.high:,.0f}"
    return [name, count(estimate.applicants), f"{estimate.expected:,.1f}", interval]


def _about_seats(seats: Seats) -> str:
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
    return " ".join(sentences)


def parts(forecast: Forecast) -> list[Part]:
    rows = [
        _row(name, group) for name, group in [*forecast.groups.items(), ("All", forecast.overall)]
    ]
    header = [forecast.group_column or "", "Applicants", "Expected admissions", "95% interval"]
    note = (
        "The interval allows for luck and for the model's uncertainty, not for a change of policy."
    )
    seats = _about_seats(forecast.seats) if forecast.seats else None
    return [Grid(f"Forecast for {forecast.file}", header, rows, note), seats]
