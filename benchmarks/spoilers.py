"""Ways in which a venue makes a picture worse."""

from collections.abc import Callable

import cv2
import numpy as np

from overlay_service.pictures import Picture


def dimmed(picture: Picture) -> Picture:
    noise = np.random.default_rng(0).normal(0, 3, picture.shape)
    return np.asarray((128 * (picture / 255) ** 1.5 + noise).clip(0, 255), np.uint8)


SPOILERS: dict[str, Callable[[Picture], Picture]] = {
    "dimmed": dimmed,
    "tinted": lambda picture: cv2.transform(picture, np.diag([0.6, 0.85, 1.1])),
    "blurred": lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.6),
    "shrunk": lambda picture: cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA),
}
