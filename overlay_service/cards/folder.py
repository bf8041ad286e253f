"""A card folder: pictures in any subfolders, and perhaps a `cards.csv` that says more about them."""

import logging
import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from overlay_service.cards.sheet import Row, read_sheet
from overlay_service.errors import InputError
from overlay_service.pictures import PICTURE_SUFFIXES

log = logging.getLogger(__name__)

_UNREAD_SUFFIXES = frozenset({".heic", ".heif", ".pdf", ".psd", ".svg"})


@dataclass(frozen=True, slots=True)
class Printing:
    """One picture of one face of a card."""

    file: str  # As text, because making 100,000 Path objects takes seconds.
    card: str
    name: str
    face: str = ""
    text: str = ""

    @property
    def path(self) -> Path:
        return Path(self.file)


class _File(NamedTuple):
    within: str  # The path from the card folder.
    name: str
    stem: str
    suffix: str


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "@eaDir")


def _files_in(folder: Path) -> list[_File]:
    found: list[_File] = []
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real, within = Path(parent).resolve(), "".join(part + os.sep for part in Path(parent).relative_to(folder).parts)
        folders[:] = [] if real in visited else sorted(name for name in folders if not _is_litter(name))
        for name in () if real in visited else sorted(files):
            stem, _, suffix = name.rpartition(".")
            if stem and not _is_litter(name):
                found.append(_File(within + name, name, stem, "." + suffix.lower()))
        visited.add(real)
    return found


def _spelling(path: str) -> str:
    """macOS stores accents decomposed, and Windows users type backslashes and any letter case."""
    return unicodedata.normalize("NFC", path).replace("\\", "/").removeprefix("./").casefold()


def _readable(stem: str) -> str:
    return stem if stem.isascii() else unicodedata.normalize("NFC", os.fsencode(stem).decode(errors="replace"))


def _described(pictures: list[_File], sheet: Path) -> dict[str, Row]:
    rows = {_spelling(row.file): row for row in read_sheet(sheet)}
    described = {}
    for file in pictures:
        for spelling in (file.within, file.name, file.stem):
            if row := rows.get(_spelling(spelling)):
                described[file.within] = row
                break
    used = {row.file for row in described.values()}
    if unused := [row.file for row in rows.values() if row.file not in used]:
        log.warning("%s lists %d file(s) that are not in the folder, such as %s.", sheet, len(unused), unused[0])
    return described


def read_card_folder(folder: Path) -> list[Printing]:
    if not folder.exists():
        raise InputError(f"The card folder {folder} does not exist. Give --cards a folder of card pictures.")
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --cards a folder of card pictures; unpack an archive first.")
    files = _files_in(folder)
    pictures = [file for file in files if file.suffix in PICTURE_SUFFIXES]
    if not pictures:
        raise InputError(f"The card folder {folder} has no pictures. Put a JPEG, PNG or WebP of each card in it.")
    if unread := [folder / file.within for file in files if file.suffix in _UNREAD_SUFFIXES]:
        log.warning("Skipped %d file(s) such as %s. Save them as JPEG, PNG or WebP.", len(unread), unread[0])
    sheet = next((folder / file.name for file in files if file.within.lower() == "cards.csv"), None)
    described = _described(pictures, sheet) if sheet else {}
    printings, unlisted, prefix = [], Row(""), str(folder / "_")[:-1]
    for file in pictures:
        row, stem = described.get(file.within, unlisted), _readable(file.stem)
        printings.append(Printing(prefix + file.within, row.id or stem, row.name or stem, row.face, row.text))
    return printings
