"""A card folder: pictures in any subfolders, and perhaps a `cards.csv` that says more about them."""

import logging
import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from overlay_service.cards.sheet import Row, read_sheet
from overlay_service.errors import InputError
from overlay_service.pictures import PICTURE_SUFFIXES

log = logging.getLogger(__name__)

_UNREAD_SUFFIXES = frozenset({".heic", ".heif", ".pdf", ".psd", ".svg"})


@dataclass(frozen=True, slots=True)
class Printing:
    """One picture of one face of a card."""

    path: Path
    card: str
    name: str
    face: str = ""
    text: str = ""


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "@eaDir")


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in visited else sorted(name for name in folders if not _is_litter(name))
        if real not in visited:
            found += [Path(parent, name) for name in sorted(files) if not _is_litter(name)]
        visited.add(real)
    return found


def _spelling(path: str) -> str:
    """macOS stores accents decomposed, and Windows users type backslashes and any letter case."""
    return unicodedata.normalize("NFC", path).replace("\\", "/").removeprefix("./").casefold()


def _stem(path: Path) -> str:
    return unicodedata.normalize("NFC", os.fsencode(path.stem).decode(errors="replace"))


def _described(folder: Path, pictures: list[Path], sheet: Path) -> dict[Path, Row]:
    rows = {_spelling(row.file): row for row in read_sheet(sheet)}
    described = {}
    for path in pictures:
        for spelling in (path.relative_to(folder).as_posix(), path.name, path.stem):
            if row := rows.get(_spelling(spelling)):
                described[path] = row
                break
    used = set(described.values())
    if unused := [row.file for row in rows.values() if row not in used]:
        log.warning("%s lists %d file(s) that are not in the folder, such as %s.", sheet, len(unused), unused[0])
    return described


def read_card_folder(folder: Path) -> list[Printing]:
    if not folder.exists():
        raise InputError(f"The card folder {folder} does not exist. Give --cards a folder of card pictures.")
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --cards a folder of card pictures; unpack an archive first.")
    files = _files_in(folder)
    pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
    if not pictures:
        raise InputError(f"The card folder {folder} has no pictures. Put a JPEG, PNG or WebP of each card in it.")
    if unread := [path for path in files if path.suffix.lower() in _UNREAD_SUFFIXES]:
        log.warning("Skipped %d file(s) such as %s. Save them as JPEG, PNG or WebP.", len(unread), unread[0])
    sheet = next((path for path in files if path.parent == folder and path.name.lower() == "cards.csv"), None)
    described = _described(folder, pictures, sheet) if sheet else {}
    printings = []
    for path in pictures:
        row = described.get(path, Row(path.name))
        printings.append(Printing(path, row.id or _stem(path), row.name or _stem(path), row.face, row.text))
    return printings
