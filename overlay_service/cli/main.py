"""The `tablecast` command."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from overlay_service.cli.analyse import analyse
from overlay_service.cli.bench import bench
from overlay_service.cli.cards_import import import_cards
from overlay_service.cli.cards_print import print_cards
from overlay_service.cli.cards_teach import teach_cards
from overlay_service.cli.deck import deck
from overlay_service.cli.demo import demo
from overlay_service.cli.games import games
from overlay_service.cli.run import run
from overlay_service.cli.scan import scan
from overlay_service.errors import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (demo, run, scan, analyse, deck, games, bench):
    app.command()(command)
cards = typer.Typer(help="Import, teach and print cards.", no_args_is_help=True, rich_markup_mode=None)
cards.command("import")(import_cards)
cards.command("teach")(teach_cards)
cards.command("print")(print_cards)
app.add_typer(cards, name="cards")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tablecast {version('tablecast')}")
        raise typer.Exit


@app.callback()
def _tablecast(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """Follows the cards on a real table and shows them on a live stream overlay."""


class _ToTerminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # Looked up each time: a progress bar redirects it.


def run_command() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    logging.basicConfig(format="Warning: %(message)s", handlers=[_ToTerminal()])
    try:
        app(prog_name="tablecast")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
