from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.preparing.options import Labels
from admit_cli.sinks.formats import require_a_page
from admit_cli.sources.options import Input
from admit_cli.support.atomic import replacing
from admit_cli.support.keywords import Keywords
from admit_cli.support.notices import with_flags
from admit_cli.views.terminal.console import notify, show, show_json, watching
lazy from admit_cli.tasks import report as task
lazy from admit_cli.views.report import as_html


@o.takes(o.Outcomes, o.Counts, o.Scoring, o.Reading)
def report(
    file: o.File,
    output: Annotated[Path, Option(metavar="FILE", help="The HTML page to write.")],
    model: o.ModelPath = DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    by: o.By = None,
    output_format: o.Format = "table",
    **options: Any,
) -> None:
    """Write one self-contained page about the model, for a committee.

    Example: admit report data/exams.csv --output report.html
    """
    trained, keywords = saved_model(model, file, output=output), Keywords(options)
    labels, table = keywords.take(Labels), keywords.take_last(Input, file)
    require_a_page(output)
    with watching():
        found = task.report(trained, table, labels, threshold, o.one_column(by))
    with replacing(output) as page:
        page.write(as_html(found).encode(errors="replace"))
    notices = [with_flags(notice) for notice in found.evaluation.notices]
    notify(notices)
    if output_format == "json":
        show_json({"output": str(output), "rows": found.evaluation.rows, "notices": notices})
    else:
        show(f"Wrote {output}. Open it in a browser.")
    raise Exit(1 if found.evaluation.unscored else 0)
