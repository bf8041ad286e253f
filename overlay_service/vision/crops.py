"""Cutting a card out of a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.networks import CROP_HEIGHT, CROP_WIDTH

_OUTLINE = np.array([[0, 0], [CROP_WIDTH, 0], [CROP_WIDTH, CROP_HEIGHT], [0, CROP_HEIGHT]], np.float32) - 0.5
_REACH = 1.1  # Card lengths from the centre: enough for every outline that is tried, with its margin.
_SHARPEST_PX = 1.65 * CROP_HEIGHT  # A card that is longer than this would alias in a crop.
_PARALLEL_PX = 0.1
_SHRUNK_PX = 1.25 * CROP_HEIGHT


def sharpened(crop: Picture) -> Picture:
    """A lens, a stream and two resamplings leave a crop softer than the scans that it is compared with."""
    return cv2.addWeighted(crop, 1.6, cv2.GaussianBlur(crop, (5, 5), 1), -0.6, 0)


class Patch:
    """The part of a picture round one card, shrunk once so that each of its many crops is a cheap warp."""

    def __init__(self, picture: Picture, quad: Quad, covers: Sequence[Quad] = ()) -> None:
        length, centre = geometry.length(quad), geometry.centre(quad)
        size = np.array(picture.shape[1::-1])
        self._origin = (centre - _REACH * length).clip(0, size - 1).astype(int)
        end = (centre + _REACH * length).clip(self._origin + 1, size).astype(int)
        self._pixels = picture[self._origin[1] : end[1], self._origin[0] : end[0]]
        if length > _SHARPEST_PX:
            width, height = np.ceil((end - self._origin) * _SHRUNK_PX / length).astype(int).tolist()
            self._pixels = scaled(self._pixels, width, height)
        self._scale = self._pixels.shape[1::-1] / (end - self._origin)
        self._shown: Picture | None = None
        for cover in covers:
            self._shown = np.full(self._pixels.shape[:2], 255, np.uint8) if self._shown is None else self._shown
            cv2.fillConvexPoly(self._shown, np.rint(self._inside(cover)).astype(np.int32), (0,))

    @property
    def is_covered(self) -> bool:
        return self._shown is not None

    def cut(self, quad: Quad, margin_px: int = 0) -> Picture:
        return self._warp(self._pixels, quad, margin_px)

    def shown(self, quad: Quad, margin_px: int = 0) -> Grid | None:
        """For each pixel of that crop: 1, or 0 where another card lies on it. None if none does."""
        return None if self._shown is None else self._warp(self._shown, quad, margin_px) * np.float32(1 / 255)

    def _inside(self, quad: Quad) -> Quad:
        return np.asarray((quad - self._origin) * self._scale - 0.5, np.float32)

    def _warp(self, pixels: Picture, quad: Quad, margin_px: int) -> Picture:
        inside, size = self._inside(quad), (CROP_WIDTH + 2 * margin_px, CROP_HEIGHT + 2 * margin_px)
        a, b, c, d = (complex(x, y) for x, y in inside.tolist())
        if abs(a + c - b - d) < _PARALLEL_PX:  # Nearly every outline, and twice as quick.
            warp = cv2.getAffineTransform(inside[:3], _OUTLINE[:3] + margin_px)
            return cv2.warpAffine(pixels, warp, size, borderMode=cv2.BORDER_REPLICATE)
        warp = cv2.getPerspectiveTransform(inside, _OUTLINE + margin_px)
        return cv2.warpPerspective(pixels, warp, size, borderMode=cv2.BORDER_REPLICATE)
