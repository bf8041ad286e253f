from pathlib import Path

from overlay_service.errors import InputError
from overlay_service.text import MAX_NAME_LENGTH, decoded, plain, read_limited

_HEADERS = ("name", "names", "card", "cards", "card name")


def _name(line: str) -> str:
    """A spreadsheet's one column comes with quotation marks round any name that holds a comma."""
    name = plain(line.replace("\u2019", "'")).rstrip(",; ")
    return plain(name[1:-1].replace('""', '"')) if len(name) > 2 and name[0] == name[-1] == '"' else name


def read_names(path: Path) -> list[str]:
    """One a line."""
    lines = decoded(read_limited(path, 1, "Give one name a line."), path).splitlines()
    names = [name for line in lines if (name := _name(line))]
    names = names[1:] if names and names[0].lower() in _HEADERS else names
    if not names or max(map(len, names)) > MAX_NAME_LENGTH:
        raise InputError(f"{path} is not a list of names. Give one a line, of at most {MAX_NAME_LENGTH} characters.")
    return names
