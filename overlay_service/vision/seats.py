"""Where the players sit, and which part of the table is whose."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad

MOST_PLAYERS = 4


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


@dataclass(frozen=True, slots=True)
class Share:
    """One player's part of the table. Points on the table are fractions of it, as x + yj."""

    origin: complex  # The far corner at the player's left.
    across: complex  # From their left to their right.
    inwards: complex  # From the far edge to their own.

    def to_table(self, own: complex) -> complex:
        return self.origin + own.real * self.across + own.imag * self.inwards

    def to_own(self, point: complex) -> complex:
        return complex(((point - self.origin) / self.across).real, ((point - self.origin) / self.inwards).real)

    def distance(self, point: complex) -> float:
        own = self.to_own(point)
        return abs(point - self.to_table(complex(min(max(own.real, 0), 1), min(max(own.imag, 0), 1))))


def _share_of_edge(side: Side, edges: set[Side]) -> Share:
    column = 1 / len(edges)
    left, right = column * (Side.LEFT in edges), 1 - column * (Side.RIGHT in edges)
    depth = 0.5 if {Side.BOTTOM, Side.TOP} <= edges else 1
    return {
        Side.BOTTOM: Share(complex(left, 1 - depth), right - left, depth * 1j),
        Side.TOP: Share(complex(right, depth), left - right, -depth * 1j),
        Side.LEFT: Share(left, 1j, -column),
        Side.RIGHT: Share(complex(right, 1), -1j, column),
    }[side]


@cache
def shares(sides: tuple[Side, ...]) -> tuple[Share, ...]:
    """Each edge has an equal part. Players at one edge split it, and are listed clockwise."""
    found = []
    for index, side in enumerate(sides):
        whole, count = _share_of_edge(side, set(sides)), sides.count(side)
        to_the_left = sides[index + 1 :].count(side)
        found.append(Share(whole.to_table(to_the_left / count), whole.across / count, whole.inwards))
    return tuple(found)


def seat_at(sides: Sequence[Side], point: complex) -> int:
    return min(range(len(sides)), key=lambda seat: round(shares(tuple(sides))[seat].distance(point), 9))


def nearest_side(sides: Sequence[Side], card: Quad, area: Quad) -> int:
    return seat_at(sides, complex(*(geometry.centre(card) - area.min(axis=0)) / np.ptp(area, axis=0)))


def clockwise(sides: Sequence[Side]) -> list[int]:
    chairs = [share.to_table(0.5 + 1j) - (0.5 + 0.5j) for share in shares(tuple(sides))]
    return sorted(range(len(sides)), key=lambda seat: cmath.phase(chairs[seat]))
