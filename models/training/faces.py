"""Invented cards, in families that share a frame as a real set does, and their backs."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from .art import RANKS, SUITS, Stock
from .paint import Colour, Pixels, Rng, colour, pick, plain, resized, stamp

WIDTH, HEIGHT = 120, 168
# Heights of the side pairs and of the middle pips, from -1 to 1.
PIP_ROWS: dict[str, tuple[list[float], list[float]]] = {
    "A": ([], [0.0]),
    "2": ([], [-1, 1]),
    "3": ([], [-1, 0, 1]),
    "4": ([-1, 1], []),
    "5": ([-1, 1], [0]),
    "6": ([-1, 0, 1], []),
    "7": ([-1, 0, 1], [-0.5]),
    "8": ([-1, 0, 1], [-0.5, 0.5]),
    "9": ([-1, -0.33, 0.33, 1], [0]),
    "10": ([-1, -0.33, 0.33, 1], [-0.66, 0.66]),
}


class Face(NamedTuple):
    scan: Pixels
    on_table: Pixels  # The same card, perhaps in another language or border.


def write(rng: Rng, stock: Stock, canvas: Pixels, box: tuple[int, int, int, int], size: int, ink: Colour) -> None:
    left, top, right, bottom = box
    line = pick(rng, stock.text_lines)
    line = resized(line, line.shape[1] * size / line.shape[0], size)
    for y in range(top, bottom - size + 1, size):
        length = min(line.shape[1] - 1, max(2, int((right - left) * min(1, rng.uniform(0.35, 1.4)))))
        start = rng.integers(line.shape[1] - length)
        if y == top or rng.random() < 0.85:
            stamp(canvas, ink, line[:, start : start + length], left, y)


def _tinted(picture: Pixels, tint: Colour, share: float) -> Pixels:
    return cv2.addWeighted(picture, 1 - share, plain(picture.shape[1], picture.shape[0], tint), share, 0)


def _border_colour(rng: Rng) -> Colour:
    return pick(rng, [(14.0,) * 3, (14.0,) * 3, (235.0,) * 3, (185.0,) * 3, (60.0, 215.0, 245.0), colour(rng)])


def _framed(rng: Rng, stock: Stock) -> Iterator[Face]:
    border, edge = int(rng.integers(2, 8)), _border_colour(rng)
    side, top, bottom = border + int(rng.integers(1, 11)), int(rng.integers(16, 34)), int(rng.integers(78, 124))
    full_art, text_box, outlined = rng.random() < 0.3, rng.random() < 0.6, rng.random() < 0.6
    text_top, text_bottom = bottom + int(rng.integers(4, 14)), HEIGHT - border - int(rng.integers(3, 13))
    texture, texture_share = stock.backdrop(rng, WIDTH, HEIGHT), rng.uniform(0.55, 0.95)
    frames = [_tinted(texture, colour(rng, 30), texture_share) for _ in range(pick(rng, [1, 1, 3]))]
    paper, title_bar, size = colour(rng, 160), rng.random() < 0.5, int(rng.integers(5, 11))
    shared_backdrop = stock.backdrop(rng, WIDTH - 2 * side, bottom - top) if rng.random() < 0.15 else None
    inks = [colour(rng, 0, 50)] * 3 + [colour(rng, 200)]
    badge, title_ink = colour(rng), pick(rng, inks)
    while True:
        card = stock.illustration(rng, WIDTH, HEIGHT) if full_art else pick(rng, frames).copy()
        if not full_art:
            art = stock.illustration(rng, WIDTH - 2 * side, bottom - top)
            if shared_backdrop is not None:  # Items and spells: another object on the same ground.
                art, figure = shared_backdrop.copy(), resized(stock.cutout(rng), 60, 56)
                stamp(art, figure[..., :3], figure[..., 3], art.shape[1] / 2 - 30, art.shape[0] / 2 - 28)
            card[top:bottom, side:-side] = art
            if outlined:
                cv2.rectangle(card, (side, top), (WIDTH - side, bottom), badge, 2)
        if text_box:
            box = card[text_top:text_bottom, side:-side]
            box[:] = _tinted(box, paper, 0.55 if full_art else 0.9)
        if title_bar:
            cv2.rectangle(card, (side, border + 2), (WIDTH - side, min(top - 2, border + 15)), paper, -1)
        cv2.circle(card, (WIDTH - side - 6, border + 8), 5, badge, -1, cv2.LINE_AA)
        printed: list[Pixels] = []
        for _ in range(2):
            copy = card.copy()
            write(rng, stock, copy, (side + 2, border + 2, WIDTH - side - 20, border + 14), 12, title_ink)
            last_line = text_bottom - int(rng.integers(0, 20))
            write(rng, stock, copy, (side + 3, text_top + 2, WIDTH - side - 3, last_line), size, inks[0])
            rim = edge if not printed or rng.random() < 0.7 else _border_colour(rng)
            printed.append(cv2.rectangle(copy, (0, 0), (WIDTH - 1, HEIGHT - 1), rim, 2 * border - 1))
        yield Face(printed[0], printed[int(rng.random() < 0.5)])


def _emblems(rng: Rng, stock: Stock) -> Iterator[Face]:
    """Energies, lands and party games: one layout, told apart by a colour and a symbol."""
    texture, edge, disc = stock.backdrop(rng, WIDTH, HEIGHT), _border_colour(rng), int(rng.integers(22, 46))
    centre_y, ink, banner = int(rng.integers(70, 105)), pick(rng, [(15.0,) * 3, (240.0,) * 3]), colour(rng, 120)
    rim, has_banner = int(rng.integers(5, 15)), rng.random() < 0.7
    while True:
        tint = colour(rng, 20)
        card = _tinted(texture, tint, 0.72)
        cv2.circle(card, (WIDTH // 2, centre_y), disc + 3, (235, 235, 235), -1, cv2.LINE_AA)
        cv2.circle(card, (WIDTH // 2, centre_y), disc, tint, -1, cv2.LINE_AA)
        symbol = resized(stock.cutout(rng)[..., 3], disc * 1.4, disc * 1.4)
        stamp(card, ink, symbol, WIDTH / 2 - disc * 0.7, centre_y - disc * 0.7)
        if has_banner:
            cv2.rectangle(card, (0, 6), (WIDTH, 22), banner, -1)
            write(rng, stock, card, (10, 8, 90, 21), 12, (20.0,) * 3)
        cv2.rectangle(card, (0, 0), (WIDTH - 1, HEIGHT - 1), edge, rim)
        yield Face(card, card)


def _suited(rng: Rng, stock: Stock) -> Iterator[Face]:
    """Ordinary playing cards, neighbours in rank first, because those are the ones that get confused."""
    letters, symbols = pick(rng, stock.glyphs), pick(rng, stock.glyphs)
    paper, red = colour(rng, 220), (rng.uniform(20, 70), rng.uniform(10, 50), rng.uniform(150, 230))
    jumbo, four_corners = rng.random() < 0.3, rng.random() < 0.2
    index = rng.uniform(36, 52) if jumbo else rng.uniform(13, 24)
    pip, spread_x, spread_y = rng.uniform(19, 29), rng.uniform(21, 28), rng.uniform(48, 58)
    first = int(rng.integers(len(RANKS)))

    def mark(card: Pixels, glyph: Pixels, ink: Colour, x: float, y: float, size: float, slim: float = 0.9) -> None:
        shape = resized(glyph[::-1, ::-1] if y > HEIGHT / 2 + 1 else glyph, size * slim, size)
        stamp(card, ink, shape, x - size * slim / 2, y - size / 2)

    for rank in RANKS[first:] + RANKS[:first]:
        court = stock.illustration(rng, 80, 62)
        for suit in rng.permutation(list(SUITS)):
            card, ink = plain(WIDTH, HEIGHT, paper), (red if suit in "♥♦" else (25.0,) * 3)
            x, y = 4 + index * 0.38, 6 + index / 2
            marks = [(letters[rank], x, y, index, 0.7)]
            if jumbo:
                marks.append((symbols[suit], WIDTH - x - 4, y, index * 0.9, 0.9))
                write(rng, stock, card, (45, 68, 75, 100), 4, (25.0,) * 3)
            else:
                marks.append((symbols[suit], x, y + index * 0.95, index * 0.65, 0.9))
                if four_corners:
                    marks += [(glyph, WIDTH - at, *rest) for glyph, at, *rest in marks]  # type: ignore[misc]
                if rank in PIP_ROWS:
                    pairs, middles = PIP_ROWS[rank]
                    spots = [(side, row) for row in pairs for side in (-1, 1)] + [(0, row) for row in middles]
                    for side, row in spots:
                        mark(card, symbols[suit], ink, WIDTH / 2 + side * spread_x, HEIGHT / 2 + row * spread_y, pip)
                else:
                    court = court if rng.random() < 0.3 else stock.illustration(rng, 80, 62)
                    card[22:84, 20:100], card[84:146, 20:100] = court, court[::-1, ::-1]
                    marks.append((symbols[suit], 32, 36, pip * 0.8, 0.9))
            for glyph, at_x, at_y, size, slim in marks:
                mark(card, glyph, ink, at_x, at_y, size, slim)
                mark(card, glyph, ink, WIDTH - at_x, HEIGHT - at_y, size, slim)
            yield Face(card, card)


def family(rng: Rng, stock: Stock, size: int) -> list[Face]:
    style = (_framed, _emblems, _suited)[rng.choice(3, p=[0.8, 0.07, 0.13])]
    return [face for _, face in zip(range(size), style(rng, stock), strict=False)]


def back(rng: Rng, stock: Stock) -> Pixels:
    """A plain sleeve, a lattice, or a crest on a ground: no title, art window or text box."""
    kind = rng.random()
    card = plain(WIDTH, HEIGHT, colour(rng) if rng.random() < 0.8 else pick(rng, [(245.0,) * 3, (22.0,) * 3]))
    if kind < 0.6:
        return card
    if kind < 0.72:
        motif = resized(stock.cutout(rng)[..., 3], *[int(rng.integers(5, 14))] * 2)
        stamp(card, colour(rng, 150), np.tile(motif, (34, 24)), 0, 0)
        return cv2.rectangle(card, (0, 0), (WIDTH - 1, HEIGHT - 1), (235, 235, 235), int(rng.integers(6, 16)))
    card = cv2.addWeighted(card, 0.7, stock.backdrop(rng, WIDTH, HEIGHT), 0.3, 0)
    if rng.random() < 0.6:
        radii = (int(rng.integers(20, 50)), int(rng.integers(25, 72)))
        cv2.ellipse(card, (WIDTH // 2, HEIGHT // 2), radii, 0, 0, 360, colour(rng), pick(rng, [-1, 2, 4]), cv2.LINE_AA)
    size = rng.uniform(35, 90)
    crest = resized(stock.cutout(rng), size, size)
    ink = colour(rng) if rng.random() < 0.6 else crest[..., :3]
    stamp(card, ink, crest[..., 3], (WIDTH - size) / 2, (HEIGHT - size) / 2)
    if rng.random() < 0.7:
        cv2.rectangle(card, (0, 0), (WIDTH - 1, HEIGHT - 1), colour(rng, 0, 140), int(rng.integers(4, 16)))
    return card


def pictured_sleeve(rng: Rng, stock: Stock) -> Pixels:
    """Art from edge to edge, or figures on a plain ground, with a logo at most: no rules text and no frame."""
    if rng.random() < 0.45:
        card = stock.illustration(rng, WIDTH, HEIGHT)
    else:
        card = plain(WIDTH, HEIGHT, colour(rng, 0, pick(rng, [70, 255])))
        for _ in range(pick(rng, [0, 8])):
            stock.add_figure(rng, card, 0.1, 0.35)
        for _ in range(rng.integers(1, 5)):
            stock.add_figure(rng, card, rng.uniform(0.35, 0.7), 0.11)
    if rng.random() < 0.5:
        left, top = int(rng.integers(6, 60)), pick(rng, [8, HEIGHT - 34])
        if rng.random() < 0.5:
            cv2.rectangle(card, (left - 2, top - 2), (left + 54, top + 24), colour(rng, 150), -1)
        write(rng, stock, card, (left, top, left + 52, top + 24), pick(rng, [12, 18, 22]), colour(rng))
    return card
