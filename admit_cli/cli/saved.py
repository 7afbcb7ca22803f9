"""The model that a command works with."""

from pathlib import Path

from admit_cli import library
from admit_cli.model.trained import Model
from admit_cli.support.atomic import check_destination
from admit_cli.support.notices import Refusal

DEFAULT_PATH = Path("admit.joblib")


def saved_model(path: Path, **outputs: Path | None) -> Model:
    """`outputs` are the files that the command will write, by option. None may be the model."""
    for keyword, output in outputs.items():
        check_destination(output, keyword, path)
    try:
        return library.load(path)
    except Refusal as refusal:
        mend = " Name another with --model, or make one with: admit train FILE"
        raise Refusal(f"{refusal.notice.message}{mend}") from refusal
