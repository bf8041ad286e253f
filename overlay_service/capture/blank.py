"""Telling a picture of the table from what capture cards and virtual cameras send when they have none."""

import cv2
import numpy as np

from overlay_service.geometry import Grid
from overlay_service.pictures import Picture

_SAMPLES_A_SIDE = 48
_FLAT = 3  # Of 255. No lens and lamp light a real table this evenly.
_SIMILAR = 12


def _share_near(samples: Grid, colour: Grid, tolerance: int) -> float:
    return cv2.countNonZero(cv2.inRange(samples[None], colour - tolerance, colour + tolerance)) / len(samples)


class SignalCheck:
    def __init__(self) -> None:
        self._table: Grid | None = None

    def is_blank(self, picture: Picture) -> bool:
        """One flat colour, perhaps with "No signal" or a logo on it, that the table did not have."""
        down, across = (max(1, side // _SAMPLES_A_SIDE) for side in picture.shape[:2])
        samples = picture[::down, ::across].reshape(-1, 3)
        colour = np.sort(samples.T, kind="stable")[:, len(samples) // 2].astype(float)  # Bytes sort in one pass.
        flat = _share_near(samples, colour, _FLAT)
        if self._table is None:
            blank = flat > 0.999
        else:
            blank = flat > 0.85 and _share_near(self._table, colour, _SIMILAR) < 0.5
        if not blank:
            self._table = samples
        return blank
