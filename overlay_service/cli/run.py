"""`tablecast run`."""

from enum import StrEnum
from typing import Annotated

import typer

from overlay_service.capture.choose import choose_source
from overlay_service.cli.common import (
    DEFAULT_PORT,
    Cards,
    Data,
    GameId,
    NoBrowser,
    Port,
    Threads,
    card_folder,
    load_recogniser,
)
from overlay_service.cli.serve import serve
from overlay_service.match.state import Side, new_match
from overlay_service.server.listen import listen
from overlay_service.table.pipeline import Table


class Seats(StrEnum):
    BOTTOM_TOP = "bottom-top"
    LEFT_RIGHT = "left-right"


def run(
    source: Annotated[
        str,
        typer.Option(
            metavar="S", help="A camera's number or name, a video, a picture, or an rtsp:// or http:// stream."
        ),
    ],
    cards: Cards = None,
    game: GameId = "generic",
    loop: Annotated[bool, typer.Option("--loop", help="Repeat a video for ever.")] = False,
    seats: Annotated[Seats, typer.Option(help="Where the players sit in the picture.")] = Seats.BOTTOM_TOP,
    port: Port = DEFAULT_PORT,
    no_browser: NoBrowser = False,
    threads: Threads = 1,
    data: Data = None,
) -> None:
    """Follow a live table and serve its overlay."""
    folder, chosen = card_folder(cards, game), choose_source(source, loop)
    with listen(port) as listener:
        table = Table(*load_recogniser(folder, data, threads), new_match(*map(Side, seats.split("-"))))
        serve(table, chosen, listener, open_browser=not no_browser)
