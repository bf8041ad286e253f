"""`tablecast run`."""

import logging
import threading
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from overlay_service.capture.choose import choose_source
from overlay_service.capture.feed import Feed
from overlay_service.capture.files import Still, VideoFile
from overlay_service.cli.common import (
    DEFAULT_PORT,
    Cards,
    Data,
    GameId,
    NoBrowser,
    Port,
    ProviderOption,
    Threads,
    card_folder,
    data_folder,
    load_recogniser,
)
from overlay_service.cli.serve import serve
from overlay_service.cli.table_options import (
    AreaOption,
    CardSizeOption,
    TableOptions,
    TiltOption,
    as_options,
    doubt_about,
)
from overlay_service.match.state import Side, new_match
from overlay_service.server.listen import listen
from overlay_service.table.live import LiveTable
from overlay_service.table.memory import TableMemory
from overlay_service.table.pipeline import Table
from overlay_service.vision.providers import Provider

log = logging.getLogger(__name__)

_FIRST_NAME_WITHIN_S = 5


class Seats(StrEnum):
    BOTTOM_TOP = "bottom-top"
    LEFT_RIGHT = "left-right"


def _warn_unless_named(table: Table, warning: str) -> None:
    def check() -> None:
        if not (table.state.plays or any(card.name for card in table.view().cards)):
            log.warning("%s", warning)

    timer = threading.Timer(_FIRST_NAME_WITHIN_S, check)
    timer.daemon = True
    timer.start()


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
    provider: ProviderOption = Provider.CPU,
    card_size: CardSizeOption = None,
    tilt: TiltOption = None,
    area: AreaOption = None,
) -> None:
    """Follow a live table and serve its overlay."""
    folder, chosen = card_folder(cards, game), choose_source(source, loop)
    options, file = TableOptions.read(card_size, tilt, area), Path(source).expanduser()
    is_file = isinstance(chosen, Still | VideoFile)
    key = str(file.resolve()) if is_file else chosen.name + source.partition("?")[2]  # Never a password.
    with listen(port) as listener:
        recogniser = load_recogniser(folder, data, threads, provider)
        feed, memory = Feed(chosen), TableMemory(data_folder(data), key, chosen.name)
        memory.set_by_hand(options.setup(feed.newest.picture, memory.by_hand))
        table = Table(*recogniser, new_match(*map(Side, seats.split("-"))), memory.by_hand, memory.found)
        if by_hand := as_options(memory.by_hand, feed.newest.picture):
            kept = f"Give auto to undo any of them. They are remembered in {memory.path}." if memory.is_kept else ""
            print(f"Set by hand for this source: {' '.join(by_hand)}. {kept}")
            _warn_unless_named(table, doubt_about(memory.by_hand, feed.newest.picture))
        serve(LiveTable(table, feed, memory), listener, open_browser=not no_browser)
