"""What is known about a match at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from overlay_service.tracking.events import TableCard
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.seats import Side
from overlay_service.vision.sighting import Identity


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    side: Side
    life: int | None = None  # Hidden while nobody keeps it.


@dataclass(frozen=True, slots=True)
class CardInPlay:
    card: TableCard
    player: int  # Whose side it was first put on. Attacking across the table does not change it.
    shown_at: float | None  # When its present face came into view; None if that was before we looked.
    lifted: bool = False


@dataclass(frozen=True, slots=True)
class Play:
    id: int
    t: float
    instance: int
    identity: Identity
    player: int


@dataclass(frozen=True, slots=True)
class MatchState:
    players: tuple[Player, ...]
    revision: int = 0
    t: float = 0
    calibration: Calibration | None = None
    cards: Mapping[int, CardInPlay] = field(default_factory=dict)
    plays: tuple[Play, ...] = ()  # The latest few.


def new_match(*sides: Side) -> MatchState:
    return MatchState(tuple(Player(f"Player {number}", side) for number, side in enumerate(sides, 1)))
