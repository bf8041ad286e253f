"""Cut-out pictures that are turned and laid over a frame, touching only the pixels they cover."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
Field: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Sprite:
    pixels: Pixels  # BGRA, with the colour already multiplied by alpha.
    anchor: tuple[float, float]
    density: float  # Its pixels to one unit of the stage.


def blurred(field: Field, sigma: float) -> Field:
    return np.asarray(cv2.GaussianBlur(field, (0, 0), sigma), np.float32)


def with_shadow(colour: Field, alpha: Field, softness: float, offset: tuple[int, int], darkness: float) -> Pixels:
    """`offset` is right and down; the picture needs a clear margin at least that wide."""
    shadow = np.roll(blurred(alpha, softness), offset, axis=(1, 0)) * darkness
    layers = np.dstack([colour * alpha[..., None], 255 * (alpha + shadow * (1 - alpha))])
    return np.asarray(layers.clip(0, 255), np.uint8)


def stamp(
    frame: Pixels, sprite: Sprite, centre: tuple[float, float], angle_deg: float, scale: float, narrowing: float = 1
) -> None:
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    turn = np.array([[cos * narrowing, -sin], [sin * narrowing, cos]]) * scale / sprite.density
    shift = np.array(centre) - turn @ sprite.anchor
    height, width = sprite.pixels.shape[:2]
    corners = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ turn.T + shift
    left, top = np.maximum(corners.min(axis=0), 0).astype(int).tolist()
    right, bottom = np.minimum(corners.max(axis=0) + 1, frame.shape[1::-1]).astype(int).tolist()
    if right <= left or bottom <= top:
        return
    warped = cv2.warpAffine(sprite.pixels, np.column_stack([turn, shift - (left, top)]), (right - left, bottom - top))
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(warped, 3)), cv2.COLOR_GRAY2BGR)
    region = frame[top:bottom, left:right]
    region[:] = cv2.add(cv2.multiply(region, clear, scale=1 / 255), cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR))
