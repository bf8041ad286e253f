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
class ListedCard:
    count: int
    name: str
    section: str
    set: str = ""
    number: str = ""


@dataclass(frozen=True, slots=True)
class Correction:
    identity: Identity | None


@dataclass(frozen=True, slots=True)
class CardInPlay:
    card: TableCard
    player: int  # Whose side it was first put on. Attacking across the table does not change it.
    shown_at: float | None  # When its present face came into view; None if that was before we looked.
    lifted: bool = False
    correction: Correction | None = None

    @property
    def identity(self) -> Identity | None:
        """What it shows. The operator outranks the camera."""
        return (self.correction or self.card).identity if self.card.face_up else None


@dataclass(frozen=True, slots=True)
class Play:
    id: int  # That of its entry in the log.
    t: float
    instance: int
    identity: Identity
    player: int


@dataclass(frozen=True, slots=True)
class MatchState:
    players: tuple[Player, ...] = ()
    revision: int = 0
    t: float = 0
    calibration: Calibration | None = None
    cards: Mapping[int, CardInPlay] = field(default_factory=dict)
    plays: tuple[Play, ...] = ()  # The latest few.
    decks: Mapping[int, tuple[ListedCard, ...]] = field(default_factory=dict)  # By player. Never public.
    last_instance: int = 0

    def play_of(self, known: CardInPlay) -> Play | None:
        """That of the face which the card now shows."""
        own = (play for play in self.plays if play.instance == known.card.instance)
        return next((play for play in own if known.shown_at is not None and play.t >= known.shown_at), None)
