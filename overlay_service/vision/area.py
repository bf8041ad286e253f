"""Finding the table in the picture: the outermost long straight edges that have every card on one side."""

import cmath
import math
from collections.abc import Iterator

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Corners, Grid
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.calibration import WHOLE_PICTURE

_SIDE_PX = 320
_MOST_LINES = 60
_CONTRAST = 14  # Of 255, between the two sides of an edge.
_UNBROKEN = 0.6  # Arms cross a table's edge, and it ends at a corner.
_CUT_OFF = (0.015, 0.35)  # Of the picture. An edge that would take more is a line on the mat.

Edge = tuple[complex, complex]


def _straight_lines(small: Picture) -> Iterator[Edge]:
    lines = cv2.HoughLines(cv2.Canny(small, 30, 70), 1, math.pi / 360, max(10, min(small.shape[:2]) // 4))
    for distance, angle in [] if lines is None else lines.reshape(len(lines), -1)[:_MOST_LINES, :2].tolist():
        nearest, along = cmath.rect(distance, angle), cmath.rect(2 * _SIDE_PX, angle + math.pi / 2)
        yield nearest - along, nearest + along


def _is_a_border(small: Picture, edge: Edge) -> bool:
    """Unlike a printed line or a busy pattern, it has one colour on one side and another on the other."""
    height, width = small.shape[:2]
    spots, across = np.linspace(*edge, 2 * _SIDE_PX), 3j * (edge[1] - edge[0]) / abs(edge[1] - edge[0])
    spots = spots[(spots.real > 3) & (spots.real < width - 4) & (spots.imag > 3) & (spots.imag < height - 4)]
    if len(spots) < max(1, min(width, height) // 4):
        return False
    one, other = (small[side.imag.astype(int), side.real.astype(int)] for side in (spots + across, spots - across))
    steps = one.astype(float) - other
    usual = np.median(steps, axis=0)
    return bool((steps @ usual > _CONTRAST * np.linalg.norm(usual) * math.sqrt(3)).mean() > _UNBROKEN)


def find_area(picture: Picture, cards: Grid) -> Corners:
    """`cards` are points that must be inside it. They and the result are fractions of the picture."""
    width, height = (max(1, round(side * _SIDE_PX / max(picture.shape[:2]))) for side in picture.shape[1::-1])
    small = cv2.GaussianBlur(scaled(picture, width, height), (3, 3), 0)
    area = whole = [complex(x * width, y * height) for x, y in WHOLE_PICTURE]
    points = cards.reshape(-1, 2) @ [width, height * 1j]
    outermost: dict[int, tuple[float, Edge]] = {}
    for line in _straight_lines(small):
        for start, end in (line, line[::-1]):
            cut_off = 1 - geometry.area(geometry.inside_edge(whole, start, end)) / (width * height)
            holds_cards = (((points - start) / (end - start)).imag >= 0).all()
            if holds_cards and _CUT_OFF[0] < cut_off < _CUT_OFF[1] and _is_a_border(small, (start, end)):
                side = round(cmath.phase(end - start) / (math.pi / 2)) % 4
                if side not in outermost or cut_off < outermost[side][0]:
                    outermost[side] = cut_off, (start, end)
    for _, edge in outermost.values():
        area = geometry.inside_edge(area, *edge)
    return tuple((round(corner.real / width, 3), round(corner.imag / height, 3)) for corner in area)
