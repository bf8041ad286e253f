"""Pairs for the embedder: a card's scan, and the same card as the recogniser would cut it from a table."""

from typing import NamedTuple

import cv2
import numpy as np

from . import faces, hands, wear
from .art import Stock
from .paint import Pixels, Rng, colour, heading, pick, plain, resized, stamp

CROP_SIZE = (64, 88)
MARGIN = 24


class Pair(NamedTuple):
    scan: Pixels
    seen: Pixels
    aligned: bool  # Cut after alignment to the scan, rather than by the detector's rougher rectangle.


def _obstruct(rng: Rng, stock: Stock, table: Pixels, neighbour: Pixels) -> None:
    centre = np.array(table.shape[1::-1]) / 2
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 1, 2, 3])):
        wear.drop_marker(rng, stock, table, centre + rng.normal([0, -10], [22, 32]), rng.uniform(24, 40))
    kind = rng.random()
    if kind < 0.16:
        shift = heading(pick(rng, [0, 1, 2, 3]) * np.pi / 2) * [faces.WIDTH, faces.HEIGHT] * rng.uniform(0.5, 0.9)
        stamp(table, neighbour, np.full(neighbour.shape[:2], 255, np.uint8), *(shift + MARGIN + rng.normal(0, 8, 2)))
    elif kind < 0.24:
        side = heading(rng.uniform(0, 6.28))
        finger = hands.Limb(centre + side * 150, centre + side * rng.uniform(35, 75), 34, 17, hands.skin(rng))
        hands.draw_limbs(rng, table, [finger])


def _seen(rng: Rng, stock: Stock, card: Pixels, neighbour: Pixels, aligned: bool) -> Pixels:
    card = wear.sleeved(rng, wear.foil(rng, card) if rng.random() < 0.35 else card, None)
    width, height = faces.WIDTH + 2 * MARGIN, faces.HEIGHT + 2 * MARGIN
    table = plain(width, height, colour(rng)) if rng.random() < 0.6 else resized(neighbour, width, height)
    rim = MARGIN - int(rng.integers(0, 7))
    cv2.rectangle(table, (rim, rim), (width - rim, height - rim), colour(rng), -1)
    table[MARGIN:-MARGIN, MARGIN:-MARGIN] = card
    _obstruct(rng, stock, table, neighbour)
    slack = 0.25 if aligned else pick(rng, [0.6, 1, 1.5])
    outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [faces.WIDTH / 2, faces.HEIGHT / 2]
    cosine, sine = heading(rng.normal(0, 0.05 * slack))
    cut = outline * np.exp(rng.normal(0 if aligned else 0.04, 0.035 * slack, 2)) @ [[cosine, sine], [-sine, cosine]]
    cut += rng.normal(0, 4.5 * slack, 2) + rng.normal(0, 2 * slack, (4, 2)) + [width / 2, height / 2]
    upright = outline + outline[2]
    warp = cv2.getPerspectiveTransform(cut.astype(np.float32), upright.astype(np.float32))
    flat = cv2.warpPerspective(table, warp, (faces.WIDTH, faces.HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    scale = rng.uniform(0.28, 0.75)
    small = wear.filmed(rng, cv2.resize(flat, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    return cv2.resize(small, CROP_SIZE, interpolation=cv2.INTER_AREA if scale > 0.55 else cv2.INTER_LINEAR)


def family_pairs(rng: Rng, stock: Stock, size: int) -> list[Pair]:
    *members, neighbour = faces.family(rng, stock, size + 1)
    photographed = rng.random() < 0.15  # Some card folders hold photos, not scans.
    pairs = []
    for face in members:
        scan = wear.filmed(rng, face.scan) if photographed else face.scan
        aligned = rng.random() < 0.55
        seen = _seen(rng, stock, face.on_table, neighbour.scan, aligned)
        pairs.append(Pair(cv2.resize(scan, CROP_SIZE, interpolation=cv2.INTER_AREA), seen, aligned))
    return pairs
