"""`tablecast scan`."""

import glob
import logging
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from overlay_service import geometry
from overlay_service.capture.files import VIDEO_SUFFIXES
from overlay_service.cli.annotate import Drawings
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
from overlay_service.cli.table_options import AreaOption, CardSizeOption, TableOptions, TiltOption, doubt_about
from overlay_service.errors import InputError
from overlay_service.pictures import PICTURE_SUFFIXES, Picture, open_picture, read_picture
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.priors import Prior, Priors
from overlay_service.vision.providers import Provider
from overlay_service.vision.setup import UNKNOWN, Setup
from overlay_service.vision.still import covering_card, read_still

log = logging.getLogger(__name__)


def scan(
    pictures: Annotated[
        list[str], typer.Argument(metavar="PICTURE...", help="Photos of a table, or a folder of them.")
    ],
    cards: Cards = None,
    game: GameId = "generic",
    decks: Decks = None,
    seats: SeatsOption = TWO_SEATS,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw each result into this folder.")] = None,
    threads: Threads = 1,
    data: Data = None,
    provider: ProviderOption = Provider.CPU,
    card_size: CardSizeOption = None,
    tilt: TiltOption = None,
    area: AreaOption = None,
) -> None:
    """Find and name the cards in still pictures."""
    folder, options = card_folder(cards, chosen_game(game, data)), TableOptions.read(card_size, tilt, area)
    pictures = [name for given in pictures for name in pictures_meant_by(given)]
    for name in pictures:  # A bad picture, or an option that does not suit one, is refused before any work or output.
        if options.card_size or options.area or options.tilt:
            _setup_for(name, read_picture(Path(name)), options)
        else:
            open_picture(Path(name), enough_px=1)
    check_decks(decks, len(sides := read_seats(seats)))
    drawings = Drawings(out) if out else None
    detector, gallery = load_recogniser(folder, data, threads, provider)
    matcher, listed = Matcher(gallery), [deck.names_in(gallery.catalogue) for deck in load_decks(decks, gallery)]
    for name in pictures:
        matcher.priors = Priors(sides if len(listed) > 1 else sides[:1], dict(enumerate(map(Prior, listed))))
        picture = read_picture(Path(name))
        setup = _setup_for(name, picture, options)
        sightings = read_still(picture, detector, matcher, setup)
        if setup != UNKNOWN and not any(seen.identity for seen in sightings):
            log.warning("%s: %s", name, doubt_about(setup, picture))
        found = [
            card_fields(seen.outline, seen.face_up, seen.identity, seen.reading.confidence if seen.reading else 0)
            | {"under": covering_card(sightings, index)}
            for index, seen in enumerate(sightings)
        ]
        if as_json:
            print_json({"picture": name, "cards": found})
        else:
            _print_plainly(name, found)
        if drawings:
            drawings.save(Path(name), picture, found)


def _setup_for(name: str, picture: Picture, options: TableOptions) -> Setup:
    try:
        return options.setup(picture)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def pictures_meant_by(given: str) -> list[str]:
    path = Path(given)
    if path.suffix.lower() in VIDEO_SUFFIXES:
        raise InputError(f"{given} is a video. Use `analyse` for videos, and `scan` for pictures.")
    if path.is_dir():
        names = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in PICTURE_SUFFIXES)
        if not names:
            raise InputError(f"The folder {given} has no pictures. Give a photo of a table, or a folder of them.")
        return [str(name) for name in names]
    # Windows shells leave wildcards to the program.
    return [given] if path.exists() else sorted(glob.glob(given)) or [given]  # noqa: PTH207


def _print_plainly(picture: str, found: list[dict[str, Any]]) -> None:
    print(f"{picture}: {len(found)} card(s), {sum(card['card'] is not None for card in found)} named")
    for card in found:
        x, y = geometry.centre(np.array(card["corners"]))
        beneath = "" if card["under"] is None else f", under {label(found[card['under']])}"
        print(f"  at {x:5.0f},{y:5.0f}  {label(card)}{beneath}")
