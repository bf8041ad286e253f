"""How a tilted camera sees the table, worked out from the shapes of the cards on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad

USUAL_FOCAL = 0.9  # A webcam's: about 60 degrees across.
MOST_TILT_DEG = 40
EXACT_SAMPLES, EXACT_WITHIN = 4, 0.06
_SHAPE_NOISE = 0.02  # Of a fitted outline's sides and right angles.
_WORTH_A_TILT = 40.0  # How much better than an overhead camera a tilted one must explain the cards.
_STARTS_RAD = ((0.3, 0.0), (-0.3, 0.0), (0.0, 0.3), (0.0, -0.3))
_STEPS = 7


@dataclass(frozen=True, slots=True)
class Perspective:
    tilt_rad: float = 0  # Positive when the top of the picture is further away.
    side_tilt_rad: float = 0  # Positive when its right is.
    focal: float = USUAL_FOCAL  # In lengths of the picture's long side.

    def flattening(self) -> Grid:
        """The homography to a view from straight above. Both are centred, and of one scale at their centres."""
        turn = cv2.Rodrigues(np.array([self.tilt_rad, self.side_tilt_rad, 0.0]))[0]
        plane = np.column_stack([turn[:2].T, np.zeros(3)])
        plane[2] = (*(plane[2, :2] / self.focal), 1)
        return np.asarray(np.linalg.inv(plane))


@dataclass(frozen=True, slots=True)
class Sample:
    """A named card's corners, from the picture's centre and in lengths of its long side."""

    quad: Quad
    aspect: float  # Its true width over its length.


def _shape_errors(quads: Grid, aspects: Grid, perspective: Perspective) -> Grid:
    """How far the cards are from equal rectangles under this perspective."""
    flat = geometry.projected(quads, perspective.flattening()) @ [1, 1j]
    across, down = flat[:, 1] - flat[:, 0] + flat[:, 2] - flat[:, 3], flat[:, 3] - flat[:, 0] + flat[:, 2] - flat[:, 1]
    sizes = np.log(np.abs([across / aspects, down]) / 2 + 1e-9)
    errors = np.concatenate([(sizes - np.median(sizes)).ravel(), np.angle(down / (1j * across + 1e-12))]) / _SHAPE_NOISE
    # Gentle on outliers: a card on a deck, a small token, a scan with a margin.
    return np.asarray(np.sign(errors) * np.sqrt(4 * np.log1p(errors**2 / 4)))


def card_length(samples: Sequence[Sample], perspective: Perspective, share: float = 0.85) -> tuple[float, float]:
    """The cards' usual length under this perspective, and how far from it that share of them stray."""
    flattening = perspective.flattening()
    lengths = np.array([geometry.length(geometry.projected(one.quad, flattening)) for one in samples])
    usual = float(np.median(lengths))
    return usual, float(np.quantile(np.abs(lengths / usual - 1), share))


def find_perspective(samples: Sequence[Sample], present: Perspective) -> Perspective:
    """The present one, unless another explains the cards plainly better."""
    quads, aspects = np.array([one.quad for one in samples]), np.array([one.aspect for one in samples])

    def perspective(guess: Grid) -> Perspective:
        tilt, side_tilt = guess[:2].clip(*np.radians([-MOST_TILT_DEG, MOST_TILT_DEG])).tolist()
        return Perspective(tilt, side_tilt, USUAL_FOCAL * math.exp(min(max(guess[2], -0.4), 2)))

    def errors(guess: Grid) -> Grid:
        return np.append(_shape_errors(quads, aspects, perspective(guess)), guess * [3, 5, 2])

    def cost(guess: Grid) -> float:
        return float(np.square(errors(guess)).sum())

    now = np.array([present.tilt_rad, present.side_tilt_rad, math.log(present.focal / USUAL_FOCAL)])
    if cost(now) < _WORTH_A_TILT + len(samples):
        return present
    guess = min((np.array([*start, 0]) for start in _STARTS_RAD), key=cost)
    for _ in range(_STEPS):
        here = errors(guess)
        slopes = np.array([errors(guess + nudge) - here for nudge in np.eye(3) * 1e-4]).T / 1e-4
        step = np.linalg.lstsq(slopes, -here, rcond=None)[0]
        guess = min((guess + step * share for share in (1, 0.4, 0)), key=cost)
    best = min(guess, np.zeros(3), key=cost)
    return perspective(best) if cost(best) < min(cost(now) - _WORTH_A_TILT, 0.7 * cost(now)) else present
