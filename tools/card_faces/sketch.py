"""Illustrations composed from one line of a table, for sets too large to paint card by card."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tools.card_faces.painting import Painting
from tools.card_faces.palettes import MATERIALS, PALETTES, Palette

Place = tuple[int, int, int]  # The subject's centre and size.


class Sketch(NamedTuple):
    emblem: str
    material: str
    palette: str
    layout: str
    side: str  # "right" mirrors the picture.
    scenery: str
    trim: str = ""  # A border pattern, for cards that get tucked and must be known by any edge.


def read_sketches(table: Path) -> dict[str, Sketch]:
    """By the stem of the card's file."""
    rows = (line.split() for line in table.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    return {stem: Sketch(*columns) for stem, *columns in rows}


def _orb(art: Painting, colours: Palette) -> Place:
    art.disc(165, 205, 125, f"#ffffff {colours.light}")
    art.ridge(385, 60, f"{colours.far} {colours.deep}")
    return 300, 315, 300


def _burst(art: Painting, colours: Palette) -> Place:
    art.rays(235, 270, colours.light, 16, 0.95)
    art.glow(235, 270, 250, colours.light)
    return 240, 285, 335


def _seal(art: Painting, colours: Palette) -> Place:
    art.glow(250, 275, 330, colours.light)
    art.add(f'<circle cx="250" cy="275" r="165" fill="{colours.deep}"/>')
    art.dial(250, 275, 165, colours.light)
    return 250, 275, 265


def _cliff(art: Painting, colours: Palette) -> Place:
    art.disc(410, 165, 42, f"#ffffff {colours.light}")
    art.ridge(290, 55, f"{colours.far} {colours.deep}", slope=170)
    art.ridge(390, 35, colours.ground, slope=140)
    return 205, 285, 310


def _cave(art: Painting, colours: Palette) -> Place:
    art.glow(310, 320, 300, colours.light)
    art.ridge(135, 70, f"{colours.deep} {colours.deep} {colours.far}", slope=-95, hanging=True)
    return 280, 315, 310


def _beam(art: Painting, colours: Palette) -> Place:
    art.ridge(400, 45, f"{colours.far} {colours.deep}")
    for spread, opacity in ((0, 0.6), (45, 0.25)):
        corners = f"{10 - spread},-150 {70 + spread},-150 {520 + spread},560 {200 - spread},560"
        art.add(f'<polygon points="{corners}" fill="{colours.light}" opacity="{opacity}"/>')
    return 285, 305, 315


def _arch(art: Painting, colours: Palette) -> Place:
    art.glow(205, 260, 240, colours.light)
    opening = "M55,700V270Q55,130 205,80Q355,130 355,270V700"
    art.add(f'<path d="M0,-200H500V700H0Z{opening}Z" fill-rule="evenodd" fill="{colours.deep}" opacity="0.92"/>')
    art.add(f'<path d="{opening}" fill="none" stroke="{colours.far}" stroke-width="16" stroke-dasharray="34 4"/>')
    return 210, 315, 290


def _waves(art: Painting, colours: Palette) -> Place:
    art.disc(385, 275, 78, f"#ffffff {colours.light}")
    for row, fill in enumerate((colours.far, colours.deep, colours.far, colours.deep)):
        crests = f"M{-90 + row * 27},{320 + row * 38}" + "q45,30 90,0" * 7
        art.add(f'<path d="{crests}V700H-90Z" fill="{fill}" stroke="{colours.light}" stroke-width="3"/>')
    return 205, 270, 305


# Each divides light from dark in another way, which is what is left of a picture when the card is tiny.
LAYOUTS: dict[str, Callable[[Painting, Palette], Place]] = {
    layout.__name__[1:]: layout for layout in (_orb, _burst, _seal, _cliff, _cave, _beam, _arch, _waves)
}


def paint(art: Painting, sketch: Sketch, drop: int) -> None:
    """`drop` lowers all but the sky, for a frame whose window is further down."""
    colours = PALETTES[sketch.palette]
    art.sky(colours.sky, 470 + drop)
    art.clouds(colours.light, 0.4 if colours.pale_paper else 0.14)
    flip = "translate(500 0) scale(-1 1)" if sketch.side == "right" else ""
    art.add(f'<g transform="translate(0 {drop}) {flip}">')
    x, y, size = LAYOUTS[sketch.layout](art, colours)
    art.ridge(455, 22, colours.ground, slope=12)
    if sketch.scenery != "-":
        near, far = (75, 455) if x >= 250 else (425, 45)
        art.shape(sketch.scenery, near, 405, 150, f"{colours.far} {colours.deep}")
        art.shape(sketch.scenery, far, 425, 90, f"{colours.far} {colours.deep}", mirror=True)
    art.figure(sketch.emblem, x, y, size, MATERIALS[sketch.material], colours.light)
    art.add("</g>")
    art.sparks(colours.light, 26)
