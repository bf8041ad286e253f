"""Cutting a card out of a picture, and fitting a known card's picture to it."""

import math

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture
from overlay_service.vision.networks import CROP_HEIGHT, CROP_WIDTH

_OUTLINE = np.array([[0, 0], [CROP_WIDTH, 0], [CROP_WIDTH, CROP_HEIGHT], [0, CROP_HEIGHT]], np.float32)
_MARGIN_PX = 12
_INSET_PX = 4  # Borders differ between printings and hide in sleeves, so only the inside is fitted.
_SCALES = (0.84, 0.92, 1.0, 1.08)  # A sleeve or a toploader makes the card smaller than its outline.
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1.5e-3)
_MOST_DISTORTION = 0.35


def cut(picture: Picture, quad: Quad, margin_px: int = 0) -> Picture:
    size = (CROP_WIDTH + 2 * margin_px, CROP_HEIGHT + 2 * margin_px)
    oversample = min(8, math.ceil(geometry.length(quad) / CROP_HEIGHT / 1.2))  # Against aliasing.
    warp = cv2.getPerspectiveTransform(quad.astype(np.float32) - 0.5, (_OUTLINE + margin_px) * oversample - 0.5)
    large = (size[0] * oversample, size[1] * oversample)
    flat = cv2.warpPerspective(picture, warp, large, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(flat, size, interpolation=cv2.INTER_AREA)


def detail(crop: Picture) -> Grid:
    """Edges and blobs at an even contrast, with the light and the sensor's noise taken out."""
    channels = cv2.cvtColor(crop, cv2.COLOR_BGR2YCrCb).astype(np.float32) * np.array([1, 1.5, 1.5], np.float32)
    band = cv2.GaussianBlur(channels, (5, 5), 0.8) - cv2.blur(channels, (11, 11))
    energy = cv2.blur(cv2.transform(band * band, np.ones((1, 3))), (15, 15))
    return np.asarray(band / (np.sqrt(np.abs(energy)) + 4)[..., None])


def _halved(values: Grid) -> Grid:
    return cv2.resize(values, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _refined(template: Grid, scene: Grid, warp: Grid) -> Grid:
    try:
        _, refined = cv2.findTransformECC(template, scene, warp.copy(), cv2.MOTION_AFFINE, _STOP)
    except cv2.error:
        return warp  # It does not converge on the wrong card, which then scores badly where it was left.
    return np.asarray(refined) if np.abs(refined - np.eye(2, 3))[:, :2].max() < _MOST_DISTORTION else warp


class Surroundings:
    """A rough outline with a margin round it, in which known cards are looked for."""

    def __init__(self, picture: Picture, quad: Quad) -> None:
        self._detail = detail(cut(picture, quad, _MARGIN_PX))
        self._half = _halved(self._detail)
        self._brightness = np.ascontiguousarray(self._detail[..., 0])
        self._to_picture = cv2.getPerspectiveTransform(_OUTLINE + _MARGIN_PX, quad.astype(np.float32))

    def fit(self, known_detail: Grid) -> Quad:
        """Where that card's corners would be, if it is the one that lies here."""
        inside = known_detail[_INSET_PX:-_INSET_PX, _INSET_PX:-_INSET_PX]
        brightness, halving = np.ascontiguousarray(inside[..., 0]), np.array([1, 1, 0.5], np.float32)
        # At half size first, where the shear of a tilted view is still within reach.
        warp = _refined(_halved(brightness), _halved(self._brightness), self._slide(inside) * halving) / halving
        warp = _refined(brightness, self._brightness, warp)
        corners = cv2.transform(_OUTLINE[None] - _INSET_PX - 0.5, warp) + 0.5
        return np.asarray(cv2.perspectiveTransform(corners, self._to_picture)[0])

    def _slide(self, inside: Grid) -> Grid:
        half = _halved(inside)
        trials = []
        for scale in _SCALES:
            template = cv2.resize(half, None, fx=scale, fy=scale)
            _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(self._half, template, cv2.TM_CCORR_NORMED))
            trials.append((score, scale, x, y))
        _, scale, x, y = max(trials)
        return np.array([[scale, 0, 2 * x], [0, scale, 2 * y]], np.float32)
