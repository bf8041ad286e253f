"""Where the zones are on the table, and how cards lie among them."""

import cmath
import math
from functools import lru_cache

import numpy as np

from overlay_service import geometry
from overlay_service.games.pack import Pack
from overlay_service.geometry import Corners, Quad
from overlay_service.match.state import CardInPlay, MatchState, Place
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.seats import Side, seat_at, shares

_REMEMBERED = 4096  # Every card is asked about after every change, and few of them have moved.
_SAME_SPOT = 0.5
_UPRIGHT = 0.85  # A cosine.


def centre_of(corners: Corners) -> complex:
    return sum(complex(x, y) for x, y in corners) / len(corners)


@lru_cache(_REMEMBERED)
def angle_of(corners: Corners) -> float:
    return geometry.angle(np.array(corners))


@lru_cache(_REMEMBERED)
def _overlap(corners: Corners, other: Corners) -> float:
    return geometry.overlap(np.array(corners), np.array(other))


def overlap(known: CardInPlay, other: CardInPlay) -> float:
    return _overlap(known.card.corners, other.card.corners)


def is_same_spot(known: CardInPlay, other: CardInPlay) -> bool:
    return abs(centre_of(known.card.corners) - centre_of(other.card.corners)) < _SAME_SPOT


@lru_cache(_REMEMBERED)
def _is_inside(point: complex, corners: Corners) -> bool:
    return bool(geometry.contains(np.array(corners), np.array([point.real, point.imag])))


@lru_cache(_REMEMBERED)
def _located(point: complex, calibration: Calibration, sides: tuple[Side, ...]) -> tuple[complex, int]:
    x, y = geometry.projected(np.array([point.real, point.imag]), calibration.table_to_area).clip(0, 1).tolist()
    return complex(x, y), seat_at(sides, complex(x, y))


class Layout:
    """The pack's zones, but for those that the operator has drawn anew."""

    def __init__(self, state: MatchState, pack: Pack, calibration: Calibration) -> None:
        self._pack, self._calibration, self._sides = pack, calibration, state.sides
        drawn = (one for one in reversed(list(state.drawn.items())) if one[0][0] in pack.zones)
        self._drawn = dict(sorted(drawn, key=lambda one: round(geometry.area([complex(*at) for at in one[1]]), 2)))

    def drawn_round(self, known: CardInPlay) -> list[Place]:
        """The smallest first, and of equals the latest."""
        point = centre_of(known.card.corners)
        return [place for place, corners in self._drawn.items() if _is_inside(point, corners)]

    def seat_under(self, known: CardInPlay) -> int:
        return _located(centre_of(known.card.corners), self._calibration, self._sides)[1]

    def seat_faced(self, known: CardInPlay) -> int | None:
        """That for which it is upright, if it reaches into that seat's part of the table."""
        angle = angle_of(known.card.corners)
        foot = centre_of(known.card.corners) + cmath.rect(0.5, angle) * 1j
        seat = _located(foot, self._calibration, self._sides)[1]
        return seat if math.cos(angle - self._sides[seat].facing_rad) > _UPRIGHT else None

    def laid_out_round(self, known: CardInPlay) -> list[Place]:
        point, seat = _located(centre_of(known.card.corners), self._calibration, self._sides)
        own = shares(self._sides)[seat].to_own(point)
        found: list[Place] = []
        for name, zone in self._pack.zones.items():
            place, at = ((name, None), point) if zone.shared else ((name, seat), own)
            if zone.area and place not in self._drawn:
                left, far, right, near = zone.area
                if left <= round(at.real, 6) <= right and far <= round(at.imag, 6) <= near:
                    found.append(place)
        return found

    def outlines(self) -> dict[Place, Quad]:
        """On the table's plane."""
        found: dict[Place, Quad] = {}
        for name, zone in self._pack.zones.items():
            if zone.area:
                left, far, right, near = zone.area
                box = [complex(left, far), complex(right, far), complex(right, near), complex(left, near)]
                for seat in [None] if zone.shared else range(len(self._sides)):
                    points = box if seat is None else map(shares(self._sides)[seat].to_table, box)
                    fractions = np.array([(point.real, point.imag) for point in points])
                    found[name, seat] = geometry.projected(fractions, self._calibration.area_to_table)
        return found | {place: np.array(corners) for place, corners in self._drawn.items()}
