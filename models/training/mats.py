"""Empty tables: cloth, wood and playmats, with the printed zones and lettering that pass for cards."""

import cv2
import numpy as np

from .art import Stock
from .faces import write
from .paint import Colour, Pixels, Rng, clouds, colour, heading, pick, plain, point, resized, stamp, to_bytes


def _surface(rng: Rng, stock: Stock, size: int) -> Pixels:
    kind = rng.random()
    if kind < 0.3:
        return stock.backdrop(rng, size, size)
    if kind < 0.4:
        return stock.illustration(rng, size, size)
    if kind < 0.5:
        grain = clouds(rng, size, size, int(rng.integers(2, 7)), int(rng.integers(30, 150)))
        wood = np.array([rng.uniform(0.2, 0.65), rng.uniform(0.55, 0.8), 1], np.float32) * rng.uniform(70, 225)
        return to_bytes(wood * (1 + grain[..., None] * rng.uniform(0.03, 0.12)))
    cloth = plain(size, size, pick(rng, [colour(rng), colour(rng), colour(rng, 185), colour(rng, 5, 60)]))
    weave = clouds(rng, size, size, int(rng.integers(3, 150)))[..., None] * np.float32(rng.uniform(0, 3.2) ** 2)
    return to_bytes(cloth + weave)


def _banner(rng: Rng, stock: Stock, table: Pixels, height: float, ink: Colour) -> None:
    """Lettering as tall as a card, whose square bowls and counters look much like one."""
    line = pick(rng, stock.text_lines)
    start, height = rng.integers(line.shape[1] - 200), min(height, 260)
    part = line[:, start : start + int(len(table) * len(line) / height)]
    large = resized(part, len(table) * rng.uniform(1, 1.6), height)
    letters = to_bytes((large - np.float32(rng.uniform(30, 110))) * 8)
    stamp(table, ink, letters, rng.uniform(-60, 60), rng.uniform(-0.3 * height, len(table) - 0.7 * height))


def _ornament(rng: Rng, table: Pixels, card_px: float) -> None:
    """Keyboards, tiles and panelled borders: runs of boxes that are not a card's shape."""
    at, turn, fill, rim = rng.uniform(0, len(table), 2), rng.uniform(0, 6.28), colour(rng), colour(rng)
    sides = card_px * np.array(pick(rng, [(0.25, 0.25), (0.5, 0.5), (0.3, 1.2), (0.45, 0.35), (1.2, 2.6), (0.2, 2)]))
    bend = pick(rng, [0, rng.normal(0, 0.15)])
    for _ in range(rng.integers(1, 9)):
        box = cv2.boxPoints((point(at), point(sides), np.degrees(turn))).astype(np.int32)
        cv2.fillConvexPoly(table, box, fill, cv2.LINE_AA)
        cv2.polylines(table, [box], True, rim, 2, cv2.LINE_AA)
        at, turn = at + heading(turn) * sides[0] * 1.1, turn + bend


def _zoned(rng: Rng, stock: Stock, table: Pixels, card_px: float, ink: Colour) -> Pixels:
    """Printed places for cards, often with a word or an emblem in each."""
    zones, zone = table.copy(), np.array([pick(rng, [0.75, 0.75, 1.04]), 1.04]) * card_px * rng.uniform(0.95, 1.25)
    pitch, origin = zone * rng.uniform(1.1, 1.5, 2), rng.uniform(0, len(table) / 2, 2)
    filled, marking, stroke = rng.random() < 0.4, rng.random(), pick(rng, [1, 2, 2, 3, 4])
    emblem = resized(stock.cutout(rng)[..., 3], zone[0] * 0.6, zone[0] * 0.6)
    for column in range(-1, int(rng.integers(1, 5))):
        for row in range(int(rng.integers(1, 3))):
            corner = origin + pitch * [column, row]
            cv2.rectangle(zones, point(corner), point(corner + zone), ink, -1 if filled else stroke)
            if filled and row == 0:
                cv2.rectangle(table, point(corner), point(corner + zone), ink, 1)
            left, top = point(corner + zone * [0.2, 0.3])
            if marking < 0.25:
                stamp(table if filled else zones, ink, emblem, left, top)
            elif marking < 0.5 and min(left, top) > 0:
                write(rng, stock, table, (left, top, left + int(zone[0] * 0.7), top + 30), 13, ink)
    strength = rng.uniform(0.08, 0.45) if filled else rng.uniform(0.3, 1)
    return cv2.addWeighted(zones, strength, table, 1 - strength, 0)


def mat(rng: Rng, stock: Stock, size: int, card_px: float, turn_rad: float) -> Pixels:
    table = _surface(rng, stock, size)
    if rng.random() < 0.2:  # The mat's edge, or a panel burnt into the stream.
        edge = int(rng.integers(10, size // 2))
        table[:edge] = _surface(rng, stock, size)[:edge]
    ink = colour(rng) if rng.random() < 0.6 else (240.0,) * 3
    for _ in range(pick(rng, [0, 0, 1, 2, 4])):
        at, stroke = rng.uniform(0, size, 2), pick(rng, [1, 2, 3, 6, int(card_px * 0.6)])
        if rng.random() < 0.5:
            cv2.circle(table, point(at), int(card_px * rng.uniform(0.5, 4)), ink, stroke, cv2.LINE_AA)
        else:
            box = cv2.boxPoints((point(at), point(rng.uniform(0.3, 7, 2) * card_px), np.degrees(turn_rad)))
            cv2.polylines(table, [box.astype(np.int32)], True, ink, stroke, cv2.LINE_AA)
    if rng.random() < 0.15:
        _ornament(rng, table, card_px)
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 2])):
        _banner(rng, stock, table, card_px * rng.uniform(0.6, 2.2), ink)
    if rng.random() < 0.3:
        table = _zoned(rng, stock, table, card_px, ink)
    for _ in range(pick(rng, [0, 0, 0, 1, 2])):
        left, top, height = (int(value) for value in rng.integers([-50, 0, 8], [size, size, 70]))
        write(rng, stock, table, (left, top, left + 350, top + height * pick(rng, [1, 1, 3])), height, ink)
    for _ in range(pick(rng, [0, 0, 1, 2, 3])):  # Logos, pens, phones and whatever else lies about.
        thing = stock.cutout(rng)
        scale = card_px * rng.uniform(0.4, 2.2) / max(thing.shape[:2])
        thing = resized(thing, thing.shape[1] * scale, thing.shape[0] * scale)
        stamp(table, thing[..., :3] if rng.random() < 0.8 else ink, thing[..., 3], *rng.uniform(-30, size, 2))
    return table
