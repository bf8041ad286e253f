"""`--deck` and `--seats`."""

import logging
from enum import StrEnum
from typing import Annotated

import typer

from overlay_service.decks.decklist import Decklist
from overlay_service.decks.reading import open_decklist
from overlay_service.errors import InputError
from overlay_service.vision.gallery import Gallery
from overlay_service.vision.seats import Side

log = logging.getLogger(__name__)


class Seats(StrEnum):
    BOTTOM_TOP = "bottom-top"
    LEFT_RIGHT = "left-right"

    @property
    def sides(self) -> tuple[Side, ...]:
        return tuple(map(Side, self.split("-")))


SeatsOption = Annotated[Seats, typer.Option("--seats", help="Where the players sit in the picture.")]
Decks = Annotated[
    list[str] | None, typer.Option("--deck", metavar="FILE", help="A decklist: the first player's, then the second's.")
]


def check_decks(given: list[str] | None) -> None:
    """Before the cards are learnt, which can take a while."""
    if len(given or ()) > 2:
        raise InputError("There are more decklists than players. Give --deck once or twice.")


def load_decks(given: list[str] | None, gallery: Gallery) -> list[Decklist]:
    decks = [open_decklist(one, gallery.catalogue) for one in given or ()]
    for deck in decks:
        for line in deck.unread:
            log.warning("%s, %s", deck.source, line)
    return decks
