"""What is known about how a camera sees its table, in terms that survive a change of resolution."""

from dataclasses import dataclass

from overlay_service.geometry import Corners
from overlay_service.vision.perspective import Perspective


@dataclass(frozen=True, slots=True)
class Setup:
    """None for whatever is not known."""

    cards_across: float | None = None  # The picture's width, in card lengths at its centre.
    perspective: Perspective | None = None
    area: Corners | None = None  # Fractions of the picture, clockwise.

    def otherwise(self, other: "Setup") -> "Setup":
        return Setup(
            self.cards_across or other.cards_across, self.perspective or other.perspective, self.area or other.area
        )


UNKNOWN = Setup()
