"""The expected size of a class."""

from admit_cli.scoring.pool import Estimate
from admit_cli.support.phrases import chance, counted
from admit_cli.tasks.forecast import Forecast, Seats
from admit_cli.views.terminal.layout import Part
from admit_cli.views.text import Grid, count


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


def estimate_cells(estimate: Estimate) -> list[str]:
    interval = "" if estimate.low is None else f"{estimate.low:,.0f} to {estimate.high:,.0f}"
    return [count(estimate.applicants), f"{estimate.expected:,.1f}", interval]


def _moved_grid(forecast: Forecast) -> Grid | None:
    least = max(0.5, 0.005 * forecast.overall.expected)
    rows = [
        [name, f"{change:+,.1f}"] for name, change in forecast.moved.items() if abs(change) >= least
    ]
    past = "the latest years' applicants" if forecast.model.knows_years else "the past applicants"
    note = f"Against a pool of the same size that is like {past}."
    header = ["What moved", forecast.model.words.tally.capitalize()]
    return Grid("", header, rows[:5], note) if rows else None


def parts(forecast: Forecast) -> list[Part]:
    model, estimates = forecast.model, [*forecast.groups.items(), ("All", forecast.overall)]
    rows = [[name, *estimate_cells(estimate)] for name, estimate in estimates]
    header = [
        forecast.group_column or "",
        "Applicants",
        f"Expected {model.words.tally}",
        "95% interval",
    ]
    note = "The interval allows for luck and for the model's uncertainty"
    note += ", and in a new year for a change of policy." if model.knows_years else "."
    seats = _about_seats(forecast.seats) if forecast.seats else None
    return [Grid(f"Forecast for {forecast.file}", header, rows, note), _moved_grid(forecast), seats]
