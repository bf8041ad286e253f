"""Arms and hands seen from above, as shaded capsules."""

from dataclasses import dataclass

import cv2
import numpy as np

from .paint import Colour, Floats, Pixels, Rng, clouds, colour, heading, pick, point, stamp, to_bytes

SKIN_TONES = [(150, 170, 225), (125, 150, 210), (110, 140, 190), (80, 110, 165), (55, 75, 115), (175, 185, 225)]


@dataclass(frozen=True)
class Limb:
    start: Floats
    end: Floats
    start_radius: float
    end_radius: float
    fill: Colour


def skin(rng: Rng) -> Colour:
    tint = np.exp(rng.normal(0, 0.04, 3)) if rng.random() < 0.8 else np.array([1.25, 0.9, rng.uniform(0.55, 0.9)])
    return tuple((np.array(pick(rng, SKIN_TONES)) * tint * rng.uniform(0.75, 1.1)).tolist())


def arm(rng: Rng, palm: Floats, pointing_rad: float, card_px: float, tone: Colour) -> list[Limb]:
    unit = card_px * rng.uniform(0.85, 1.25)
    forward, across = heading(pointing_rad), heading(pointing_rad + np.pi / 2) * pick(rng, [-1, 1])
    wrist = palm - forward * unit * 0.55
    towards_elbow = -heading(pointing_rad + rng.normal(0, 0.25))
    elbow = wrist + towards_elbow * unit * 5
    limbs = []
    splay, curled = rng.uniform(0.02, 0.3), rng.random() < 0.45
    for place in (-1.5, 1.5, -0.5, 0.5):
        knuckle = palm + forward * unit * (0.36 - 0.04 * place**2) + across * unit * place * 0.21
        reach = rng.uniform(0.15, 0.45) if curled and rng.random() < 0.85 else rng.uniform(0.6, 0.95)
        tip = knuckle + (forward + across * (place * splay + rng.normal(0, 0.06))) * unit * reach
        limbs.append(Limb(knuckle, tip, unit * 0.12, unit * 0.09, tone))
    thumb_tip = palm + across * unit * rng.uniform(0.45, 0.85) + forward * unit * rng.uniform(0.1, 0.55)
    limbs.append(Limb(wrist + across * unit * 0.18, thumb_tip, unit * 0.2, unit * 0.1, tone))
    limbs.append(Limb(elbow, wrist, unit * 0.65, unit * 0.3, tone))
    limbs.append(Limb(wrist, palm + forward * unit * 0.05, unit * 0.3, unit * 0.44, tone))
    if rng.random() < 0.3:
        band, half = wrist + towards_elbow * unit * rng.uniform(0.1, 0.4), towards_elbow[::-1] * [1, -1] * unit * 0.27
        limbs.append(Limb(band - half, band + half, unit * 0.11, unit * 0.11, colour(rng)))
    if rng.random() < 0.45:
        cuff = wrist + towards_elbow * unit * rng.uniform(0.4, 1.2)
        cloth = colour(rng, 10, pick(rng, [60, 140, 240]))
        limbs.append(Limb(elbow, cuff, unit * 0.85, unit * rng.uniform(0.4, 0.55), cloth))
    return limbs


def _capsule(canvas: Pixels, limb: Limb, share: float, fill: Colour) -> None:
    along = limb.end - limb.start
    side = np.array([-along[1], along[0]]) / (np.hypot(*along) + 1e-6) * share
    start, end = side * limb.start_radius, side * limb.end_radius
    body = np.array([limb.start + start, limb.end + end, limb.end - end, limb.start - start])
    cv2.fillConvexPoly(canvas, body.astype(np.int32), fill)
    cv2.circle(canvas, point(limb.start), round(limb.start_radius * share), fill, -1)
    cv2.circle(canvas, point(limb.end), round(limb.end_radius * share), fill, -1)


def draw_limbs(rng: Rng, canvas: Pixels, limbs: list[Limb]) -> Pixels:
    """Paint the limbs with their shadow, and return where they are."""
    height, width = canvas.shape[:2]
    layer, mask = canvas.copy(), np.zeros((height, width), np.uint8)
    rim = rng.uniform(0.55, 0.9)
    for fill in dict.fromkeys(limb.fill for limb in limbs):
        for share, light in ((1.0, rim), (0.85, (rim + 1) / 2), (0.65, 0.97), (0.35, 1.04)):
            for limb in limbs:
                if limb.fill == fill:
                    _capsule(layer, limb, share, tuple(channel * light for channel in fill))
    for limb in limbs:
        _capsule(mask, limb, 1, (255.0,))
    folds = clouds(rng, width, height, int(rng.integers(8, 30)), int(rng.integers(8, 30))) * rng.uniform(0.02, 0.13)
    folds += clouds(rng, width, height, 110) * rng.uniform(0, 0.04)
    layer = to_bytes(cv2.blur(layer, (3, 3)) * (1 + folds[..., None]))
    spread, smear = int(rng.integers(8, 40)), (pick(rng, [2, 2, 3, 9]), pick(rng, [2, 2, 3, 9]))
    shadow = cv2.convertScaleAbs(cv2.blur(mask, (spread, spread)), alpha=rng.uniform(0.1, 0.5))
    stamp(canvas, (0.0,) * 3, shadow, *rng.normal(0, 12, 2))
    stamp(canvas, layer, cv2.blur(mask, smear), 0, 0)
    return mask > 0
