"""What is asked of a source, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from overlay_service.cards.printing import Printing
from overlay_service.cards.sheet import Row
from overlay_service.decks.decklist import Decklist, Entry
from overlay_service.importing.manners import Manners
from overlay_service.text import MAX_NAME_LENGTH

MAX_PICTURES = 200_000
_LONGEST_CELL = 30_000  # A spreadsheet takes no more.

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Wish:
    sets: Sequence[str] = ()
    search: str | None = None
    decks: Sequence[Decklist] = ()
    everything: bool = False
    standard: bool = False
    languages: Sequence[str] = ()

    @property
    def entries(self) -> list[Entry]:
        return [entry for deck in self.decks for entry in deck.played]


@dataclass(frozen=True, slots=True)
class Cell:
    """One card of a sprite sheet, counted along the rows from 0."""

    index: int
    columns: int
    rows: int
    is_sideways: bool = False


@dataclass(frozen=True, slots=True)
class Offer:
    printing: Printing  # Its file is where it goes in the card folder.
    source: str | Path | None  # An address, a file, or None if the source has no picture of it.
    manners: Manners | None = None
    cell: Cell | None = None
    only_if_unique: bool = False  # A back that others share is no face.
    problem: str = "the source has no picture of it."  # If it has no source.


def printing_of(file: str, card: str, name: str, face: str = "", text: str = "", /, **details: object) -> Printing:
    cells = {column: str(cell).strip()[:_LONGEST_CELL] for column, cell in details.items() if cell is not None}
    row = Row.of(cells | {"name": name[:MAX_NAME_LENGTH]})
    return Printing(
        file, card[:_LONGEST_CELL], row.name, face, text.replace("\r\n", "\n").strip()[:_LONGEST_CELL], row.details
    )


def batches(items: Sequence[Item], size: int) -> list[list[Item]]:
    rest = iter(items)
    return list(iter(lambda: list(islice(rest, size)), []))
