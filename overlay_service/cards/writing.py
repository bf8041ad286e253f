"""Adding to a card folder: everything, or nothing."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename

from overlay_service.cards.folder import spelling, survey_folder
from overlay_service.cards.sheet import MAX_SHEET_MB, SHEET_NAME, Row, read_sheet, sheet_bytes
from overlay_service.errors import InputError

_STAGING = ".tablecast-adding-"  # Hidden, so it is no part of the folder even if a power cut leaves it there.
_ABANDONED_S = 86_400
_LONGEST_NAME_BYTES = 100  # Windows allows 260 for the whole path.


def file_name(*parts: str, suffix: str) -> str:
    """A path within a folder that every system can hold, whatever a card is called."""
    spaced = (" ".join(part.encode(errors="replace").decode().replace("/", " ").split()) for part in parts if part)
    safe = (sanitize_filename(part, max_len=_LONGEST_NAME_BYTES, fs_encoding="utf-8").strip(". ") for part in spaced)
    return "/".join(part or "_" for part in safe) + suffix


def _filled_in(row: Row, more: Row) -> Row:
    """What the folder already says stands: it may be the user's correction."""
    return Row.of(more.cells | {column: cell for column, cell in row.cells.items() if cell})


@dataclass(slots=True)
class Tally:
    added: int = 0
    present: int = 0


class Addition:
    def __init__(self, folder: Path, staging: Path) -> None:
        self.tally = Tally()
        self._folder, self.staging = folder, staging
        self._places = {spelling(file): folder / file for file in survey_folder(folder).rows}
        self._rows: dict[str, Row] = {}
        self._staged: dict[str, Path] = {}
        self._dropped: set[str] = set()

    def holds(self, file: str) -> bool:
        return spelling(file) in self._places

    def describe(self, row: Row) -> None:
        """For a picture that it holds."""
        self.tally.present += spelling(row.file) not in self._rows
        self._rows.setdefault(spelling(row.file), row)

    def add(self, row: Row, picture: bytes) -> str:
        """Returns the file's name, which is numbered if another picture has it."""
        wanted = PurePosixPath(row.file)
        for number in count(1):
            file = str(wanted.with_stem(f"{wanted.stem} ({number})") if number > 1 else wanted)
            if not (place := self._places.get(spelling(file))):
                break
            if place.read_bytes() == picture:
                self.describe(replace(row, file=file))
                return file
        staged = self._places[spelling(file)] = self._staged[file] = self.staging / str(len(self._staged))
        staged.write_bytes(picture)
        self._rows[spelling(file)] = replace(row, file=file)
        self.tally.added += 1
        return file

    def drop(self, file: str) -> None:
        self._dropped.add(file)

    def commit(self, undo: ExitStack) -> None:
        """The sheet goes first: a row without its picture is harmless, but a picture without its row is misnamed."""
        now = survey_folder(self._folder)
        new = dict(self._rows)
        kept = [
            _filled_in(replace(row, file=Path(file).as_posix()), new.pop(spelling(file), row))
            for file, row in now.rows.items()
            if file not in self._dropped
        ]
        orphans = [_filled_in(row, new.pop(spelling(row.file), row)) for row in now.orphans]
        self._write_sheet(now.sheet or self._folder / SHEET_NAME, sheet_bytes([*kept, *orphans, *new.values()]), undo)
        for file, staged in self._staged.items():
            _make_folder((self._folder / file).parent, undo)
            _move(staged, self._folder / file, undo)
        for index, file in enumerate(self._dropped):
            _move(self._folder / file, self.staging / f"dropped-{index}", undo)

    def _write_sheet(self, sheet: Path, saved: bytes, undo: ExitStack) -> None:
        if len(saved) > MAX_SHEET_MB * 1_000_000:
            raise InputError(f"{sheet} would be over the limit of {MAX_SHEET_MB} MB. Import into another folder.")
        before = sheet.read_bytes() if sheet.exists() else None
        if before == saved:
            return
        if before is not None and before != sheet_bytes(read_sheet(sheet)):  # Its title rows and layout are the user's.
            copy = next(path for n in count(1) if not (path := sheet.with_name(f"cards-before-{n}.csv")).exists())
            undo.callback(copy.unlink, missing_ok=True)
            copy.write_bytes(before)
        old, new = self.staging / "old.csv", self.staging / "new.csv"
        old.write_bytes(before or b"")
        with new.open("wb") as file:
            file.write(saved)
            file.flush()
            os.fsync(file.fileno())
        new.replace(sheet)
        undo.callback(sheet.unlink) if before is None else undo.callback(old.replace, sheet)


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    source.rename(target)
    undo.callback(target.rename, source)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(_remove_if_empty, folder)


@contextmanager
def adding_to(folder: Path) -> Iterator[Addition]:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give --into a folder, or a name for a new one.")
    try:
        with ExitStack() as made:
            _make_folder(folder, made)
            for left in folder.glob(_STAGING + "*"):
                if left.stat().st_mtime < time.time() - _ABANDONED_S:
                    shutil.rmtree(left, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder, ignore_cleanup_errors=True) as staging:
                yield (addition := Addition(folder, Path(staging)))
                with ExitStack() as undo:
                    addition.commit(undo)
                    undo.pop_all()
    except OSError as error:
        raise InputError(
            f"Nothing was added to {folder}, because of a problem with {error.filename or 'the disk'} "
            f"({error.strerror}). Check the free space and the permissions, and close cards.csv in other programs."
        ) from None
