"""How the table looks in one frame, for questions that a list of sightings cannot answer."""

from dataclasses import dataclass

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture

CELLS_A_CARD = 15
_SAME_COLOUR = 24  # Of 255: above sensor noise and compression, below any two different pictures.
_CHANGE = 16  # Of 255, in a cell: noise averages out well below this.
_CUT_SHARE = 0.7
_EXPOSURE_RANGE = (0.7, 1.4)  # A hand's shadow, or the camera's answer to a white sleeve.


@dataclass(frozen=True, slots=True)
class Surface:
    """Coarse maps with CELLS_A_CARD cells to a card's length. Questions are asked on the table's plane."""

    colours: Picture
    arms: Grid
    motion: Grid

    @property
    def is_cut(self) -> bool:
        """Most of the picture changed at once: a lens cap came off, or a placeholder gave way to the table."""
        return bool((self.motion > 127).mean() > _CUT_SHARE)

    def colours_at(self, spots: Grid) -> Grid:
        return _sample(self.colours, spots).astype(np.float32)

    def arms_at(self, spots: Grid) -> Grid:
        return _sample(self.arms, spots) > 127

    def motion_at(self, spots: Grid) -> Grid:
        return _sample(self.motion, spots) > 127

    def look(self, quad: Quad) -> Grid:
        """A thumbnail, enough to tell whether the same thing still lies there."""
        return self.colours_at(look_spots(quad))

    def surroundings(self, quad: Quad) -> Grid:
        spots = geometry.spots_on(geometry.grown(quad, 1.7), 7, 7)
        return self.colours_at(np.stack([spots[0], spots[-1], spots[:, 0], spots[:, -1]]))


def look_spots(quad: Quad) -> Grid:
    return geometry.spots_on(geometry.grown(quad, 0.9), 11, 8)


def _sample(values: Grid, spots: Grid) -> Grid:
    cells = np.asarray(spots * CELLS_A_CARD - 0.5, np.float32)
    return cv2.remap(values, cells[..., 0], cells[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def changed(then: Picture, now: Picture) -> Grid:
    """Which cells of two whole maps differ."""
    return np.asarray(cv2.inRange(cv2.absdiff(then, now), np.zeros(3), np.full(3, float(_CHANGE))) == 0)


def unchanged(then: Grid, now: Grid, among: Grid | None = None) -> Grid:
    """Which cells of two looks are the same, allowing for a change of exposure among the chosen cells."""
    ratios = (then.sum(axis=-1) + 30) / (now.sum(axis=-1) + 30)
    ratios = np.sort(ratios if among is None else ratios[among], axis=None)
    exposure = min(max(ratios[len(ratios) // 2], _EXPOSURE_RANGE[0]), _EXPOSURE_RANGE[1])
    return np.asarray(np.abs(then - now * exposure).max(axis=-1) < _SAME_COLOUR)
