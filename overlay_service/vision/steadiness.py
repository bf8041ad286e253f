"""Noticing that the whole picture has shifted or changed its light, so that neither is taken for a move."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from overlay_service.geometry import Grid
from overlay_service.pictures import Picture
from overlay_service.vision.calibration import Drift
from overlay_service.vision.surface import changed

_GAINS = (0.45, 2.2)
_EDGE = 30  # Of 255, within three cells.
_SUSPICIOUS = 0.3  # Of the cells on edges. Hands seldom change so many.
_LEAST_FEATURES = 12
_LEAST_SPAN = 0.3  # Of the picture, each way: more than one arm with a card in it.
_STILL_PX = 0.35
_SHAKE_S = 0.7


def gain_towards(reference: Picture, colours: Picture) -> Grid:
    """For each channel, what brings most of the picture back to the reference's light."""
    then, now = (picture[::4, ::4].reshape(-1, 3).T + np.float32(4) for picture in (reference, colours))
    middle = then.shape[1] // 2
    return np.asarray(np.partition(then / now, middle)[:, middle].clip(*_GAINS))


def _grey(picture: Picture) -> Picture:
    """At one mean brightness, which optical flow takes for granted."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return cv2.convertScaleAbs(grey, alpha=90 / (cv2.mean(grey)[0] + 1))


@dataclass(frozen=True)
class _Key:
    """The picture that later ones are measured against."""

    picture: Picture
    colours: Picture
    arms: Grid
    drift: Grid

    @cached_property
    def edges(self) -> Grid:
        return np.asarray(cv2.morphologyEx(self.colours, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2) > _EDGE)

    @cached_property
    def features(self) -> tuple[Picture, Grid | None]:
        grey, free = _grey(self.picture), cv2.resize(cv2.dilate(self.arms, np.ones((5, 5))), self.picture.shape[1::-1])
        return grey, cv2.goodFeaturesToTrack(grey, 70, 0.02, max(grey.shape) / 22, mask=cv2.bitwise_not(free))

    def shift_to(self, picture: Picture) -> Grid | None:
        """The similarity that most of the picture agrees on, if there is one."""
        grey, before = self.features
        if before is None or len(before) < _LEAST_FEATURES:
            return None
        after, found, _ = cv2.calcOpticalFlowPyrLK(grey, _grey(picture), before, None, winSize=(15, 15), maxLevel=3)
        before, after = before[found > 0], after[found > 0]
        if len(before) < _LEAST_FEATURES:
            return None
        shift, agrees = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=1)
        agreeing, still = before[agrees.ravel() > 0], (np.abs(after - before).max(axis=1) < _STILL_PX).sum()
        if still > len(agreeing) / 2:
            return np.eye(3)
        if len(agreeing) < max(_LEAST_FEATURES, 0.4 * len(before)):
            return None
        is_wide = (np.ptp(agreeing, axis=0) > np.multiply(grey.shape[::-1], _LEAST_SPAN)).all()
        return np.vstack([shift, (0, 0, 1)]) if is_wide else None


class DriftMeter:
    def __init__(self, drift: Drift) -> None:
        self.drift = drift
        self._key: _Key | None = None
        self._unsettled_at = math.inf

    def measure(self, t: float, picture: Picture, colours: Picture, arms: Grid) -> bool:
        """Whether the camera has moved since the last picture. Pictures are small, and all of one size."""
        key, width = self._key, picture.shape[1]
        if key:
            suspicious = (changed(key.colours, colours) & key.edges).sum() > _SUSPICIOUS * key.edges.sum()
            if not suspicious and self._unsettled_at > t:
                return False
            self._unsettled_at = min(self._unsettled_at, t)
            if (shift := key.shift_to(picture)) is None:
                if t < self._unsettled_at + _SHAKE_S:
                    return False  # A shaking picture is too blurred to follow, so the key is kept.
            elif self._move_to(shift @ key.drift, picture.shape):
                self._unsettled_at = t
                return True
        self._key, self._unsettled_at = _Key(picture, colours, arms, self.drift.matrix(width)), math.inf
        return False

    def _move_to(self, matrix: Grid, shape: tuple[int, ...]) -> bool:
        height, width = shape[:2]
        corners = np.array([[0, width, width, 0], [0, 0, height, height], [1, 1, 1, 1]])
        moved = bool(np.abs((matrix - self.drift.matrix(width)) @ corners).max() > 2 * _STILL_PX)
        self.drift = Drift.of(matrix, width) if moved else self.drift
        return moved
