"""What really happened in a script, for tests to hold the tracker to. The demo never reads it."""

import math
from dataclasses import dataclass

from overlay_service import geometry
from overlay_service.simulate.script import Player, Script, Side, Spot
from overlay_service.simulate.stage import CARD_SIZE, STAGE, EventType, Piece
from overlay_service.simulate.timeline import Timeline

COVERED_FRACTION = 0.1  # Less than this is two neighbours touching.


@dataclass(frozen=True, slots=True)
class ExpectedEvent:
    t: float
    type: EventType
    key: str
    card: str
    side: Side


@dataclass(frozen=True, slots=True)
class LyingCard:
    key: str
    card: str
    centre: Spot
    face_up: bool
    sideways: bool
    covered: bool
    side: Side
    player: Player


def expected_events(script: Script) -> list[ExpectedEvent]:
    """In time order. The opening cards are placed at 0 s, and a card that another covers is not removed."""
    timeline = Timeline(script)
    events = [ExpectedEvent(0.0, "placed", piece.key, piece.card, piece.side) for piece in timeline.opening]
    for carry in timeline.carries:
        if not carry.piece.pips:
            t = carry.start_s if carry.type == "removed" else carry.end_s
            events.append(ExpectedEvent(t, carry.type, carry.piece.key, carry.piece.card, carry.piece.side))
    return sorted(events, key=lambda event: event.t)


def cards_at(script: Script, t: float) -> list[LyingCard]:
    """Lowest first. Decks, and cards that a hand is moving, are left out."""
    timeline = Timeline(script)
    cards = [piece for piece in timeline.resting(t) if not piece.pips]
    return [
        LyingCard(
            key=card.key,
            card=card.card,
            centre=(card.x / STAGE[0], card.y / STAGE[1]),
            face_up=card.side != "down",
            sideways=card.sideways,
            covered=any(_overlap(card, above, timeline.scale) > COVERED_FRACTION for above in cards[index + 1 :]),
            side=card.side,
            player=card.player,
        )
        for index, card in enumerate(cards)
    ]


def _overlap(first: Piece, second: Piece, scale: float) -> float:
    one, other = (
        geometry.rectangle(card.x, card.y, max(CARD_SIZE) * scale, min(CARD_SIZE) * scale, math.radians(card.angle_deg))
        for card in (first, second)
    )
    return geometry.overlap(one, other)
