import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad


class Side(StrEnum):
    """An edge of the camera's picture."""

    BOTTOM = "bottom"
    TOP = "top"
    LEFT = "left"
    RIGHT = "right"

    @property
    def facing_rad(self) -> float:
        """The angle of a card that is upright for whoever sits there."""
        return {Side.BOTTOM: 0, Side.LEFT: 1, Side.TOP: 2, Side.RIGHT: 3}[self] * math.pi / 2


def nearest_side(sides: Sequence[Side], card: Quad, area: Quad) -> int:
    across, down = (geometry.centre(card) - area.min(axis=0)) / np.ptp(area, axis=0)
    away = {Side.BOTTOM: 1 - down, Side.TOP: down, Side.LEFT: across, Side.RIGHT: 1 - across}
    return min(range(len(sides)), key=lambda index: away[sides[index]])
