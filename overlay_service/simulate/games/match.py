"""A simulated match: what the camera films, what the players enter, and what was true."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from overlay_service.games.layout import centre_of
from overlay_service.simulate.script import Script, Spot
from overlay_service.view.types import View
from overlay_service.vision.seats import Side

Enterable: TypeAlias = Literal["life", "damage", "counter", "phase", "pass_turn"]

_POINTING = 0.04  # Of the picture.


@dataclass(frozen=True, slots=True)
class Entered:
    """A public action. A player picks a card by pointing at it, and never says what it is."""

    t: float
    action: Enterable
    fields: Mapping[str, Any]
    pointing_at: Spot | None = None

    def body(self, view: View) -> dict[str, Any] | None:
        """None if the view has no card there."""
        if not self.pointing_at:
            return dict(self.fields)
        spot = complex(*self.pointing_at)
        away = {card.instance: abs(centre_of(card.corners) - spot) for card in view.cards if card.under is None}
        nearest = min(away, key=away.__getitem__, default=0)
        return {**self.fields, "instance": nearest} if away.get(nearest, math.inf) < _POINTING else None


@dataclass(frozen=True, slots=True)
class Lying:
    key: str
    name: str
    owner: int | None
    zone: str
    tapped: bool
    attached_to: str | None
    stats: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class TurnEnd:
    """For scoring only. The demo never reads it."""

    t: float
    cards: tuple[Lying, ...]  # All that lie face up, but for those in the depth of a pile.
    piles: Mapping[tuple[str, int | None], tuple[str, ...]]  # Names, lowest first.
    scores: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Match:
    sides: tuple[Side, ...]
    script: Script
    entered: tuple[Entered, ...]
    turn_ends: tuple[TurnEnd, ...]
