"""The table as the simulator measures it, and the pieces on it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from overlay_service.simulate.script import Edge, Holder, Player, Script, Side, Spot

EventType: TypeAlias = Literal["placed", "moved", "turned", "flipped", "removed"]

# Lengths throughout the simulator are pixels of a picture this size, taken from straight above.
STAGE = (1280, 720)
CARD_SIZE = (84, 115)  # In its sleeve, at a scale of 1.

# Right and down, for player 0.
OUTWARDS: dict[Edge, tuple[int, int]] = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0)}


@dataclass(frozen=True, slots=True)
class Piece:
    """A card, or a die if it has pips, at rest."""

    key: str
    card: str
    player: Player
    x: float
    y: float
    angle_deg: float  # Clockwise.
    side: Side = "front"
    sideways: bool = False
    pips: int = 0
    holder: Holder = "sleeve"
    layer: float = 0  # Higher lies on lower.
    host: str = ""  # The key of the card it was tucked under.
    contrary: bool = False  # Upside down, or sideways to the left.


@dataclass(frozen=True, slots=True)
class Carry:
    """A piece in a hand. `path` holds its pose at given times, off the picture where it enters or leaves."""

    type: EventType
    path: tuple[tuple[float, Piece], ...]
    grip: tuple[float, float] = (8, 24)  # The fingertips, from the card's centre, as its owner sees it.
    slides: bool = False  # The last leg is along the table.
    lets_go: bool = False  # The fingers back off a little, and wait.
    spell: bool = False  # It will hardly lie on the table, or it goes straight onto a pile.
    rides: bool = False  # Under another card, in the same hand.

    @property
    def start_s(self) -> float:
        return self.path[0][0]

    @property
    def touchdown_s(self) -> float:
        return self.path[-2 if self.slides else -1][0]

    @property
    def end_s(self) -> float:
        return self.path[-1][0]

    @property
    def piece(self) -> Piece:
        return self.path[0 if self.type == "removed" else -1][1]


def ease(progress: float) -> float:
    """The minimum-jerk curve, which human reaching follows closely."""
    progress = min(1.0, max(0.0, progress))
    return progress**3 * (10 - 15 * progress + 6 * progress**2)


def on_stage(spot: Spot) -> tuple[float, float]:
    return spot[0] * STAGE[0], spot[1] * STAGE[1]


def scale_of(script: Script) -> float:
    """Cards, dice and hands all shrink together, as under a higher camera."""
    return script.card_length * STAGE[0] / CARD_SIZE[1] if script.card_length else 1


def beyond_edge(player: Player, x: float, distance: float) -> tuple[float, float]:
    """Where a hand that is bound for `x` waits, out of the picture."""
    return (x + STAGE[0] / 2) / 2 + (-70 if player else 70), -distance if player else STAGE[1] + distance
