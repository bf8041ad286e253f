"""Openly licensed pictures and fonts from Debian, the raw material of every generated card and table.

python -m models.training.art UNPACKED_PACKAGES WORK_DIR
"""

import pickle
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .paint import Pixels, Rng, colour, pick, resized, stamp

STOCK_FILE = "stock.pickle"
LINE_HEIGHT_PX = 24
SUITS = "♠♣♥♦"
RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


@dataclass(frozen=True)
class Stock:
    backdrops: list[Pixels]
    painted_cutouts: list[Pixels]
    drawn_cutouts: list[Pixels]
    text_lines: list[Pixels]
    glyphs: list[dict[str, Pixels]]

    @classmethod
    def load(cls, work_dir: Path) -> "Stock":
        return cls(**pickle.loads((work_dir / STOCK_FILE).read_bytes()))

    def backdrop(self, rng: Rng, width: int, height: int, least_share: float = 0.15) -> Pixels:
        source = np.rot90(pick(rng, self.backdrops), pick(rng, [0, 0, 1, 2, 3]))
        scale = rng.uniform(least_share, 1) * min(source.shape[1] / width, source.shape[0] / height)
        across, down = max(2, int(width * scale)), max(2, int(height * scale))
        left, top = rng.integers(source.shape[1] - across + 1), rng.integers(source.shape[0] - down + 1)
        part = resized(source[top : top + down, left : left + across], width, height)
        return np.ascontiguousarray(part[..., rng.permutation(3)]) if rng.random() < 0.5 else part

    def cutout(self, rng: Rng) -> Pixels:
        source = pick(rng, self.painted_cutouts if rng.random() < 0.6 else self.drawn_cutouts)
        if rng.random() < 0.5:
            source = source[:, ::-1]
        order = [*rng.permutation(3), 3] if rng.random() < 0.4 else [0, 1, 2, 3]
        return np.ascontiguousarray(source[..., order])

    def illustration(self, rng: Rng, width: int, height: int) -> Pixels:
        """A figure or two before a backdrop, as most card art is."""
        picture = self.backdrop(rng, width, height)
        if rng.random() < 0.3:
            picture = cv2.addWeighted(picture, 0.6, np.full_like(picture, colour(rng)), 0.55, 0)
        for _ in range(pick(rng, [0, 0, 0, 5])):  # Busy art, with no one figure to hold on to.
            self.add_figure(rng, picture, rng.uniform(0.25, 0.6), 0.3)
        for _ in range(rng.choice(4, p=[0.15, 0.45, 0.3, 0.1])):
            self.add_figure(rng, picture, rng.uniform(0.5, 1.35), 0.15)
        return picture

    def add_figure(self, rng: Rng, picture: Pixels, share: float, scatter: float) -> None:
        """Its size and its distance from the middle are shares of the picture."""
        figure = self.cutout(rng)
        scale = share * max(picture.shape[:2]) / max(figure.shape[:2])
        figure = resized(figure, figure.shape[1] * scale, figure.shape[0] * scale)
        y, x = rng.normal(0.5, scatter, 2) * picture.shape[:2] - np.divide(figure.shape[:2], 2)
        stamp(picture, figure[..., :3], figure[..., 3], x, y)


def _shrunk(picture: Pixels, longest: int) -> Pixels:
    scale = min(1, longest / max(picture.shape[:2]))
    return resized(picture, picture.shape[1] * scale, picture.shape[0] * scale)


def _text_line(rng: Rng, font: ImageFont.FreeTypeFont) -> Pixels:
    line = Image.new("L", (1400, LINE_HEIGHT_PX))
    pen = ImageDraw.Draw(line)
    if rng.random() < 0.2:  # Dense square strokes stand in for Chinese and Japanese.
        for left in range(0, line.width, 22):
            for _ in range(6):
                a, b, c = (int(value) for value in rng.integers(2, 20, 3))
                pen.line((left + a, b, left + c, b) if rng.random() < 0.5 else (left + a, b, left + a, c), 255, 2)
    else:
        words = "".join(rng.choice(list("eeeaaiioottnnssrrhldcumfpgwybvk012      "), 220))
        pen.text((0, 0), pick(rng, [words, words, words.title(), words.upper()]), 255, font)
    return np.asarray(line)


def _glyph(text: str, font: Path) -> Pixels:
    sheet = Image.new("L", (200, 140))
    ImageDraw.Draw(sheet).text((10, 0), text, 255, ImageFont.truetype(font, 96))
    return np.asarray(sheet.crop(sheet.getbbox()))


def collect(unpacked: Path) -> Stock:
    rng = np.random.default_rng(0)
    stock = Stock([], [], [], [], [])
    wallpapers_seen = set()
    for path in sorted(unpacked.rglob("*")):
        if path.suffix not in (".png", ".jpg", ".webp") or path.is_symlink() or path.stat().st_size < 14_000:
            continue
        if "wallpapers" in path.parts:  # Each comes in many sizes.
            wallpaper = path.parts[path.parts.index("wallpapers") + 1]
            if wallpaper in wallpapers_seen:
                continue
            wallpapers_seen.add(wallpaper)
        is_clipart = "openclipart" in path.parts
        # Clip art includes pictures of playing cards, which would be unlabelled cards in a scene.
        if "card" in path.relative_to(unpacked).as_posix() or "masks" in path.parts:
            continue
        try:
            with Image.open(path) as opened:
                if min(opened.size) < 110 or (is_clipart and opened.width * opened.height > 2_000_000):
                    continue
                opened.thumbnail((720, 720))
                picture = cv2.cvtColor(np.asarray(opened.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
        except (OSError, Image.DecompressionBombError):
            continue
        solid = picture[..., 3] > 128
        if solid.mean() < 0.2 or picture[solid][:, :3].std(axis=0).max() < 14:
            continue
        if solid.mean() < 0.97:
            (stock.drawn_cutouts if is_clipart else stock.painted_cutouts).append(_shrunk(picture, 200))
        elif min(picture.shape[:2]) >= 200 and not is_clipart:
            stock.backdrops.append(np.ascontiguousarray(picture[..., :3]))
    fonts = sorted((unpacked / "usr/share/fonts/truetype").glob("[dl][ei][jb]*/*.ttf"))
    stock.text_lines.extend(_text_line(rng, ImageFont.truetype(pick(rng, fonts), 19)) for _ in range(200))
    stock.glyphs.extend({text: _glyph(text, font) for text in [*RANKS, *SUITS]} for font in fonts)
    return stock


if __name__ == "__main__":
    parts = vars(collect(Path(sys.argv[1])))
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    (Path(sys.argv[2]) / STOCK_FILE).write_bytes(pickle.dumps(parts))
    print({name: len(items) for name, items in parts.items()})
