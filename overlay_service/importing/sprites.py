"""Sheets of cards in a grid."""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from overlay_service.cards.writing import file_name
from overlay_service.errors import InputError
from overlay_service.geometry import Grid
from overlay_service.importing.offer import Cell, Offer, printing_of
from overlay_service.pictures import open_picture, portrait

_BLANK = 3  # The spread of a cell's brightness, of 255.
_ALIKE = 12  # The largest difference between two thumbnails of one picture.
_SMALLEST_CELL_PX = 24
_CARD_SHAPES = (0.56, 0.8)


def cut_cell(sheet: Image.Image, cell: Cell) -> Image.Image:
    (row, column), width, height = (
        divmod(cell.index, cell.columns),
        sheet.width / cell.columns,
        sheet.height / cell.rows,
    )
    if min(width, height) < _SMALLEST_CELL_PX:
        raise InputError(f"its sheet's cards are under {_SMALLEST_CELL_PX} px a side. Use a larger picture.")
    card = sheet.crop(
        (round(column * width), round(row * height), round((column + 1) * width), round((row + 1) * height))
    )
    return card.rotate(90, expand=True) if cell.is_sideways and card.height > card.width else card


def thumbnail(card: Image.Image) -> Grid:
    upright = Image.fromarray(portrait(np.asarray(card.convert("L"))))
    return np.asarray(upright.resize((24, 32), Image.Resampling.BOX), np.int16)[1:-1, 1:-1]


def is_unique(own: Grid, among: Grid) -> bool:
    """`among` holds it too. A few pixels rule out nearly all the others."""
    near = among[np.abs(among[:, ::9, ::9] - own[::9, ::9]).max(axis=(1, 2)) < _ALIKE]
    return bool((np.abs(near - own).max(axis=(1, 2)) < _ALIKE).sum() == 1)


def offers(path: Path, grid: str, names: list[str] | None) -> list[Offer]:
    if not (size := re.fullmatch(r"\s*([1-9]\d?)\s*[x\u00d7*, ]\s*([1-9]\d?)\s*", grid.lower())):
        raise InputError(f"--grid cannot be {grid[:40]!r}. Give the columns and the rows, such as 10x7.")
    sheet, columns, rows = open_picture(path), int(size[1]), int(size[2])
    short, long = sorted((sheet.width / columns, sheet.height / rows))
    if not _CARD_SHAPES[0] < short / long < _CARD_SHAPES[1]:
        raise InputError(
            f"A {columns}x{rows} grid cuts {path} into {sheet.width // columns}x{sheet.height // rows} px, which is no "
            "card's shape. Count the columns and then the rows, blank cells too."
        )
    cells = [Cell(index, columns, rows) for index in range(columns * rows)]
    cells = [cell for cell in cells if thumbnail(cut_cell(sheet, cell)).std() > _BLANK]
    if names and len(names) == len(cells) - 1 and cells[-1].index == columns * rows - 1:
        cells.pop()  # Tabletop Simulator keeps the picture of a hidden card there.
    if names and len(names) != len(cells):
        raise InputError(f"{path} shows {len(cells)} cards, but there are {len(names)} names. Check both, and --grid.")
    files = [file_name(path.stem, f"{path.stem} {cell.index + 1}", suffix=".jpg") for cell in cells]
    # Without names the cells stay empty, so that importing it again with names fills them in.
    named = zip(files, cells, names or [""] * len(cells), strict=True)
    return [Offer(printing_of(file, name, name), path, cell=cell) for file, cell, name in named]
