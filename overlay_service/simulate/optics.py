"""Where the camera points and how the table is lit, over time."""

import math
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from overlay_service.simulate.script import Bump, Light, Script
from overlay_service.simulate.sprite import Box, Matrix, Pixels, placing
from overlay_service.simulate.stage import STAGE, ease

Gains: TypeAlias = tuple[float, ...]  # Blue, green, red.

CAMERA_DISTANCE = 1400  # About 50 degrees from side to side, like a webcam zoomed in on the mat.
SHAKE_S = 0.3
CORNER_DIMMING = 0.24
LENS_BLUR_PX = 0.45

_CENTRE = (STAGE[0] / 2, STAGE[1] / 2)


def project(matrix: NDArray[np.floating], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """`points` has x and y in its last axis."""
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def tipping(angle_deg: float, distance: float) -> Matrix:
    """A plane about the origin, seen with its top edge leaning away."""
    angle = math.radians(angle_deg)
    return np.array([[1, 0, 0], [0, math.cos(angle), 0], [0, -math.sin(angle) / distance, 1]])


def _tilted(tilt_deg: float) -> Matrix:
    """Zoomed out until the near edge of the stage fits."""
    tilt = tipping(tilt_deg, CAMERA_DISTANCE)
    far, near = project(tilt, np.array([[_CENTRE[0], -_CENTRE[1]], _CENTRE]))
    zoom = _CENTRE[0] / max(far[0], near[0])
    centre = (_CENTRE[0], _CENTRE[1] - zoom * (far[1] + near[1]) / 2)
    return placing(centre, 0, zoom) @ tilt @ placing((-_CENTRE[0], -_CENTRE[1]))


def _knock(bump: Bump, t: float) -> Matrix:
    progress = min(1, (t - bump.t) / SHAKE_S)
    swing = 1 - (1 - progress) * math.cos(4 * math.pi * progress)
    x, y = (middle + shift * STAGE[0] * swing for middle, shift in zip(_CENTRE, bump.shift, strict=True))
    return placing((x, y), bump.turn_deg * swing) @ placing((-_CENTRE[0], -_CENTRE[1]))


class Aim:
    def __init__(self, script: Script) -> None:
        self.bumps = sorted((move for move in script.moves if isinstance(move, Bump)), key=lambda bump: bump.t)
        self._tilt = _tilted(script.tilt_deg)

    def stage_to_picture(self, t: float, size: tuple[int, int] = (1, 1)) -> Matrix:
        """A homography onto the pixels of a picture this size; by default, onto fractions of it."""
        view = self._tilt
        for bump in self.bumps:
            if bump.t < t:
                view = _knock(bump, t) @ view
        return np.diag([size[0] / STAGE[0], size[1] / STAGE[1], 1]) @ view


class Lighting:
    """Turns what lies on the table into what the sensor gets."""

    def __init__(self, script: Script, size: tuple[int, int]) -> None:
        self._changes = sorted((move for move in script.moves if isinstance(move, Light)), key=lambda light: light.t)
        x, y = (np.linspace(0, 1, length, dtype=np.float32) for length in size)
        vignette = 255 * (1 - CORNER_DIMMING * (0.65 * (2 * x - 1) ** 2 + 0.35 * (2 * y[:, None] - 1) ** 2))
        kept = np.ones_like(vignette)
        for glare in script.glare:
            away = (x - glare.at[0]) ** 2 + ((y[:, None] - glare.at[1]) * size[1] / size[0]) ** 2
            kept *= 1 - glare.strength * np.exp(-np.minimum(away / glare.radius**2, 20))
        self._kept = np.dstack([(vignette * kept).astype(np.uint8)] * 3)
        self._veil = np.dstack([(vignette * (1 - kept)).astype(np.uint8)] * 3) if script.glare else None

    def gains(self, t: float) -> Gains:
        gains = np.ones(3)
        for light in self._changes:
            if light.t <= t:
                share = ease((t - light.t) / light.over_s) if light.over_s else 1
                gains += (light.gain * np.array(light.tint_rgb[::-1]) - gains) * share
        return tuple(gains.tolist())

    def expose(self, scene: Pixels, box: Box, gains: Gains) -> Pixels:
        """One part of the picture, exactly as it would be in the whole."""
        left, top, right, bottom = box
        spare_x, spare_y = min(left, 1), min(top, 1)
        soft = cv2.GaussianBlur(scene[top - spare_y : bottom + 1, left - spare_x : right + 1], (3, 3), LENS_BLUR_PX)
        soft = soft[spare_y : spare_y + bottom - top, spare_x : spare_x + right - left]
        lit = cv2.multiply(soft, self._kept[top:bottom, left:right], scale=1 / 255)
        if self._veil is not None:
            lit = cv2.add(lit, self._veil[top:bottom, left:right])
        if gains != (1, 1, 1):
            lit = cv2.LUT(lit, np.outer(np.arange(256), gains).clip(0, 255).astype(np.uint8)[:, None])
        return np.asarray(lit, np.uint8)
