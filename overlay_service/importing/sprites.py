"""Sheets of cards in a grid."""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from overlay_service.cards.writing import file_name
from overlay_service.errors import InputError
from overlay_service.geometry import Grid
from overlay_service.importing.offer import Cell, Offer, printing_of
from overlay_service.pictures import open_picture

_BLANK = 3  # The spread of a cell's brightness, of 255.
_ALIKE = 12  # The largest difference between two thumbnails of one picture.
_SMALLEST_CELL_PX = 24


def cut_cell(sheet: Image.Image, cell: Cell) -> Image.Image:
    (row, column), width, height = (
        divmod(cell.index, cell.columns),
        sheet.width / cell.columns,
        sheet.height / cell.rows,
    )
    card = sheet.crop(
        (round(column * width), round(row * height), round((column + 1) * width), round((row + 1) * height))
    )
    return card.rotate(90, expand=True) if cell.is_sideways and card.height > card.width else card


def thumbnail(card: Image.Image) -> Grid:
    upright = card.rotate(-90, expand=True) if card.width > card.height else card
    return np.asarray(upright.convert("L").resize((24, 32), Image.Resampling.BOX), np.int16)[1:-1, 1:-1]


def are_alike(thumbnails: list[Grid], own: Grid) -> int:
    return int((np.abs(np.array(thumbnails) - own).max(axis=(1, 2)) < _ALIKE).sum())


def offers(path: Path, grid: str, names: list[str] | None) -> list[Offer]:
    if not (size := re.fullmatch(r"\s*([1-9]\d?)\s*[x\u00d7*, ]\s*([1-9]\d?)\s*", grid.lower())):
        raise InputError(f"--grid cannot be {grid[:40]!r}. Give the columns and the rows, such as 10x7.")
    sheet, columns, rows = open_picture(path), int(size[1]), int(size[2])
    if min(sheet.width / columns, sheet.height / rows) < _SMALLEST_CELL_PX:
        raise InputError(
            f"A {columns}x{rows} grid makes the cards of {path} under {_SMALLEST_CELL_PX} px. Check --grid."
        )
    cells = [Cell(index, columns, rows) for index in range(columns * rows)]
    cells = [cell for cell in cells if thumbnail(cut_cell(sheet, cell)).std() > _BLANK]
    if names and len(names) == len(cells) - 1 and cells[-1].index == columns * rows - 1:
        cells.pop()  # Tabletop Simulator keeps the picture of a hidden card there.
    if names and len(names) != len(cells):
        raise InputError(f"{path} shows {len(cells)} cards, but there are {len(names)} names. Check both, and --grid.")
    names = names or [f"{path.stem} {cell.index + 1}" for cell in cells]
    return [
        Offer(printing_of(file_name(path.stem, f"{cell.index + 1} {name}", suffix=".jpg"), name, name), path, cell=cell)
        for cell, name in zip(cells, names, strict=True)
    ]
