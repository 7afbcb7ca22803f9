"""Each year's forecast beside what happened."""

from admit_cli.tasks.backtest import Backtest
from admit_cli.views.terminal.forecast import estimate_cells
from admit_cli.views.terminal.layout import Part, styled
from admit_cli.views.text import Grid, count


def parts(found: Backtest) -> list[Part]:
    rows = [
        [
            str(name),
            *estimate_cells(year.forecast),
            count(year.actual),
            "yes" if year.is_covered else "no",
            f"{year.log_loss:.3f}",
            f"{year.baseline_log_loss:.3f}",
        ]
        for name, year in found.years.items()
    ]
    header = [
        "Year",
        "Applicants",
        "Expected",
        "95% interval",
        "Actual",
        "Held",
        "Log loss",
        "Baseline",
    ]
    note = (
        "Each year is predicted from the earlier ones alone. The baseline gives everyone their "
        "overall rate. A forecast from a single year assumes no change of policy."
    )
    return [
        Grid(f"Back-test of {found.file}", header, rows, note),
        styled(f"{found.verdict}.", "bold"),
    ]
