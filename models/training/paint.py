"""Small drawing helpers that the generators share. Pictures are 8-bit BGR."""

from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
Floats = NDArray[Any]
Rng = np.random.Generator
Colour = tuple[float, ...]
Item = TypeVar("Item")


def pick(rng: Rng, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def colour(rng: Rng, darkest: int = 0, lightest: int = 255) -> Colour:
    channels = rng.uniform(darkest, lightest, 3)
    saturation = pick(rng, [0.05, 0.4, 1.0, 1.0, 1.5])
    grey = channels.mean() if saturation > 0.1 else channels[0]
    return tuple(np.clip(grey + (channels - channels.mean()) * saturation, 0, 255).tolist())


def plain(width: int, height: int, fill: Colour) -> Pixels:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), fill, -1)


def resized(picture: Pixels, width: float, height: float) -> Pixels:
    size = (max(1, round(width)), max(1, round(height)))
    shrinks = size[0] * 2 < picture.shape[1] or size[1] * 2 < picture.shape[0]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def clouds(rng: Rng, width: int, height: int, across: int, down: int | None = None) -> Floats:
    """Smooth noise of unit spread, with about that many bumps each way."""
    coarse = rng.standard_normal((down or across, across), dtype=np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def to_bytes(values: Floats) -> Pixels:
    return np.clip(values, 0, 255).astype(np.uint8)


def heading(angle_rad: float) -> Floats:
    return np.array([np.cos(angle_rad), np.sin(angle_rad)])


def point(position: Floats) -> tuple[int, int]:
    return round(position[0]), round(position[1])


def stamp(canvas: Pixels, source: Pixels | Colour, alpha: Pixels, left: float, top: float) -> None:
    """Blend a picture or a colour onto the canvas through an 8-bit mask, clipped at the edges."""
    x, y = round(left), round(top)
    x0, y0 = max(x, 0), max(y, 0)
    x1, y1 = min(x + alpha.shape[1], canvas.shape[1]), min(y + alpha.shape[0], canvas.shape[0])
    if x0 >= x1 or y0 >= y1:
        return
    window = np.s_[y0 - y : y1 - y, x0 - x : x1 - x]
    weight = alpha[window].astype(np.float32) / 255
    ink = plain(x1 - x0, y1 - y0, source) if isinstance(source, tuple) else np.ascontiguousarray(source[window])
    canvas[y0:y1, x0:x1] = cv2.blendLinear(ink, canvas[y0:y1, x0:x1], weight, 1 - weight)


def through_jpeg(rng: Rng, picture: Pixels) -> Pixels:
    _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 96))])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
