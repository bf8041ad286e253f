"""`--deck` and `--seats`."""

import logging
import re
from typing import Annotated

import typer

from overlay_service.decks.decklist import Decklist
from overlay_service.decks.reading import open_decklist
from overlay_service.errors import InputError
from overlay_service.vision.gallery import Gallery
from overlay_service.vision.seats import MOST_PLAYERS, Side

log = logging.getLogger(__name__)


TWO_SEATS = "bottom-top"

SeatsOption = Annotated[
    str,
    typer.Option(
        "--seats",
        metavar="EDGES",
        help="Each player's edge of the picture, such as left-right or bottom-bottom-top-top.",
    ),
]
Decks = Annotated[
    list[str] | None, typer.Option("--deck", metavar="FILE", help="A decklist: the first player's, then the next's.")
]


def read_seats(given: str) -> tuple[Side, ...]:
    edges = re.findall(r"[^-,\s]+", given.lower())
    if not 0 < len(edges) <= MOST_PLAYERS or not set(edges) <= set(Side):
        raise InputError(
            f"--seats cannot be {given!r}. Give an edge for each of 1 to {MOST_PLAYERS} players, from "
            f"{', '.join(Side)}: for example bottom-top or left-right."
        )
    return tuple(map(Side, edges))


def check_decks(given: list[str] | None, players: int) -> None:
    """Before the cards are learnt, which can take a while."""
    if len(given or ()) > players:
        raise InputError("There are more decklists than players. Give --deck at most once for each of the --seats.")


def load_decks(given: list[str] | None, gallery: Gallery) -> list[Decklist]:
    decks = [open_decklist(one, gallery.catalogue) for one in given or ()]
    for deck in decks:
        for line in deck.unread:
            log.warning("%s, %s", deck.source, line)
    return decks
