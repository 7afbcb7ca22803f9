"""The `admit` command and its subcommands."""

from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any
lazy from importlib.metadata import version

import typer
from typer.core import TyperCommand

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


class _GroupedHelp(TyperCommand):
    """Typer groups options only in its boxed help, which loads slowly and wraps errors."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict[str, list[tuple[str, str]]](list)
        for param in self.get_params(ctx):
            title = getattr(param, "rich_help_panel", None) or f"{param.param_type_name.title()}s"
            sections[title].extend(filter(None, [param.get_help_record(ctx)]))
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Typer inspects every command that it is given, so it gets only the one being run."""
    app = typer.Typer(
        callback=_admit,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"admit_cli.cli.commands.{name}")
        # Otherwise a value such as -5 would be taken for an option.
        settings = {"ignore_unknown_options": name in ("predict", "need")}
        app.command(name, cls=_GroupedHelp, context_settings=settings)(getattr(module, name))
    return app
