"""Draws any number of distinct cards, in families that share a frame as the cards of a real set do.

python -m benchmarks.invented_cards DIR COUNT
"""

import argparse
import colorsys
import random
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]
Colour: TypeAlias = tuple[int, int, int]
Box: TypeAlias = tuple[int, int, int, int]  # Left, top, right, bottom.

WIDTH, HEIGHT = 146, 204
CARDS_A_FOLDER = 1000
FAMILIES_A_FOLDER = 8

_LINE_PX = 8
_PROSE_LINES = 60
_SYLLABLES = [start + end for start in "bdfghklmnprstvz" for end in ("a", "e", "i", "o", "u", "ar", "en", "il", "os")]
_WHITE = (255, 255, 255)


@dataclass(frozen=True, slots=True)
class Family:
    frame: Picture
    frame_opacity: Picture
    art: Box
    title: Box
    text: Box
    ink: Colour
    accent: Colour


def _colour(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return int(255 * blue), int(255 * green), int(255 * red)


def _word(chance: random.Random, most_syllables: int) -> str:
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(1, most_syllables)))


def _clouds(chance: random.Random, size: tuple[int, int], cells: int) -> Picture:
    columns, rows = cells, max(2, round(cells * chance.uniform(0.5, 1.8)))
    coarse = np.frombuffer(chance.randbytes(rows * columns), np.uint8).reshape(rows, columns)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def _paint(picture: Picture, colour: Colour | Picture, opacity: Picture) -> None:
    cover = cv2.cvtColor(opacity, cv2.COLOR_GRAY2BGR)
    paint = cv2.rectangle(picture.copy(), (0, 0), (WIDTH, HEIGHT), colour, -1) if isinstance(colour, tuple) else colour
    kept = cv2.multiply(picture, cv2.bitwise_not(cover), scale=1 / 255)
    picture[:] = cv2.add(kept, cv2.multiply(paint, cover, scale=1 / 255))


@lru_cache(maxsize=1)
def _prose() -> Picture:
    """Rules text is unreadable at this size, so each card takes its lines from windows of one page."""
    chance = random.Random(0)
    page = np.zeros((_PROSE_LINES * _LINE_PX * 3, WIDTH * 12), np.uint8)
    for line in range(_PROSE_LINES):
        words = " ".join(_word(chance, 3) for _ in range(60))
        cv2.putText(page, words, (0, (line * _LINE_PX + 6) * 3), cv2.FONT_HERSHEY_SIMPLEX, 0.68, _WHITE, 1, cv2.LINE_AA)
    return cv2.resize(page, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=FAMILIES_A_FOLDER)
