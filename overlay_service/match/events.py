"""Everything that a match's log can hold. Each is stored as it stands, so a change here is a new format."""

from dataclasses import dataclass
from enum import StrEnum

from overlay_service.match.state import ListedCard, Player
from overlay_service.tracking.events import Calibrated, TableEvent
from overlay_service.vision.sighting import Identity


@dataclass(frozen=True, slots=True)
class Began:
    players: tuple[Player, ...]


@dataclass(frozen=True, slots=True)
class LifeChanged:
    player: int
    change: int


@dataclass(frozen=True, slots=True)
class LifeSet:
    player: int
    life: int


@dataclass(frozen=True, slots=True)
class PlayerNamed:
    player: int
    name: str


@dataclass(frozen=True, slots=True)
class DeckListed:
    player: int
    cards: tuple[ListedCard, ...]


@dataclass(frozen=True, slots=True)
class Corrected:
    instance: int
    identity: Identity | None  # None takes its name off the air.


@dataclass(frozen=True, slots=True)
class Played:
    instance: int


@dataclass(frozen=True, slots=True)
class Withdrawn:
    target: int


@dataclass(frozen=True, slots=True)
class Undone:
    target: int


@dataclass(frozen=True, slots=True)
class Redone:
    target: int


Event = (
    Began
    | Calibrated
    | TableEvent
    | LifeChanged
    | LifeSet
    | PlayerNamed
    | DeckListed
    | Corrected
    | Played
    | Withdrawn
    | Undone
    | Redone
)


class Author(StrEnum):
    SETUP = "setup"
    CAMERA = "camera"
    RULES = "rules"  # What they infer can be withdrawn.
    OPERATOR = "operator"  # What they do can be undone.


@dataclass(frozen=True, slots=True)
class Entry:
    id: int  # Its place in the log, from 1.
    t: float
    author: Author
    event: Event
    cause: int | None = None  # The entry that it was inferred from, and with which it stands or falls.
