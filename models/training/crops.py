"""Pairs for the embedder: a card's scan, and the same card as the recogniser would cut it from a table."""

from typing import NamedTuple

import cv2
import numpy as np

from . import faces, hands, wear
from .art import Stock
from .mats import mat
from .paint import Pixels, Rng, colour, heading, pick, plain, resized, stamp

CROP_SIZE = (64, 88)
MARGIN = 24


class Pair(NamedTuple):
    scan: Pixels
    seen: Pixels
    wordless: bool
    aligned: bool  # Cut after alignment to the scan, rather than by the detector's rougher rectangle.


def _obstruct(rng: Rng, stock: Stock, table: Pixels, neighbour: Pixels) -> None:
    centre = np.array(table.shape[1::-1]) / 2
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 1, 2, 3])):
        wear.drop_marker(rng, stock, table, centre + rng.normal([0, -10], [22, 32]), rng.uniform(26, 46))
    kind = rng.random()
    if kind < 0.16:
        shift = heading(pick(rng, [0, 1, 2, 3]) * np.pi / 2) * [faces.WIDTH, faces.HEIGHT] * rng.uniform(0.45, 0.9)
        stamp(table, neighbour, np.full(neighbour.shape[:2], 255, np.uint8), *(shift + MARGIN + rng.normal(0, 8, 2)))
    elif kind < 0.24:
        side = heading(rng.uniform(0, 6.28))
        finger = hands.Limb(centre + side * 150, centre + side * rng.uniform(35, 75), 34, 17, hands.skin(rng))
        hands.draw_limbs(rng, table, [finger])
    elif kind < 0.28:  # A caption burnt into the stream.
        top = int(rng.integers(0, len(table) - 24))
        faces.write(rng, stock, table, (0, top, table.shape[1], top + 23), 22, (250.0,) * 3)


def _seen(rng: Rng, stock: Stock, card: Pixels, neighbour: Pixels, aligned: bool) -> Pixels:
    card = wear.printed(rng, card)
    card = wear.sleeved(rng, wear.foil(rng, card) if rng.random() < 0.36 else card, None)
    width, height = faces.WIDTH + 2 * MARGIN, faces.HEIGHT + 2 * MARGIN
    table = plain(width, height, colour(rng)) if rng.random() < 0.6 else resized(neighbour, width, height)
    if rng.random() < 0.35:  # A pile, or tucked cards, showing beneath it.
        step = rng.normal(0, 12, 2)
        for depth in (3, 2, 1):
            stamp(table, neighbour, np.full(neighbour.shape[:2], 255, np.uint8), *(MARGIN + step * depth))
    rim = MARGIN - int(rng.integers(0, 7))
    cv2.rectangle(table, (rim, rim), (width - rim, height - rim), colour(rng), -1)
    table[MARGIN:-MARGIN, MARGIN:-MARGIN] = card
    _obstruct(rng, stock, table, neighbour)
    return _cut(rng, table, 0.25 if aligned else pick(rng, [0.6, 1, 1.5, 2]), 0 if aligned else 0.04)


def _cut(rng: Rng, table: Pixels, slack: float, excess: float) -> Pixels:
    height, width = table.shape[:2]
    outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [faces.WIDTH / 2, faces.HEIGHT / 2]
    cosine, sine = heading(rng.normal(0, 0.05 * slack))
    cut = outline * np.exp(rng.normal(excess, 0.035 * slack, 2)) @ [[cosine, sine], [-sine, cosine]]
    cut += rng.normal(0, 4.5 * slack, 2) + rng.normal(0, 2 * slack, (4, 2)) + [width / 2, height / 2]
    upright = outline + outline[2]
    warp = cv2.getPerspectiveTransform(cut.astype(np.float32), upright.astype(np.float32))
    flat = cv2.warpPerspective(table, warp, (faces.WIDTH, faces.HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    scale = rng.uniform(0.28, 0.75)
    small = wear.filmed(rng, cv2.resize(flat, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    return cv2.resize(small, CROP_SIZE, interpolation=cv2.INTER_AREA if scale > 0.55 else cv2.INTER_LINEAR)


def _wordless(rng: Rng, stock: Stock, size: int) -> list[faces.Face]:
    """Some games' cards are nothing but a picture. They look like sleeves, and must still be told apart."""
    pictures = [stock.illustration(rng, faces.WIDTH, faces.HEIGHT) for _ in range(size)]
    return [faces.Face(picture, picture) for picture in pictures]


def family_pairs(rng: Rng, stock: Stock, size: int, aligned_share: float) -> list[Pair]:
    wordless = rng.random() < 0.04
    *members, neighbour = (_wordless if wordless else faces.family)(rng, stock, size + 1)
    photographed = rng.random() < 0.15  # Some card folders hold photos, not scans.
    pairs = []
    for face in members:
        scan = wear.filmed(rng, face.scan) if photographed else face.scan
        aligned = rng.random() < aligned_share
        seen = _seen(rng, stock, face.on_table, neighbour.scan, aligned)
        pairs.append(Pair(cv2.resize(scan, CROP_SIZE, interpolation=cv2.INTER_AREA), seen, wordless, aligned))
    return pairs


def no_face(rng: Rng, stock: Stock) -> Pixels:
    """What a detector takes for a card's face by mistake: a mat, a heap of dice, an arm, or a card's back."""
    width, height = faces.WIDTH + 2 * MARGIN, faces.HEIGHT + 2 * MARGIN
    table = mat(rng, stock, height, faces.HEIGHT * rng.uniform(0.5, 1), rng.uniform(0, np.pi))[:, :width].copy()
    centre, kind = np.array([width, height]) / 2, rng.random()
    if kind < 0.6:
        table[MARGIN:-MARGIN, MARGIN:-MARGIN] = (faces.back if kind < 0.25 else faces.pictured_sleeve)(rng, stock)
    elif kind < 0.66:
        for _ in range(rng.integers(2, 12)):
            wear.drop_marker(rng, stock, table, centre + rng.normal(0, 40, 2), rng.uniform(24, 40))
    elif kind < 0.72:  # A token or a logo.
        stock.add_figure(rng, table, rng.uniform(0.5, 0.8), 0.03)
    elif kind < 0.8:
        palm = centre + rng.normal(0, 40, 2)
        hands.draw_limbs(rng, table, hands.arm(rng, palm, rng.uniform(0, 6.28), faces.HEIGHT, hands.skin(rng)))
    return _cut(rng, table, 1, 0.04)
