"""Hands of cards held over the table."""

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.tracking.patience import Patience
from overlay_service.vision.reader import rest_of_fan
from overlay_service.vision.sighting import Sighting


class Hands:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._held: list[tuple[Quad, float]] = []
        self._fanned: list[Sighting] = []

    @property
    def cards(self) -> list[Quad]:
        return [quad for quad, _ in self._held] + [sighting.quad for sighting in self._fanned]

    def note(self, strangers: list[Sighting], t: float) -> None:
        """`strangers` are the sightings that show no known card. A held card is remembered through a few readings."""
        held = [sighting.quad for sighting in strangers if sighting.raised or (sighting.held and not sighting.faint)]
        self._held = [(quad, t) for quad in held] + [
            (quad, seen_at)
            for quad, seen_at in self._held
            if t - seen_at < self._patience.held_s and not any(geometry.distance(quad, now) < 0.5 for now in held)
        ]
        self._fanned = rest_of_fan([quad for quad, _ in self._held], strangers)

    def holds(self, sighting: Sighting) -> bool:
        return any(one.quad is sighting.quad for one in self._fanned)
