"""Cut-out pictures that are turned and laid over a frame, touching only the pixels they cover."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
Field: TypeAlias = NDArray[np.float32]
Matrix: TypeAlias = NDArray[np.float64]  # 3 by 3, for points as columns.
Box: TypeAlias = tuple[int, int, int, int]  # Left, top, right, bottom.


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


def placing(centre: tuple[float, float], angle_deg: float = 0, scale: float = 1) -> Matrix:
    """Turns clockwise and scales about the origin, then takes the origin to `centre`."""
    cos, sin = scale * math.cos(math.radians(angle_deg)), scale * math.sin(math.radians(angle_deg))
    return np.array([[cos, -sin, centre[0]], [sin, cos, centre[1]], [0, 0, 1]])


def stamp(frame: Pixels, sprite: Sprite, pose: Matrix) -> Box | None:
    """`pose` takes stage units about the sprite's anchor to the frame's pixels. Returns the part it drew on."""
    warp = pose @ placing((0, 0), 0, 1 / sprite.density) @ placing((-sprite.anchor[0], -sprite.anchor[1]))
    height, width = sprite.pixels.shape[:2]
    corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ warp.T
    corners = corners[:, :2] / corners[:, 2:]
    left, top = np.maximum(corners.min(axis=0), 0).astype(int).tolist()
    right, bottom = np.minimum(corners.max(axis=0) + 1, frame.shape[1::-1]).astype(int).tolist()
    if right <= left or bottom <= top:
        return None
    warp, size = placing((-left, -top)) @ warp, (right - left, bottom - top)
    if warp[2, :2].any():
        warped = cv2.warpPerspective(sprite.pixels, warp, size)
    else:
        warped = cv2.warpAffine(sprite.pixels, warp[:2], size)
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(warped, 3)), cv2.COLOR_GRAY2BGR)
    region = frame[top:bottom, left:right]
    region[:] = cv2.add(cv2.multiply(region, clear, scale=1 / 255), cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR))
    return left, top, right, bottom
