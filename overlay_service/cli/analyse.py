"""`tablecast analyse`."""

import itertools
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from overlay_service.capture.files import VideoFile
from overlay_service.cli.common import (
    AsJson,
    Cards,
    Data,
    GameId,
    ProviderOption,
    Threads,
    card_fields,
    card_folder,
    chosen_game,
    label,
    load_recogniser,
    print_json,
)
from overlay_service.cli.deck_options import TWO_SEATS, Decks, SeatsOption, check_decks, load_decks, read_seats
from overlay_service.cli.table_options import AreaOption, CardSizeOption, TableOptions, TiltOption
from overlay_service.errors import InputError
from overlay_service.match.events import Author
from overlay_service.pictures import PICTURE_SUFFIXES
from overlay_service.table.pipeline import Table
from overlay_service.table.record import new_match
from overlay_service.tracking.events import Change, TableEvent
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.providers import Provider

_UNREPORTED = (Change.LIFTED, Change.ADJUSTED)


def analyse(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="A recording of a table.")],
    cards: Cards = None,
    game: GameId = "generic",
    decks: Decks = None,
    seats: SeatsOption = TWO_SEATS,
    as_json: AsJson = False,
    threads: Threads = 1,
    data: Data = None,
    provider: ProviderOption = Provider.CPU,
    card_size: CardSizeOption = None,
    tilt: TiltOption = None,
    area: AreaOption = None,
) -> None:
    """List what happens to the cards in a video, as fast as it can be read."""
    if video.suffix.lower() in PICTURE_SUFFIXES - {".gif"}:
        raise InputError(f"{video} is a picture. Use `scan` for pictures, and `analyse` for videos.")
    folder, recording = card_folder(cards, chosen_game(game, data)), VideoFile(video)
    frames = recording.frames()
    first = next(frames)
    given = TableOptions.read(card_size, tilt, area).setup(first.picture)
    check_decks(decks, len(sides := read_seats(seats)))
    table = Table(*load_recogniser(folder, data, threads, provider), new_match(*sides), given)
    for player, listed in enumerate(load_decks(decks, table.gallery)):
        table.list_deck(player, listed, Author.SETUP)
    for frame in itertools.chain([first], frames):
        for event in table.step(frame):
            if isinstance(event, TableEvent) and event.change not in _UNREPORTED and table.state.calibration:
                _report(event, table.state.calibration, as_json)


def _report(event: TableEvent, calibration: Calibration, as_json: bool) -> None:
    card = event.card
    fields = card_fields(calibration.to_pixels(np.array(card.corners)), card.face_up, card.identity, card.confidence)
    if as_json:
        print_json(
            {"t": round(event.t, 3), "type": event.change, "instance": card.instance, **fields, "under": card.under}
        )
    else:
        print(f"{event.t:8.2f} s  {event.change:<8} #{card.instance:<4} {label(fields)}")
