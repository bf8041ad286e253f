"""Card outlines. A quad is four corners, clockwise on screen, whose first edge is one of the card's short ones."""

import cmath
import math
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Quad = NDArray[Any]
Point = NDArray[Any]
Grid = NDArray[Any]
Corners = tuple[tuple[float, float], ...]

_CORNER_SIGNS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def rectangle(x: float, y: float, length: float, width: float, angle_rad: float = 0) -> Quad:
    turn = complex(math.cos(angle_rad), math.sin(angle_rad)) / 2
    corners = [complex(x, y) + complex(across * width, down * length) * turn for across, down in _CORNER_SIGNS]
    return np.array([(corner.real, corner.imag) for corner in corners], np.float32)


def centre(quad: Quad) -> Point:
    return np.asarray((quad[0] + quad[1] + quad[2] + quad[3]) / 4)


def place(quad: Quad) -> complex:
    """The centre as a plain number, which is far quicker to compare with many others."""
    a, b, c, d = quad.tolist()
    return complex(a[0] + b[0] + c[0] + d[0], a[1] + b[1] + c[1] + d[1]) / 4


def projected(points: Grid, homography: Grid) -> Grid:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, float).reshape(1, -1, 2), homography)).reshape(
        np.shape(points)
    )


def length(quad: Quad) -> float:
    a, b, c, d = quad.tolist()
    return (math.dist(a, d) + math.dist(b, c)) / 2


def width(quad: Quad) -> float:
    a, b, c, d = quad.tolist()
    return (math.dist(a, b) + math.dist(d, c)) / 2


def _axes(quad: Quad) -> tuple[Point, Point]:
    """Across and down the card, each the sum of two opposite edges."""
    return quad[1] - quad[0] + quad[2] - quad[3], quad[3] - quad[0] + quad[2] - quad[1]


def angle(quad: Quad) -> float:
    """Radians clockwise from upright."""
    a, b, c, d = (complex(x, y) for x, y in quad.tolist())
    return cmath.phase(b - a + c - d - 1j * (d - a + c - b))


def distance(first: Quad, second: Quad) -> float:
    a, b, c, d = (first - second).tolist()  # Plain floats: this is asked of every pair of cards in every frame.
    return math.hypot(a[0] + b[0] + c[0] + d[0], a[1] + b[1] + c[1] + d[1]) / 4


def skew(first: Quad, second: Quad) -> float:
    """The angle between two cards' long sides, whichever way up they lie: 0 to a quarter turn."""
    return abs(math.remainder(angle(first) - angle(second), math.pi))


def slant(quad: Quad, aspect: float) -> float:
    """The angle from which a card of this width over length looks like the quad: 0 if from straight above."""
    across, down = _axes(quad)
    most, least = np.linalg.svd([across / aspect, down], compute_uv=False)
    return math.acos(least / most)


def half_turned(quad: Quad) -> Quad:
    return quad[[2, 3, 0, 1]]


def facing_like(quad: Quad, other: Quad) -> Quad:
    return quad if math.cos(angle(quad) - angle(other)) >= 0 else half_turned(quad)


def grown(quad: Quad, factor: float) -> Quad:
    return np.asarray(centre(quad) + (quad - centre(quad)) * factor, np.float32)


def overlap(quad: Quad, other: Quad) -> float:
    """The share of the first that the other covers."""
    if distance(quad, other) > 0.75 * (length(quad) + length(other)):
        return 0
    # Clipped here, because OpenCV's intersectConvexConvex finds nothing when two edges lie on one line.
    shared = own = [complex(x, y) for x, y in quad.tolist()]
    for start, end in _edges([complex(x, y) for x, y in other.tolist()]):
        shared = inside_edge(shared, start, end)
    return min(1, max(0, area(shared)) / max(area(own), 1e-9))


def _edges(polygon: list[complex]) -> list[tuple[complex, complex]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def _cross(first: complex, second: complex) -> float:
    return (first.conjugate() * second).imag


def area(polygon: list[complex]) -> float:
    return sum(_cross(here, there) for here, there in _edges(polygon)) / 2


def is_convex(corners: Corners) -> bool:
    """And clockwise, with some area."""
    polygon = [complex(x, y) for x, y in corners]
    sides = [end - start for start, end in _edges(polygon)]
    return area(polygon) > 0 and all(_cross(side, following) > -1e-4 for side, following in _edges(sides))


def inside_edge(polygon: list[complex], start: complex, end: complex) -> list[complex]:
    kept = []
    for here, there in _edges(polygon):
        depth, next_depth = _cross(end - start, here - start), _cross(end - start, there - start)
        if depth >= 0:
            kept.append(here)
        if (depth >= 0) != (next_depth >= 0):
            kept.append(here + (there - here) * depth / (depth - next_depth))
    return kept


@cache
def _corner_shares(rows: int, columns: int) -> Grid:
    across, down = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    shares = [(1 - across) * (1 - down), across * (1 - down), across * down, (1 - across) * down]
    return np.dstack(shares).reshape(-1, 4)


def spots_on(quad: Quad, rows: int, columns: int) -> Grid:
    """The centres of a grid of cells laid over the card, as rows, columns, then x and y."""
    return np.asarray(_corner_shares(rows, columns) @ quad, np.float32).reshape(rows, columns, 2)


def contains(quad: Quad, spots: Grid) -> Grid:
    """For any convex polygon that runs clockwise."""
    edges, offsets = np.concatenate([quad[1:], quad[:1]]) - quad, spots[..., None, :] - quad
    return np.asarray((edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(axis=-1))


def to_corners(quad: Quad, digits: int | None = 4) -> Corners:
    return tuple((x, y) if digits is None else (round(x, digits), round(y, digits)) for x, y in quad.tolist())


def from_own_top_left(quad: Quad, landscape: bool) -> Quad:
    """A landscape card is matched after a clockwise quarter turn, which takes its top left to the second corner."""
    return quad[[1, 2, 3, 0]] if landscape else quad
