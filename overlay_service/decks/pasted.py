"""What a line picks up on its way from a chat, a web page or a spreadsheet."""

import csv
import re
from collections.abc import Iterator

from overlay_service.decks.decklist import copies, section_called
from overlay_service.text import plain

_MESSAGE = re.compile(r"^\[[^\[\]]{0,20}\d:\d[^\[\]]{0,20}\] [^:]{1,40}: ")  # "[9:12 PM] Ana: "
_BULLET = re.compile(r"^(?:> ?|[-*•·\u2013] |\d{1,3}[.)] (?=.* [x*] ?\d+$))+")
_EMPHASIS = re.compile(r"\[\[([^\[\]]+)\]\]|\*\*([^*]+)\*\*|(?<=[\dx] )\*([^*]{3,})\*")
_PRICE = re.compile(r" (?:[$€£] ?\d[\d.,]*|\d[\d.,]* ?(?:[€£]|tix))(?= |$)")
_FORGE = re.compile(r"\|([A-Za-z0-9_]{2,6})(?:\|[^|]*)?$")


def _without_cells(line: str) -> str:
    """A row of a sheet that has no header, such as `4,"Yorion, Sky Nomad"`, as it would be typed."""
    for delimiter in "\t;,":
        row = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), []) if cell.strip()]
        if len(row) == 2 and (counts := [cell for cell in row if copies(cell)]):
            return f"{copies(counts[0])} {row[1] if counts[0] == row[0] else row[0]}"
        if len(row) == 1 and line.startswith('"') and line.rstrip(delimiter + " ").endswith('"') and '"' not in row[0]:
            return row[0]
    return line.strip(",;\t ")


def as_typed(line: str) -> Iterator[str]:
    """Two lines, for "Sideboard: 3 Newt"."""
    line = _BULLET.sub("", _MESSAGE.sub("", plain(_without_cells(line.strip()))))
    line = _EMPHASIS.sub(lambda marked: marked[marked.lastindex or 0], line)
    line = _FORGE.sub(r" (\1)", _PRICE.sub("", line))
    heading, _, rest = line.partition(": ")
    if heading.lower() != "sb" and section_called(heading) and re.match(r"\d+x? (?!cards?$)", rest, re.IGNORECASE):
        yield from (heading + ":", rest)
    else:
        yield line
