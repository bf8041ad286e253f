"""The detector's view of a whole table, renewed only where the picture has changed."""

import cv2
import numpy as np

from overlay_service.geometry import Grid
from overlay_service.pictures import Picture
from overlay_service.vision.detector import (
    ARM,
    NOMINAL_LENGTH_PX,
    SIDE_MULTIPLE_PX,
    STRIDE_PX,
    Detection,
    Detector,
    cluster,
)
from overlay_service.vision.surface import CELLS_A_CARD, changed

# Work is done in blocks of the detector's coarsest stride, so that a part gives the same votes as the whole.
_BLOCK_PX = SIDE_MULTIPLE_PX
_CELL_PX = NOMINAL_LENGTH_PX // CELLS_A_CARD
_CHANGED_CELLS = 3  # Fewer in a block are noise.
_AFFECTED_BLOCKS = 1  # A change alters the votes this far away.
_CONTEXT_BLOCKS = 2  # And those votes need this much picture round them.

Area = tuple[int, int, int, int]  # Left, top, right and bottom, in blocks.


def _changed_areas(then: Picture, now: Picture) -> list[Area]:
    side = _BLOCK_PX // _CELL_PX
    cells = np.pad(changed(then, now), [(0, -length % side) for length in now.shape[:2]])
    blocks = cells.reshape(len(cells) // side, side, -1, side).sum(axis=(1, 3)) >= _CHANGED_CELLS
    affected = cv2.dilate(blocks.astype(np.uint8), np.ones((3, 3)), iterations=_AFFECTED_BLOCKS)
    boxes = cv2.connectedComponentsWithStats(affected)[2][1:].tolist()
    return [(left, top, left + width, top + height) for left, top, width, height, _ in boxes]


def _with_context(area: Area, whole: Area) -> Area:
    (left, top, right, bottom), margin = area, _CONTEXT_BLOCKS
    return max(0, left - margin), max(0, top - margin), min(whole[2], right + margin), min(whole[3], bottom + margin)


def _within(outer: Area, area: Area) -> Area:
    """The area, counted from the outer one's top left."""
    return area[0] - outer[0], area[1] - outer[1], area[2] - outer[0], area[3] - outer[1]


def _size(area: Area) -> int:
    return (area[2] - area[0]) * (area[3] - area[1])


def _slices(area: Area, unit_px: int) -> tuple[slice, slice]:
    left, top, right, bottom = (edge * _BLOCK_PX // unit_px for edge in area)
    return slice(top, bottom), slice(left, right)


class Survey:
    """Pictures come twice over: `small` with cards at the detector's nominal size, `colours` as a Surface has them."""

    def __init__(self, detector: Detector, card_px: float, small: Picture, colours: Picture) -> None:
        self._detector, self._card_px = detector, card_px
        self._votes, self._voted_on = detector.votes(small), colours.copy()
        self.detections: list[Detection] = cluster(self._votes, card_px)

    @property
    def arms(self) -> Grid:
        arms: Grid = (self._votes[ARM] > 0).astype(np.uint8) * 255
        return cv2.resize(arms, self._voted_on.shape[1::-1])

    def renew(self, small: Picture, colours: Picture) -> bool:
        """Whether anything had changed."""
        areas = _changed_areas(self._voted_on, colours)
        if not areas:
            return False
        whole = (0, 0, -(-small.shape[1] // _BLOCK_PX), -(-small.shape[0] // _BLOCK_PX))
        if sum(_size(_with_context(area, whole)) for area in areas) >= _size(whole):
            areas = [whole]
        for area in areas:
            seen = _with_context(area, whole)
            fresh = self._detector.votes(small[_slices(seen, 1)])
            self._votes[:, *_slices(area, STRIDE_PX)] = fresh[:, *_slices(_within(seen, area), STRIDE_PX)]
            self._voted_on[_slices(area, _CELL_PX)] = colours[_slices(area, _CELL_PX)]
        self.detections = cluster(self._votes, self._card_px)
        return True
