"""A card folder: pictures in any subfolders, and perhaps a `cards.csv` that says more about them."""

import logging
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from overlay_service.cards.printing import Printing
from overlay_service.cards.sheet import NO_DETAILS, SHEET_NAME, Row, read_sheet
from overlay_service.errors import InputError
from overlay_service.pictures import PICTURE_SUFFIXES

log = logging.getLogger(__name__)

_UNREAD_SUFFIXES = frozenset({".heic", ".heif", ".pdf", ".psd", ".svg"})


class _File(NamedTuple):
    within: str  # The path from the card folder.
    name: str
    stem: str
    suffix: str


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "@eaDir")


def _walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in visited else sorted(name for name in folders if not is_litter(name))
        if real not in visited:
            yield Path(parent), files
        visited.add(real)


def _files_in(folder: Path) -> list[_File]:
    found: list[_File] = []
    for parent, files in _walk(folder):
        within = "".join(part + os.sep for part in parent.relative_to(folder).parts)
        for name in sorted(files):
            stem, _, suffix = name.rpartition(".")
            if stem and not is_litter(name):
                found.append(_File(within + name, name, stem, "." + suffix.lower()))
    return found


def spelling(path: str) -> str:
    """macOS stores accents decomposed, and Windows users type backslashes and any letter case."""
    return unicodedata.normalize("NFC", path).replace("\\", "/").removeprefix("./").casefold()


def _readable(stem: str) -> str:
    return stem if stem.isascii() else unicodedata.normalize("NFC", os.fsencode(stem).decode(errors="replace"))


class Survey(NamedTuple):
    rows: dict[str, Row]  # For each picture, by its path from the folder. The id and the name are always filled in.
    orphans: list[Row]  # Rows that have no picture.
    unread: list[str]  # Pictures in other formats.
    sheet: Path | None


def survey_folder(folder: Path) -> Survey:
    files = _files_in(folder)
    sheet = next((folder / file.name for file in files if file.within.lower() == SHEET_NAME), None)
    listed = {spelling(row.file): row for row in read_sheet(sheet)} if sheet else {}
    rows, used, unlisted = {}, set(), Row("", details=NO_DETAILS)
    for file in files:
        if file.suffix in PICTURE_SUFFIXES:
            found = (listed.get(spelling(name)) for name in (file.within, file.name, file.stem)) if listed else ()
            row, stem = next(filter(None, found), unlisted), _readable(file.stem)
            rows[file.within] = Row(file.within, row.name or stem, row.id or stem, row.face, row.text, row.details)
            used.add(row.file)
    unread = [file.within for file in files if file.suffix in _UNREAD_SUFFIXES]
    return Survey(rows, [row for row in listed.values() if row.file not in used], unread, sheet)


def printings_in(folder: Path) -> list[Printing]:
    rows, orphans, unread, sheet = survey_folder(folder)
    if unread and not rows:
        raise InputError(f"{folder} has no pictures but such as {unread[0]}. Save them as JPEG, PNG or WebP.")
    if unread:
        log.warning("Skipped %d file(s) such as %s. Save them as JPEG, PNG or WebP.", len(unread), folder / unread[0])
    if orphans and rows:
        log.warning("%s lists %d file(s) that are not in the folder, such as %s.", sheet, len(orphans), orphans[0].file)
    prefix = str(folder / "_")[:-1]
    return [Printing(prefix + row.file, row.id, row.name, row.face, row.text, row.details) for row in rows.values()]


def read_card_folder(folder: Path) -> list[Printing]:
    if not folder.exists():
        raise InputError(f"The card folder {folder} does not exist. Give --cards a folder of card pictures.")
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --cards a folder of card pictures; `cards import` makes one.")
    if not (printings := printings_in(folder)):
        raise InputError(f"The card folder {folder} has no pictures. Put a JPEG, PNG or WebP of each card in it.")
    return printings


def watched_paths(folder: Path) -> list[Path]:
    """Whatever is added, removed or renamed changes the time of one of these."""
    return [folder, *(parent for parent, _ in _walk(folder)), *folder.glob("[Cc][Aa][Rr][Dd][Ss].[Cc][Ss][Vv]")]