def _family(seed: int, number: int) -> Family:
    chance = random.Random(f"family {seed} {number}")
    hue, rim, full_art = chance.random(), chance.randint(4, 7), number % 4 == 3
    left, right, bottom = rim + 4, WIDTH - rim - 4, HEIGHT - rim - 9
    split = chance.randint(140, 155) if full_art else chance.randint(104, 128)
    if chance.random() < 0.75:
        title, window = (left, rim + 3, right, rim + 19), (left, rim + 22, right, split)
    else:
        title, window = (left, split - 16, right, split), (left, left, right, split - 18)
    art = (rim, rim, WIDTH - rim, HEIGHT - rim) if full_art else window
    text = (left, split + 4, right, bottom)

    dark = chance.random() < 0.25
    paper, ink = _colour(hue, 0.15, 0.2 if dark else 0.92), (235, 235, 235) if dark else (25, 22, 22)
    frame = np.full((HEIGHT, WIDTH, 3), _colour(hue, chance.uniform(0.2, 0.8), chance.uniform(0.5, 0.9)), np.uint8)
    _paint(frame, _colour(hue + 0.05, 0.7, 0.3), _clouds(chance, (WIDTH, HEIGHT), chance.randint(8, 40)) // 2)
    opacity = np.full((HEIGHT, WIDTH), 255, np.uint8)
    opacity[art[1] : art[3], art[0] : art[2]] = 0
    for box in (title, text):
        cv2.rectangle(frame, box[:2], box[2:], paper, -1)
        cv2.rectangle(frame, box[:2], box[2:], _colour(hue, 0.6, 0.25), 1)
        cv2.rectangle(opacity, box[:2], box[2:], (185 if full_art else 255,), -1)
    border = chance.choice([(18, 16, 16), (18, 16, 16), (232, 236, 238), (70, 205, 240), (178, 175, 172)])
    frame[:rim] = frame[-rim:] = frame[:, :rim] = frame[:, -rim:] = border
    return Family(frame, opacity, art, title, text, ink, _colour(hue + 0.5, 0.6, 0.85))


def _ridge(picture: Picture, chance: random.Random, level: float, colour: Colour) -> None:
    height, width = picture.shape[:2]
    steps, roughness, slope = chance.randint(4, 18), chance.uniform(0.02, 0.14), chance.uniform(-0.35, 0.35)
    crest = [
        (width * step / steps, height * (level + slope * (step / steps - 0.5) + chance.gauss(0, roughness)))
        for step in range(steps + 1)
    ]
    cv2.fillPoly(picture, [np.array([*crest, (width, height), (0, height)], np.int32)], colour, cv2.LINE_AA)


def _ornament(picture: Picture, chance: random.Random, colour: Colour) -> None:
    height, width = picture.shape[:2]
    x, y, reach = chance.randrange(width), chance.randrange(height), chance.randint(5, 34)
    match chance.randrange(4):
        case 0:
            cv2.circle(picture, (x, y), reach * 2 // 3, colour, chance.choice((-1, -1, 2)), cv2.LINE_AA)
        case 1:
            cv2.rectangle(picture, (x, y), (x + reach // 2, y + reach * 2), colour, -1)
        case 2:
            shard = [(x + chance.gauss(0, reach), y + chance.gauss(0, reach)) for _ in range(chance.randint(3, 5))]
            cv2.fillPoly(picture, [np.array(shard, np.int32)], colour, cv2.LINE_AA)
        case _:
            for _ in range(chance.randint(3, 7)):
                tip = (x + int(chance.gauss(0, reach)), y + int(chance.gauss(0, reach)))
                cv2.line(picture, (x, y), tip, colour, 1, cv2.LINE_AA)


def _creature(picture: Picture, chance: random.Random, colour: Colour, trim: Colour) -> None:
    height, width = picture.shape[:2]
    x, y = int(width * chance.uniform(0.2, 0.8)), int(height * chance.uniform(0.35, 0.7))
    bulk = chance.randint(9, 24)
    for _ in range(chance.randint(3, 6)):
        joint = (x + chance.gauss(0, bulk), y + chance.gauss(0, bulk))
        limb = np.array([(x, y), joint, (joint[0] + chance.gauss(0, bulk), joint[1] + chance.gauss(0, bulk))], np.int32)
        cv2.polylines(picture, [limb], False, chance.choice((colour, colour, trim)), chance.randint(2, 7), cv2.LINE_AA)
    cv2.ellipse(picture, (x, y), (bulk, bulk * 3 // 5), chance.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA)
    head = (x + chance.randint(-bulk, bulk), y - bulk)
    cv2.circle(picture, head, bulk // 2, trim, -1, cv2.LINE_AA)
    cv2.circle(picture, head, bulk // 7, colour, -1, cv2.LINE_AA)


def _artwork(chance: random.Random, size: tuple[int, int]) -> Picture:
    hue, spread, vividness = chance.random(), chance.uniform(0.04, 0.3), chance.uniform(0.4, 1)

    def colour(darkest: float = 0.1, lightest: float = 1) -> Colour:
        return _colour(chance.gauss(hue, spread), vividness * chance.uniform(0.2, 1), chance.uniform(darkest, lightest))

    corners = np.array([colour(0.25) for _ in range(6)], np.uint8).reshape(3, 2, 3)
    picture = cv2.resize(corners, size, interpolation=cv2.INTER_LINEAR)
    _paint(picture, colour(), cv2.subtract(_clouds(chance, size, chance.randint(3, 8)), np.full(size[::-1], 70, "u1")))
    for level in sorted(chance.uniform(0.4, 0.95) for _ in range(chance.randint(0, 3))):
        _ridge(picture, chance, level, colour(0.1, 0.7))
    for _ in range(chance.randint(2, 9)):
        _ornament(picture, chance, colour())
    for _ in range(chance.choice((0, 1, 1, 1, 2))):
        _creature(picture, chance, colour(0.05, 0.3) if chance.random() < 0.6 else colour(0.8), colour(0.5))
    for cells, depth in ((chance.randint(5, 12), 0.25), (chance.randint(20, 60), chance.uniform(0.05, 0.22))):
        shading = cv2.cvtColor(_clouds(chance, size, cells), cv2.COLOR_GRAY2BGR)
        picture = cv2.addWeighted(picture, 1, shading, depth, -128 * depth)
    return picture


def _write_on(card: Picture, family: Family, chance: random.Random) -> None:
    ink = np.zeros((HEIGHT, WIDTH), np.uint8)
    left, _, right, bottom = family.title
    name = f"{_word(chance, 3)} {_word(chance, 2)}".title()
    cv2.putText(ink, name, (left + 3, bottom - 4), cv2.FONT_HERSHEY_SIMPLEX, 0.36, _WHITE, 1, cv2.LINE_AA)
    for pip in range(chance.randint(1, 3)):
        cv2.circle(card, (right - 7 - 10 * pip, bottom - 8), 4, family.accent, -1, cv2.LINE_AA)

    left, top, right, bottom = family.text
    lines, full = chance.randint(2, (bottom - top - 4) // _LINE_PX), right - left - 8
    for line in range(lines):
        length = chance.randint(20, full) if line == lines - 1 or chance.random() < 0.25 else full
        row, column = chance.randrange(_PROSE_LINES) * _LINE_PX, chance.randrange(3 * WIDTH)
        y = top + 3 + line * _LINE_PX
        ink[y : y + _LINE_PX, left + 4 : left + 4 + length] = _prose()[row : row + _LINE_PX, column : column + length]
    _paint(card, family.ink, ink)


def draw_card(index: int, seed: int = 0) -> Picture:
    """BGR. It depends on nothing but its arguments, so a larger folder holds all the cards of a smaller one."""
    chance = random.Random(f"card {seed} {index}")
    family = _family(seed, index // CARDS_A_FOLDER * FAMILIES_A_FOLDER + index % FAMILIES_A_FOLDER)
    left, top, right, bottom = family.art
    card = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    card[top:bottom, left:right] = _artwork(chance, (right - left, bottom - top))
    _paint(card, family.frame, family.frame_opacity)
    _write_on(card, family, chance)
    return card


def write_cards(folder: Path, count: int, seed: int = 0) -> list[Path]:
    """A card's id is its file's stem. Files that are already there are kept, so a folder can be grown."""
    paths = [folder / f"{index // CARDS_A_FOLDER:03}" / f"invented-{seed}-{index:06}.jpg" for index in range(count)]
    for index, path in enumerate(paths):
        if index % CARDS_A_FOLDER == 0:
            path.parent.mkdir(parents=True, exist_ok=True)
        if not (path.exists() and path.stat().st_size):
            path.write_bytes(cv2.imencode(".jpg", draw_card(index, seed), (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes())
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(description="Draws distinct cards into a folder.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    write_cards(options.folder, options.count, options.seed)


if __name__ == "__main__":
    main()
