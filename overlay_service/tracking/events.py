"""What happens on the table. Positions are on the table's plane, in card lengths."""

from dataclasses import dataclass
from enum import StrEnum

from overlay_service.geometry import Corners
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.sighting import Identity


class Change(StrEnum):
    PLACED = "placed"
    NAMED = "named"
    MOVED = "moved"
    TURNED = "turned"
    FLIPPED = "flipped"
    REMOVED = "removed"
    # These keep the overlay true, but are not part of the match's story.
    LIFTED = "lifted"  # Gone from its place, and not yet known to be moved or removed.
    ADJUSTED = "adjusted"  # Put back where it was, or covered or uncovered.


@dataclass(frozen=True, slots=True)
class TableCard:
    """One physical card."""

    instance: int
    corners: Corners
    face_up: bool = True
    identity: Identity | None = None
    confidence: float = 0
    under: int | None = None


@dataclass(frozen=True, slots=True)
class TableEvent:
    t: float
    change: Change
    card: TableCard  # As it is after the change.
    opening: bool = False  # It lies where it lay when the camera came on.


@dataclass(frozen=True, slots=True)
class Calibrated:
    t: float
    calibration: Calibration


Event = TableEvent | Calibrated
