"""Each stretch of time for which a card lay untouched, for holding a tracker to."""

import math
from dataclasses import dataclass, replace

from overlay_service.simulate.motion import Hands
from overlay_service.simulate.script import Script
from overlay_service.simulate.stage import Carry, EventType, Piece
from overlay_service.simulate.timeline import Timeline

_CARD_RADIUS = 45
_STEP_S = 0.1


@dataclass(frozen=True, slots=True)
class Stay:
    piece: Piece
    start_s: float
    arrival: Carry | None = None  # None if it lay there from the start.
    end_s: float = math.inf
    departure: EventType | None = None
    cleared_s: float = math.inf  # When its spot was first clear of arms afterwards.

    @property
    def face_up(self) -> bool:
        return self.piece.side != "down"

    @property
    def tucked(self) -> bool:
        return bool(self.piece.host)


def stays_of(script: Script) -> list[Stay]:
    """In the order in which they began. Dice and decks are left out."""
    timeline = Timeline(script)
    hands = Hands(script, timeline)

    def cleared(piece: Piece, t: float) -> float:
        while any(
            hand.gap_to(piece.x, piece.y, timeline.scale) < _CARD_RADIUS * timeline.scale for hand in hands.at(t)
        ):
            t += _STEP_S
        return t

    lying = {piece.key: Stay(piece, 0) for piece in timeline.opening}
    over = []
    for carry in timeline.carries:
        if stay := lying.pop(carry.piece.key, None):
            cleared_s = cleared(stay.piece, carry.start_s)
            over.append(replace(stay, end_s=carry.start_s, departure=carry.type, cleared_s=cleared_s))
        if carry.type != "removed" and not carry.piece.pips:
            lying[carry.piece.key] = Stay(carry.piece, carry.end_s, carry)
    return sorted((*over, *lying.values()), key=lambda stay: stay.start_s)
