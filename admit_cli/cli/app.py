"""The `admit` command and its subcommands."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

COMMANDS = (
    "demo",
    "train",
    "show",
    "predict",
    "need",
    "evaluate",
    "boundary",
    "forecast",
    "backtest",
    "report",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"admit {version('admit-cli')}")
        raise typer.Exit


def _admit(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Learn from past applicants, and predict the chance of admission.

    Start with: admit demo
    """


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Typer inspects every command that it is given, so it gets only the one being run."""
    app = typer.Typer(
        callback=_admit, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"admit_cli.cli.commands.{name}")
        # Otherwise a value such as -5 would be taken for an option.
        settings = {"ignore_unknown_options": name in ("predict", "need")}
        app.command(name, context_settings=settings)(getattr(module, name))
    return app
