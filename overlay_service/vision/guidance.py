"""What the tracker tells vision with each frame. Places are on the table's plane."""

from dataclasses import dataclass

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.vision.matcher import Spot
from overlay_service.vision.reader import Request
from overlay_service.vision.sighting import Identity, Sighting

_SAME_SPOT = 0.1
_SLIDING_REACH = 1.3
_CROSSWISE_RAD = 0.9  # The detector often outlines a strip crosswise, and one edge of a card is much like the next.


@dataclass(frozen=True, slots=True)
class Guidance:
    """Whatever it does not mention is new, and is read at once."""

    read: tuple[tuple[complex, Request], ...] = ()
    leave: tuple[complex, ...] = ()
    glimpsed: tuple[tuple[Quad, Identity], ...] = ()  # Named on the move, and not yet seen at rest.
    probes: tuple[Spot, ...] = ()  # Where one of those would lie if it has been slid under another.
    settled: tuple[Sighting, ...] = ()  # Named cards that were just seen at rest, and so show the table's plane.
    knows_cards: bool = False  # Some card has a name, which proves that the card size is right.

    def request_for(self, sighting: Sighting, is_fresh: bool) -> Request | None:
        """A sighting is fresh if the picture round it has changed since the last frame."""
        here = sighting.place
        request = next((request for place, request in self.read if abs(place - here) < _SAME_SPOT), None)
        if request is None and (not is_fresh or any(abs(place - here) < _SAME_SPOT for place in self.leave)):
            return None
        expected = tuple(
            identity
            for quad, identity in (self.glimpsed if sighting.covered else ())
            if abs(geometry.place(quad) - here) < _SLIDING_REACH and geometry.skew(quad, sighting.quad) < _CROSSWISE_RAD
        )
        if request:
            return Request(request.thorough, request.expected + expected)
        return Request(expected=expected) if sighting.face_up and (expected or not sighting.faint) else None
