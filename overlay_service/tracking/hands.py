"""Hands of cards held over the table."""

import math

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.tracking.patience import Patience
from overlay_service.vision.overlaps import lies_flat, rest_of_fan
from overlay_service.vision.sighting import Sighting

_FANNED_RAD = (0.12, 1.35)
_FAN_REACH = 1.3


class Hands:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._lately: list[tuple[Quad, float]] = []
        self._fanned: list[Sighting] = []
        self._covered: list[Quad] = []
        self._hints: list[tuple[complex, float]] = []  # Where and when anything looked held, however faintly.
        self.cards: list[Quad] = []  # All that may be hiding a card on the table.

    def note(self, strangers: list[Sighting], t: float) -> None:
        """`strangers` are the sightings that show no known card. A held card is remembered through a few readings."""
        now = [sighting.quad for sighting in strangers if sighting.raised or (sighting.held and not sighting.faint)]
        self._lately = [(quad, t) for quad in now] + [
            (quad, seen_at)
            for quad, seen_at in self._lately
            if t - seen_at < self._patience.fan_s and not any(geometry.distance(quad, other) < 0.5 for other in now)
        ]
        held = [quad for quad, seen_at in self._lately if t - seen_at < self._patience.held_s]
        self._fanned = rest_of_fan(held, strangers)
        self._hints = [hint for hint in self._hints if t - hint[1] < self._patience.fan_s]
        self._hints += [(one.place, t) for one in strangers if one.held]
        self._covered = [one.quad for one in strangers if one.covered]
        too_large = self._patience.oversized if self._lately else math.inf
        faint = [one.quad for one in strangers if one.faint and (one.held or one.size > too_large)]
        self.cards = held + faint + [sighting.quad for sighting in (*self._fanned, *rest_of_fan(faint, strangers))]

    def holds(self, sighting: Sighting) -> bool:
        return any(one.quad is sighting.quad for one in self._fanned)

    def confuses(self, sighting: Sighting, rested_s: float) -> bool:
        """What overlaps a hand of cards is one of them, or a piece of what they hide, unless it is seen to lie flat."""
        if lies_flat(sighting) or rested_s >= self._patience.rest_raised_s:
            return False
        is_nameless_face = sighting.face_up and not (sighting.identity or sighting.covered)
        if is_nameless_face and any(abs(place - sighting.place) < _FAN_REACH for place, _ in self._hints):
            return True
        # Fingers at the picture's edge can go undetected, and then only the fan's shape gives it away.
        fanned = [
            quad for quad in self._covered if _FANNED_RAD[0] < geometry.skew(quad, sighting.quad) < _FANNED_RAD[1]
        ]
        near = fanned if sighting.identity else fanned + self.cards
        return any(geometry.overlap(sighting.quad, quad) > self._patience.covering_share for quad in near)

    def may_hold(self, sighting: Sighting, in_view: list[Quad]) -> bool:
        """For a card that is at rest. `in_view` are the cards that are known to lie on the table."""
        patience = self._patience
        lies_under_one = any(geometry.overlap(sighting.outline, quad) > patience.covering_share for quad in in_view)
        if lies_under_one or not sighting.covered:
            return False
        reach = min((geometry.distance(quad, sighting.outline) for quad, _ in self._lately), default=9)
        return reach < 1.5 or not sighting.identity or abs(sighting.size - 1) > patience.flat
