"""A right hand and forearm from above: a relief built of rounded bones, then lit.

Lengths are stage units. The fingertips meet at the origin, and the arm runs down from there.
"""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np

from overlay_service.simulate.script import Player
from overlay_service.simulate.sprite import Field, Sprite, blurred, with_shadow

GRIP_STEPS = 4
SKIN_BGR = ((150, 178, 228), (88, 122, 174))
CLOTH_BGR = ((74, 66, 62), (70, 98, 58))

_LEFT, _TOP, _WIDTH, _HEIGHT = -112, -56, 250, 800
_DETAILED_ROWS = 440  # Below this there is only sleeve, which is stretched to any reach.
_CUFF_Y = 262

# Joints as (x, y, radius, height), from knuckle to tip: thumb, index, middle, ring, little.
_OPEN = np.array(
    [
        [(-2, 168, 22, 6), (-36, 130, 15, 6), (-55, 99, 12, 4), (-68, 72, 10, 0)],
        [(-14, 84, 13.5, 14), (-20, 38, 11.5, 14), (-22, 11, 10, 8), (-23, -9, 9, 2)],
        [(11, 79, 13.5, 16), (11, 28, 11.5, 16), (10, -2, 10, 9), (9, -22, 9, 2)],
        [(34, 84, 12.5, 14), (39, 37, 11, 14), (41, 10, 9.5, 8), (41, -9, 8.5, 2)],
        [(54, 96, 11.5, 9), (65, 61, 9.5, 9), (70, 42, 8.5, 5), (73, 25, 7.5, 1)],
    ]
)
_PINCHED = np.array(
    [
        [(-2, 168, 22, 6), (-32, 122, 15, 6), (-41, 84, 12, 3), (-32, 52, 10, 0)],
        [(-14, 84, 13.5, 16), (-16, 40, 12, 22), (-12, 15, 10, 13), (-8, -2, 9, 2)],
        [(11, 79, 13.5, 18), (14, 32, 12, 24), (15, 8, 10, 13), (15, -7, 9, 2)],
        [(34, 84, 12.5, 15), (40, 44, 11, 20), (40, 27, 9.5, 10), (38, 16, 8.5, 0)],
        [(54, 96, 11.5, 10), (62, 67, 9.5, 13), (63, 54, 8.5, 6), (61, 45, 7.5, 0)],
    ]
)
_WRIST = (22, 192, 29, 2)


def _add_bone(relief: Field, start: Field, end: Field) -> None:
    reach = max(start[2], end[2]) + 1
    left, top = (np.minimum(start, end)[:2] - reach - (_LEFT, _TOP)).astype(int)
    right, bottom = (np.maximum(start, end)[:2] + reach + 1 - (_LEFT, _TOP)).astype(int)
    region = relief[top:bottom, left:right]
    y = (np.arange(region.shape[0], dtype=np.float32) + float(top + _TOP - start[1]))[:, None]
    x = np.arange(region.shape[1], dtype=np.float32) + float(left + _LEFT - start[0])
    run = end - start
    along = ((x * run[0] + y * run[1]) / (run[0] ** 2 + run[1] ** 2)).clip(0, 1)
    inside = (start[2] + run[2] * along) ** 2 - (x - run[0] * along) ** 2 - (y - run[1] * along) ** 2
    dome = 0.8 * np.sqrt(inside.clip(0)) + start[3] + run[3] * along + 1
    np.maximum(region, np.where(inside > 0, dome, 0), out=region)


def _skin_relief(digits: Field) -> Field:
    fingers, palm = np.zeros((2, _DETAILED_ROWS, _WIDTH), np.float32)
    wrist = np.array(_WRIST, np.float32)
    for digit in digits:
        for start, end in pairwise(digit):
            _add_bone(fingers, start, end)
    for knuckle in digits[1:, 0]:
        _add_bone(palm, knuckle, np.array((13 + knuckle[0] * 0.45, 168, 22, 8), np.float32))
    _add_bone(palm, digits[0, 1], digits[1, 0] + np.array((2, 18, 0, -4), np.float32))
    _add_bone(palm, digits[0, 0], digits[0, 1])
    _add_bone(palm, np.array((21, 150, 36, 0), np.float32), wrist)
    _add_bone(palm, wrist, np.array((24, 290, 36, 0), np.float32))
    relief = np.maximum(fingers, palm)
    # Flesh evens out the back of the hand, while the fingers stay distinct.
    flesh = blurred((palm > 0).astype(np.float32), 5) ** 2 * 0.9
    return np.asarray(np.where(relief > 0, relief + flesh * (blurred(relief, 5) - relief), 0), np.float32)


