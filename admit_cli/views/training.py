"""What `train` prints: the model, how the cost fell, and whether it was saved."""

from pathlib import Path

from admit_cli.jobs.train import Training
from admit_cli.views.console import notify, pasteable, show, show_json
from admit_cli.views.summary import model_document, model_notices, model_parts, next_step
from admit_cli.views.text import Grid


def show_training(training: Training, path: Path, saved: bool, output_format: str) -> None:
    model, notices = training.model, model_notices(training.model)
    if not saved:
        older = f" The older model at {path} remains." if path.exists() else ""
        notices.append(f"Not saved; --save-unconverged would save it.{older}")
    if output_format == "json":
        notify(notices)
        runs = [
            {"learning_rate": d.rate, "verdict": d.verdict, "cost": d.cost, "trace": d.trace}
            for d in training.descents
        ]
        show_json({**model_document(model), "saved": saved, "runs": runs}, notices)
        return
    decided = len(model.summary.notices)
    notify(notices[:decided])
    plot = None
    if model.summary.solver == "gd":
        from admit_cli.views.terminal_plots import cost_plot

        plot = cost_plot(training)
    closing = pasteable(f"Saved to {path}. Try: ", next_step(model, path)) if saved else None
    show(*model_parts(model), plot, _rates_grid(training), closing)
    notify(notices[decided:])


def _rates_grid(training: Training) -> Grid | None:
    rows = [
        [f"{d.rate:g}", f"{len(d.trace) - 1:,}", f"{d.cost:.5g}" if d.cost else "", d.verdict]
        for d in training.descents
    ]
    header = ["Learning rate", "Iterations", "Final cost", "Verdict"]
    return Grid("", header, rows, "The run with the lowest cost is the fit.") if rows[1:] else None
