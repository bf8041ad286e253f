"""Cards in sleeves or hard cases, and dice, as sprites."""

import csv
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from overlay_service.simulate.script import Holder, Player, ScriptError
from overlay_service.simulate.sprite import Sprite, with_shadow
from overlay_service.simulate.stage import CARD_SIZE, Piece

CARD_BACK = Path(__file__).with_name("back.webp")
SLEEVES_RGB = ((150, 44, 38), (196, 200, 208))
DICE_RGB = ((240, 234, 220), (236, 186, 60))
DIE_SIZE = 24
TOPLOADER_SIZE = (97, 129)
SLAB_SIZE = (102, 171)
SLAB_CARD_DROP = 17  # The label takes the top, so the card sits below the middle.

_OVERSAMPLE = 4
_MARGIN = 8
_PIP_PAIRS = ((2, (1, 1)), (4, (1, -1)), (6, (1, 0)))  # From this count up, a die shows the pair at this offset.


def face_files(cards_dir: Path) -> dict[tuple[str, str], Path]:
    """Pictures by card id and face. Without cards.csv, a file's stem is its id."""
    sheet = cards_dir / "cards.csv"
    if not sheet.is_file():
        return {(path.stem, "front"): path for path in sorted(cards_dir.rglob("*.*"))}
    with sheet.open(encoding="utf-8-sig", newline="") as lines:
        return {
            (row.get("id") or row["name"], row.get("face") or "front"): cards_dir / row["file"]
            for row in csv.DictReader(lines)
        }


def _sprite(picture: Image.Image, density: float, drop: float = 0) -> Sprite:
    shrink = density / _OVERSAMPLE
    small = cv2.resize(np.asarray(picture), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    margin = round(_MARGIN * density)
    layers = np.pad(small.astype(np.float32), ((margin, margin), (margin, margin), (0, 0)))
    pixels = with_shadow(layers[..., 2::-1], layers[..., 3] / np.float32(255), 2.4 * density, (0, 0), 0.85)
    return Sprite(pixels, ((pixels.shape[1] - 1) / 2, (pixels.shape[0] - 1) / 2 + drop * density), density)


def _blank(size: tuple[int, int], colour: tuple[int, int, int], corner_radius: int) -> Image.Image:
    picture = Image.new("RGBA", (size[0] * _OVERSAMPLE, size[1] * _OVERSAMPLE), (*colour, 0))
    box = (0, 0, picture.width - 1, picture.height - 1)
    edge = tuple(channel * 3 // 4 for channel in colour)
    ImageDraw.Draw(picture).rounded_rectangle(box, corner_radius * _OVERSAMPLE, colour, edge, 3)
    return picture


def _sleeved(path: Path, player: Player) -> Image.Image:
    sleeve, rim = _blank(CARD_SIZE, SLEEVES_RGB[player], 2), 2 * _OVERSAMPLE
    with Image.open(path) as face:
        inside = (sleeve.width - 2 * rim, sleeve.height - 2 * rim)
        sleeve.alpha_composite(face.convert("RGBA").resize(inside, Image.Resampling.BILINEAR), (rim, rim))
    # The plastic catches the lamp more at one end.
    sheen = Image.new("RGBA", sleeve.size, "white")
    sheen.putalpha(Image.linear_gradient("L").resize(sleeve.size).point(lambda level: (255 - level) // 20))
    glossy = Image.alpha_composite(sleeve, sheen)
    glossy.putalpha(sleeve.getchannel("A"))
    return glossy


def _label(case: Image.Image) -> None:
    draw, unit = ImageDraw.Draw(case), _OVERSAMPLE
    draw.rectangle((7 * unit, 7 * unit, case.width - 7 * unit, 34 * unit), "#f4f2ec", "#b8282c", 2 * unit)
    draw.multiline_text((12 * unit, 11 * unit), "FIRST EDITION\nGEM MINT", "#202020", font_size=6 * unit)
    draw.text((case.width - 27 * unit, 13 * unit), "10", "#202020", font_size=13 * unit)
    for bar in range(18):
        x = (12 + 2 * bar) * unit
        draw.line((x, 27 * unit, x, 31 * unit), "#202020", 2 + bar * bar % 5)


def _cased(path: Path, size: tuple[int, int], drop: int) -> Image.Image:
    """Clear plastic shows only as haze, and where its edges and ridges catch the lamp."""
    unit = _OVERSAMPLE
    case = Image.new("RGBA", (size[0] * unit, size[1] * unit), (225, 232, 240, 0))
    width, height = ((length - 4) * unit for length in CARD_SIZE)
    left, top = (case.width - width) // 2, (case.height - height) // 2 + drop * unit
    with Image.open(path) as face:
        case.alpha_composite(face.convert("RGBA").resize((width, height), Image.Resampling.BILINEAR), (left, top))
    plastic = Image.new("RGBA", case.size, (225, 232, 240, 0))
    draw, right, bottom = ImageDraw.Draw(plastic), case.width - 1, case.height - 1
    draw.rounded_rectangle((0, 0, right, bottom), 4 * unit, (225, 232, 240, 30), (235, 240, 248, 130), 2 * unit)
    well = (left - 3 * unit, top - 3 * unit, left + width + 3 * unit, top + height + 3 * unit)
    draw.rounded_rectangle(well, 2 * unit, None, (235, 240, 248, 95), unit)
    draw.line((unit, bottom * 0.6, unit, 3 * unit, 3 * unit, unit, right * 0.7, unit), (255, 255, 255, 230), unit)
    if drop:
        _label(case)
    return Image.alpha_composite(case, plastic)


def _die(pips: int, player: Player) -> Image.Image:
    die = _blank((DIE_SIZE, DIE_SIZE), DICE_RGB[player], 5)
    spots = [(0, 0)] * (pips % 2)
    spots += [(sign * x, sign * y) for least, (x, y) in _PIP_PAIRS if pips >= least for sign in (1, -1)]
    for x, y in spots:
        ImageDraw.Draw(die).circle((die.width * (0.5 + x / 4), die.width * (0.5 + y / 4)), die.width / 11, "#201818")
    return die


class Props:
    """Draws each sprite once, when it is first wanted."""

    def __init__(self, cards_dir: Path, density: float) -> None:
        self._cards_dir = cards_dir
        self._files = face_files(cards_dir)
        self._density = density
        self._sprites: dict[tuple[Path | int, Player, Holder], Sprite] = {}

    def sprite(self, piece: Piece) -> Sprite:
        look = piece.pips or self._file(piece)
        key = look, piece.player, piece.holder
        if key not in self._sprites:
            drop = SLAB_CARD_DROP if piece.holder == "slab" else 0
            if isinstance(look, int):
                picture = _die(look, piece.player)
            elif piece.holder in ("sleeve", "shared"):
                picture = _sleeved(look, piece.player if piece.holder == "sleeve" else 1)
            else:
                picture = _cased(look, SLAB_SIZE if piece.holder == "slab" else TOPLOADER_SIZE, drop)
            self._sprites[key] = _sprite(picture, self._density, drop)
        return self._sprites[key]

    def require(self, piece: Piece) -> None:
        if not piece.pips:
            self._file(piece)

    def _file(self, piece: Piece) -> Path:
        if piece.side == "down":
            return CARD_BACK
        if (piece.card, piece.side) not in self._files:
            raise ScriptError(f"{self._cards_dir} has no {piece.side} face for the card {piece.card!r}.")
        return self._files[piece.card, piece.side]
