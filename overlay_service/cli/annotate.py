"""`scan --out`: the result drawn on the picture."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overlay_service import geometry
from overlay_service.errors import InputError
from overlay_service.pictures import Picture

_NAMED, _UNNAMED, _FACE_DOWN = "#35e07c", "#ffb020", "#9aa4b2"
# The system's fonts, widest coverage first. Pillow's own has only basic Latin.
_FONTS = (
    "NotoSansCJK-Regular.ttc",
    "YuGothM.ttc",
    "msyh.ttc",
    "Arial Unicode.ttf",
    "DejaVuSans.ttf",
    "segoeui.ttf",
    "Arial.ttf",
)


def _system_font() -> ImageFont.FreeTypeFont:
    for name in _FONTS:
        try:
            return ImageFont.truetype(name)
        except OSError:
            continue
    font = ImageFont.load_default(10)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


class Drawings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._font = _system_font()
        self._written: set[Path] = set()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None

    def save(self, source: Path, picture: Picture, cards: list[dict[str, Any]]) -> Path:
        image = Image.fromarray(picture[..., ::-1])
        pen = ImageDraw.Draw(image)
        for card in cards:
            colour = _NAMED if card["name"] else _UNNAMED if card["face_up"] else _FACE_DOWN
            pen.polygon(card["corners"], outline=colour, width=max(2, round(image.width / 500)))
        for card in cards:
            if card["name"]:
                self._write_name(pen, card["name"], np.array(card["corners"]))
        # Never the source's own name, and never one picture's result over another's.
        target, copy = self._folder / f"{source.stem}.scan.jpg", 1
        while target in self._written:
            copy += 1
            target = self._folder / f"{source.stem}-{copy}.scan.jpg"
        self._written.add(target)
        try:
            image.save(target, quality=90)
        except OSError as error:
            raise self._unwritable(error) from None
        return target

    def _write_name(self, pen: ImageDraw.ImageDraw, name: str, quad: geometry.Quad) -> None:
        fitting = float(np.ptp(quad[:, 0])) * self._font.size / max(1, self._font.getlength(name))
        font = self._font.font_variant(size=max(9, min(fitting, geometry.length(quad) / 7)))
        x, y = geometry.centre(quad).tolist()
        pen.text((x, y), name, "white", font, anchor="mm", stroke_width=max(2, font.size // 7), stroke_fill="black")

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"Cannot write into {self._folder} ({error.strerror}). Give --out another folder.")
