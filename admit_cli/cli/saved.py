"""The model that a command works with."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from admit_cli import library
from admit_cli.model.storage import refuse_a_model
from admit_cli.model.trained import Model
from admit_cli.support.atomic import check_destination
from admit_cli.support.notices import Refusal, option

DEFAULT_PATH = Path("admit.joblib")


def saved_model(path: Path, tables: Sequence[str] = (), **outputs: Path | None) -> Model:
    """`outputs` are the files that the command will write, by option. None may be the model."""
    for keyword, output in outputs.items():
        check_destination(output, keyword, path, tables)
    for table in filter(os.path.isfile, tables):
        with suppress(OSError), open(table, "rb") as file:
            refuse_a_model(table, file.read(64))
    try:
        model = library.load(path)
    except Refusal as refusal:
        mend = " Name another with --model, or make one with: admit train FILE"
        raise Refusal(f"{refusal.notice.message}{mend}") from refusal
    for keyword, output in outputs.items():
        if output and output.is_file() and output.resolve().name in model.summary.files:
            raise Refusal(
                f"{output} has the name of the model's training file, so it will not be replaced. "
                f"Change {option(keyword)}."
            )
    return model