def _lit(relief: Field, towards_lamp: int) -> Field:
    smooth = blurred(relief, 1.3)
    slope_y, slope_x = np.gradient(smooth)
    facing = (0.85 + towards_lamp * (0.36 * slope_x + 0.38 * slope_y)) / np.sqrt(1 + slope_x**2 + slope_y**2)
    hollows = (blurred(smooth, 3) - smooth).clip(0, 4) * 0.04
    return np.asarray(0.52 + 0.54 * facing.clip(0) - hollows, np.float32)


def _skin(digits: Field, player: Player, relief: Field) -> Field:
    nails, creases, flush = np.zeros((3, *relief.shape), np.uint8)
    for digit in digits[..., :2] - (_LEFT, _TOP):
        run = digit[3] - digit[2]
        heading = float(np.degrees(np.arctan2(run[1], run[0])))
        cv2.ellipse(nails, (digit[3].tolist(), (13, 11), heading), (255,), -1, cv2.LINE_AA)
        for joint in digit[1:3]:
            cv2.ellipse(creases, (joint.tolist(), (4, 12), heading), (255,), 1, cv2.LINE_AA)
        for joint in digit:
            cv2.circle(flush, joint.astype(int).tolist(), 8, (255,), -1)
    mottle = blurred(np.random.default_rng(player).standard_normal(relief.shape, np.float32), 1.6)
    light = _lit(relief, -1 if player else 1) * (1 + 0.07 * mottle - blurred(creases.astype(np.float32), 0.8) / 2000)
    light -= blurred(flush.astype(np.float32), 5) / 6000
    # Light scatters red under skin, so shade takes more from blue and green.
    skin = np.dstack([tone * light**power for tone, power in zip(SKIN_BGR[player], (1.4, 1.3, 0.95), strict=True)])
    return np.asarray(skin + nails[..., None] / np.float32(255) * np.array((34, 22, 16), np.float32), np.float32)


@cache
def _sleeve(player: Player) -> tuple[Field, Field]:
    y = np.arange(_DETAILED_ROWS, dtype=np.float32)[:, None] + _TOP
    x = np.arange(_WIDTH, dtype=np.float32) + _LEFT - 24
    past_cuff = y - _CUFF_Y + x**2 / 220
    loose = ((past_cuff - 22) / 22).clip(0, 1)
    folds = np.sin(y / 8 + x / 19 + 2 * np.sin(x / 23 + y / 31)) * loose * (1 - past_cuff / 125).clip(0, 1)
    inside = ((38 + 11 * np.sqrt(loose) + 2 * folds) ** 2 - x**2).clip(0) * (past_cuff > 0)
    ribs = 0.5 * np.sin(x * 1.3) * (loose == 0)
    light = _lit((0.7 * np.sqrt(inside) + 5 * folds + ribs).astype(np.float32), -1 if player else 1)
    colour = light[..., None] ** 1.6 * np.array(CLOTH_BGR[player], np.float32) * 1.2
    return colour, blurred((inside > 0).astype(np.float32), 0.7)


@cache
def hand_sprite(player: Player, grip_step: int) -> Sprite:
    digits = (_OPEN + (_PINCHED - _OPEN) * grip_step / GRIP_STEPS).astype(np.float32)
    relief = _skin_relief(digits)
    cloth, clothed = _sleeve(player)
    skin = _skin(digits, player, relief) * (1 - 0.6 * blurred(clothed, 4))[..., None]
    colour = skin + (cloth - skin) * clothed[..., None]
    alpha = np.maximum(blurred((relief > 0).astype(np.float32), 0.7), clothed)
    away_from_lamp = -1 if player else 1
    pixels = with_shadow(colour, alpha, 7, (9 * away_from_lamp, 0), 0.5)
    pixels = np.pad(pixels, ((0, _HEIGHT - _DETAILED_ROWS), (0, 0), (0, 0)), mode="edge")
    return Sprite(pixels, (-_LEFT, -_TOP), 1)
