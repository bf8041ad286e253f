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
_REACH_CELLS = 27
_EXPOSURE_RANGE = (0.7, 1.4)  # A hand's shadow, or the camera's answer to a white sleeve.


@dataclass(frozen=True, slots=True)
class Surface:
    """Coarse maps of the picture, with about CELLS_A_CARD cells to a card. Questions are asked on the table's plane."""

    colours: Picture  # With any change of the whole table's light taken out.
    arms: Grid
    motion: Grid
    to_cells: Grid
    stirred: Grid | None  # The cells that have changed, however slowly, since they were last stirred.

    def colours_at(self, spots: Grid) -> Grid:
        return self._sample(self.colours, spots).astype(np.float32)

    def arms_at(self, spots: Grid) -> Grid:
        return self._sample(self.arms, spots) > 127

    def motion_at(self, spots: Grid) -> Grid:
        return self._sample(self.motion, spots) > 127

    def are_stirred(self, places: list[complex]) -> list[bool]:
        """Whether anything has changed within reach of the card at each place."""
        if self.stirred is None or not places:
            return [False] * len(places)
        near = cv2.dilate(self.stirred.view(np.uint8), np.ones((_REACH_CELLS, _REACH_CELLS), np.uint8))
        return list(self._sample(near, np.array([[(place.real, place.imag) for place in places]]))[0] > 0)

    def _sample(self, values: Grid, spots: Grid) -> Grid:
        cells = cv2.perspectiveTransform(spots.astype(np.float32), self.to_cells) - np.float32(0.5)
        return np.asarray(cv2.remap(values, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    def look(self, quad: Quad) -> Grid:
        """A thumbnail, enough to tell whether the same thing still lies there."""
        return self.colours_at(look_spots(quad))

    def surroundings(self, quad: Quad) -> Grid:
        return self.colours_at(ring_spots(quad))


def look_spots(quad: Quad) -> Grid:
    return geometry.spots_on(geometry.grown(quad, 0.9), 11, 8)


def ring_spots(quad: Quad) -> Grid:
    spots = geometry.spots_on(geometry.grown(quad, 1.7), 7, 7)
    return np.stack([spots[0], spots[-1], spots[:, 0], spots[:, -1]])


def changed(then: Picture, now: Picture) -> Grid:
    """Which cells of two whole maps differ."""
    return np.asarray(cv2.inRange(cv2.absdiff(then, now), np.zeros(3), np.full(3, float(_CHANGE))) == 0)


def unchanged(then: Grid, now: Grid, among: Grid | None = None) -> Grid:
    """Which cells of two looks are the same, allowing for a change of exposure among the chosen cells."""
    ratios = (then.sum(axis=-1) + 30) / (now.sum(axis=-1) + 30)
    ratios = np.sort(ratios if among is None else ratios[among], axis=None)
    exposure = min(max(ratios[len(ratios) // 2], _EXPOSURE_RANGE[0]), _EXPOSURE_RANGE[1])
    return np.asarray(np.abs(then - now * exposure).max(axis=-1) < _SAME_COLOUR)
