"""`cards.csv`, as spreadsheets really save it."""

import csv
import io
import logging
import re
import unicodedata
from dataclasses import dataclass, fields
from pathlib import Path

from charset_normalizer import from_bytes

from overlay_service.errors import InputError

log = logging.getLogger(__name__)

MAX_SHEET_MB = 100
_HEADER_WITHIN_ROWS = 20
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_OTHER_ENCODINGS = ["utf_16", "cp1252", "cp932", "gb18030", "cp1251"]


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    name: str = ""
    id: str = ""
    face: str = ""
    text: str = ""


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_SHEET_MB * 1_000_000:
            raise InputError(f"{path} is over the limit of {MAX_SHEET_MB} MB. Remove the columns you do not need.")
        saved = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Close it in other programs.") from None
    try:
        text = saved.decode("utf-8-sig")  # Never left to the guesser, which takes a lone accent for Chinese.
    except UnicodeDecodeError:
        guess = from_bytes(saved, cp_isolation=_OTHER_ENCODINGS).best()
        if guess is None:
            raise InputError(f"{path} is not text. Save it from your spreadsheet as CSV UTF-8.") from None
        if not guess.bom:
            log.warning("%s was read as %s. If its names look wrong, save it as CSV UTF-8.", path, guess.encoding)
        text = str(guess)
    return unicodedata.normalize("NFC", text)


def _plain(name: str) -> str:
    """Pasted names bring hard spaces and control characters, which would make two names of one."""
    return " ".join(_CONTROLS.sub(" ", name).split())


def _rows_after_header(path: Path, text: str, delimiter: str) -> list[Row] | None:
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    for line in lines:
        header = [cell.strip().lower() for cell in line]
        if "file" in header and "name" in header:
            break
        if lines.line_num > _HEADER_WITHIN_ROWS:
            return None
    else:
        return None
    columns = {field.name: header.index(field.name) for field in fields(Row) if field.name in header}
    rows: dict[str, Row] = {}
    for line in lines:
        cells = {name: line[index].strip() if index < len(line) else "" for name, index in columns.items()}
        row = Row(**cells | {"name": _plain(cells["name"])})
        if "\n" in row.file + cells["name"]:
            raise InputError(
                f"{path}, line {lines.line_num}: a file or name runs over lines. "
                "Close its quotation mark, or take the line break out."
            )
        if any(cell.strip() for cell in line[len(header) :]):
            raise InputError(
                f"{path}, line {lines.line_num}, has more cells than the header. "
                f"Put quotation marks round any text that holds a {delimiter!r}."
            )
        if row.file and line[columns["file"]].strip().lower() != "file" and rows.setdefault(row.file, row) != row:
            raise InputError(f"{path}, line {lines.line_num}, describes {row.file} a second time. Keep one row.")
    return list(rows.values())


def read_sheet(path: Path) -> list[Row]:
    text = _text_of(path)
    for delimiter in ",;\t|":
        try:
            rows = _rows_after_header(path, text, delimiter)
        except csv.Error as error:
            raise InputError(f"{path} is not valid CSV ({error}). Save it again as CSV UTF-8.") from None
        if rows is not None:
            return rows
    raise InputError(f"{path} has no header row with the columns 'file' and 'name'. Add one, or remove the file.")
