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
    to_nominal,
)
from overlay_service.vision.surface import CELLS_A_CARD, changed

# Work is done in blocks of the detector's coarsest stride, so that a part gives the same votes as the whole.
_BLOCK_PX = SIDE_MULTIPLE_PX
_CELL_PX = NOMINAL_LENGTH_PX // CELLS_A_CARD
_CHANGED_CELLS = 3  # Fewer in a block are noise.
_AFFECTED_BLOCKS = 1  # A change alters the votes this far away.
_CONTEXT_BLOCKS = 1  # And those votes need this much picture round them.
_NEIGHBOURS = np.ones((3, 3), np.uint8)

Area = tuple[int, int, int, int]  # Left, top, right and bottom, in blocks.


def _affected_blocks(cells: Grid) -> Grid:
    side = _BLOCK_PX // _CELL_PX
    below, beside = (-length % side for length in cells.shape)
    padded = cv2.copyMakeBorder(cells.view(np.uint8), 0, below, 0, beside, cv2.BORDER_CONSTANT)
    totals = cv2.integral(padded)[::side, ::side]
    blocks = totals[1:, 1:] - totals[1:, :-1] - totals[:-1, 1:] + totals[:-1, :-1] >= _CHANGED_CELLS
    return cv2.dilate(blocks.view(np.uint8), _NEIGHBOURS, iterations=_AFFECTED_BLOCKS)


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


def _at(blocks: Grid, points: Grid) -> Grid:
    columns, rows = (points // _BLOCK_PX).astype(int).clip(0, np.subtract(blocks.shape[::-1], 1)).T
    return np.asarray(blocks[rows, columns] > 0)


class Survey:
    """`colours` are the picture as a Surface has it. A detection stays the same object until its place changes."""

    def __init__(self, detector: Detector, card_px: float, picture: Picture, colours: Picture) -> None:
        self._detector, self._card_px = detector, card_px
        self._votes = detector.votes(to_nominal(picture, card_px))
        self.voted_on = colours.copy()
        self.detections: list[Detection] = cluster(self._votes, card_px)
        self.arms = self._arms()

    def renew(self, picture: Picture, colours: Picture, watched: Grid | None) -> Grid | None:
        """The cells that had changed, among the watched ones. None if there was only noise."""
        cells = changed(self.voted_on, colours)
        affected = _affected_blocks(cells if watched is None else cells & watched)
        if not affected.any():
            return None
        small, whole = to_nominal(picture, self._card_px), (0, 0, affected.shape[1], affected.shape[0])
        boxes = cv2.connectedComponentsWithStats(affected)[2][1:].tolist()
        areas = [(left, top, left + width, top + height) for left, top, width, height, _ in boxes]
        if sum(_size(_with_context(area, whole)) for area in areas) >= _size(whole):
            areas = [whole]
        for area in areas:
            self._vote(small, area, _with_context(area, whole), affected)
        renewed = self._expanded(affected, _CELL_PX, cells.shape)
        cv2.copyTo(colours, renewed, self.voted_on)
        self._cluster(cv2.dilate(affected, _NEIGHBOURS))
        self.arms = self._arms()
        return cells

    def _vote(self, small: Picture, area: Area, seen: Area, affected: Grid) -> None:
        part, votes = small[_slices(seen, 1)], self._votes[:, *_slices(area, STRIDE_PX)]
        if votes.size:  # The colours are rounded up, and may reach a block that the picture does not.
            fresh = self._detector.votes(part)[:, *_slices(_within(seen, area), STRIDE_PX)]
            wanted = self._expanded(affected[_slices(area, _BLOCK_PX)], STRIDE_PX, votes.shape[1:])
            np.copyto(votes, fresh, where=wanted > 0)

    @staticmethod
    def _expanded(blocks: Grid, unit_px: int, shape: tuple[int, ...]) -> Grid:
        side = _BLOCK_PX // unit_px
        return np.ascontiguousarray(blocks.repeat(side, 0).repeat(side, 1)[: shape[0], : shape[1]])

    def _cluster(self, blocks: Grid) -> None:
        """Again for the cards whose centres are in these blocks. Votes for the next ones come too, so none is split."""

        def are_inside(detections: list[Detection]) -> list[bool]:
            centres = np.array([found.quad for found in detections]).reshape(-1, 4, 2).mean(axis=1)
            return list(_at(blocks, centres * (NOMINAL_LENGTH_PX / self._card_px)))

        wider = cv2.dilate(blocks, _NEIGHBOURS)
        fresh = cluster(self._votes, self._card_px, lambda centres: _at(wider, centres))
        kept = [found for found, inside in zip(self.detections, are_inside(self.detections), strict=True) if not inside]
        self.detections = kept + [found for found, inside in zip(fresh, are_inside(fresh), strict=True) if inside]

    def _arms(self) -> Grid:
        arms: Grid = (self._votes[ARM] > 0).astype(np.uint8) * 255
        return cv2.resize(arms, self.voted_on.shape[1::-1])
