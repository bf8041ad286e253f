"""A clean picture of a card that nobody has a scan of: its edges are found in the photo, and it is squared up."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture, scaled

_WORKING_PX = 200  # A card's length while its edges are looked for.
_STATIONS = 24  # Along each edge, clear of the rounded corners.
_FAINTEST_EDGE = 3  # Of 255, across two pixels.
_CUT_PX = (280, 1050)  # The least and the most that a cut card's length is.


class _Search(NamedTuple):
    reach_px: int
    lean_px: int  # From one end of an edge to the other.
    step_px: float
    outward_px: float  # Where the edge is expected.
    doubt_px: float
    fair_edge: float  # Sharper than this is hardly better.


# The inside of a border is often sharper than the card's edge, so round a lone card the outer of two fair edges wins.
_ALONE = _Search(18, 60, 1, outward_px=7, doubt_px=18, fair_edge=14)
_AMONG_OTHERS = _Search(18, 60, 1, outward_px=0, doubt_px=9, fair_edge=40)
_CLOSER = _Search(3, 6, 0.5, outward_px=0, doubt_px=3, fair_edge=255)


@cache
def _lines(search: _Search) -> tuple[Grid, Grid, Grid]:
    """Every straight edge within reach: its offsets and leans, and where it crosses each station."""
    offsets = np.arange(-search.reach_px, search.reach_px + 0.1, search.step_px)
    leans = np.arange(-search.lean_px, search.lean_px + 0.1, 2 * search.step_px)
    along = np.linspace(-0.4, 0.4, _STATIONS)
    return offsets, leans, offsets[:, None, None] + leans[None, :, None] * along


def _sharpness(slopes: Grid, spots: Grid, outward: complex) -> Grid:
    """Of each line: the step in colour that most of its stations share, so that pips and art do not count."""
    x, y = (axis.reshape(-1, _STATIONS).astype(np.float32) for axis in (spots.real, spots.imag))
    across = cv2.remap(slopes[0] * outward.real + slopes[1] * outward.imag, x, y, cv2.INTER_LINEAR)
    usual = across.sum(axis=1)
    shared = np.einsum("lsc,lc->ls", across, usual / (np.linalg.norm(usual, axis=1, keepdims=True) + 1e-6))
    return np.asarray(np.sort(shared, axis=1)[:, _STATIONS // 6 : _STATIONS // 2].mean(axis=1).reshape(spots.shape[:2]))


def _edge(slopes: Grid, start: complex, end: complex, search: _Search) -> tuple[complex, complex, float]:
    """Two points of the edge that runs near these two, and how sharp it is."""
    offsets, leans, crossings = _lines(search)
    outward = (end - start) / abs(end - start) * -1j
    sharpness = _sharpness(
        slopes, start + (end - start) * np.linspace(0.1, 0.9, _STATIONS) + outward * crossings, outward
    )
    fairness = np.log(sharpness.clip(1e-3, search.fair_edge)) + 0.1 * np.log(sharpness.clip(1e-3))
    doubt = np.add.outer(((offsets - search.outward_px) / search.doubt_px) ** 2, 0.2 * (leans / search.lean_px) ** 2)
    is_a_peak = sharpness >= cv2.dilate(sharpness, np.ones((5, 5), np.uint8))
    best = np.unravel_index(np.where(is_a_peak, fairness - doubt, -np.inf).argmax(), sharpness.shape)
    if sharpness[best] < _FAINTEST_EDGE:
        return start, end, 0
    offset, lean = offsets[best[0]], leans[best[1]]
    return start + outward * (offset - lean / 2), end + outward * (offset + lean / 2), float(sharpness[best])


def _crossing(first: tuple[complex, complex], second: tuple[complex, complex]) -> complex:
    along, other = first[1] - first[0], second[1] - second[0]
    return first[0] + along * ((second[0] - first[0]) / other).imag / (along / other).imag


def _surroundings(picture: Picture, quad: Quad, length_px: float) -> tuple[Picture, Grid, Grid]:
    """The part of the picture round a card, shrunk so that it is no longer than that; its origin, and its scale."""
    reach, size = geometry.grown(quad, 1.5), np.array(picture.shape[1::-1])
    origin = reach.min(axis=0).clip(0, size - 2).astype(int)
    end = reach.max(axis=0).clip(origin + 2, size).astype(int)
    width, height = np.ceil((end - origin) * length_px / geometry.length(quad)).astype(int).tolist()
    part = scaled(picture[origin[1] : end[1], origin[0] : end[0]], width, height)
    return part, origin, np.array([width, height]) / (end - origin)


def snapped(picture: Picture, quad: Quad, is_alone: bool = False) -> tuple[Quad, float]:
    """The outline moved onto the card's edges, and the sharpness of the faintest: 0 if one could not be seen."""
    part, origin, scale = _surroundings(picture, quad, _WORKING_PX)
    soft = cv2.GaussianBlur(part.astype(np.float32), (0, 0), 0.8)
    slopes = np.array([cv2.Sobel(soft, -1, *way, ksize=1) for way in ((1, 0), (0, 1))])
    corners = [complex(x, y) for x, y in ((quad - origin) * scale - 0.5).tolist()]
    for search in (_ALONE if is_alone else _AMONG_OTHERS, _CLOSER):
        edges = [_edge(slopes, corners[side], corners[(side + 1) % 4], search) for side in range(4)]
        corners = [_crossing(edges[side - 1][:2], edges[side][:2]) for side in range(4)]
    fitted = (np.array([(corner.real, corner.imag) for corner in corners]) + 0.5) / scale + origin
    return fitted.astype(np.float32), min(edge[2] for edge in edges)


def upright(quad: Quad) -> Quad:
    """Its corners from the top left, as it lies in the picture."""
    quarters = round(geometry.angle(quad) / (math.pi / 2))
    return np.roll(quad, quarters, axis=0)


def cut_out(picture: Picture, corners: Quad, aspect: float | None = None) -> Picture:
    """`corners` run clockwise from the card's own top left. A tilted camera needs its true width over length."""
    length = geometry.length(corners)
    sides = np.array([aspect * length if aspect else geometry.width(corners), length])
    zoom = np.clip(sides.max(), *_CUT_PX) / sides.max()
    width, height = np.rint(sides * zoom).astype(int).tolist()
    part, origin, scale = _surroundings(picture, corners, min(1, zoom) * length)
    outline = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
    warp = cv2.getPerspectiveTransform(((corners - origin) * scale - 0.5).astype(np.float32), outline)
    return cv2.warpPerspective(part, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
