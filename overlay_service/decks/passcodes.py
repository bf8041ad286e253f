"""Yu-Gi-Oh! lists, which give each copy's passcode: `.ydk` files and `ydke://` links."""

import base64
import re
import struct
from collections import Counter

from overlay_service.decks.decklist import MAIN, SIDE, Decklist, Entry, Unread, section_called
from overlay_service.errors import InputError

YDKE = re.compile(r"ydke://", re.IGNORECASE)
_PASSCODE = re.compile(r"(\d{1,10})(?: ?(?:--|#).*)?")  # Some programs add the name as a comment.


def is_ydk(lines: list[str]) -> bool:
    filled = [line for line in lines if line and line[0] not in "#!"]
    return 2 * sum(bool(_PASSCODE.fullmatch(line)) for line in filled) > len(filled)


def read_ydk(lines: list[str]) -> Decklist:
    deck, section = Decklist(), MAIN
    for number, line in enumerate(lines, 1):
        if passcode := _PASSCODE.fullmatch(line):
            deck.entries.append(Entry(number, 1, str(int(passcode[1])), section))
        elif heading := section_called(line.lstrip("#!")):
            section = heading
        elif line.startswith("#") or (line and not deck.entries):
            deck.notes.append(line.lstrip("# "))
        elif line:
            deck.unread.append(Unread(number, line, "it is not a passcode"))
    return deck.with_copies_counted()


def read_ydke(lines: list[str], source: object) -> Decklist:
    """Chat and mail wrap a long link over lines."""
    start = next(index for index, line in enumerate(lines) if YDKE.search(line))
    title, link = YDKE.split("\n".join(lines[start:]), maxsplit=1)
    *parts, after = link.split("!", 3)
    deck = Decklist(notes=[note for line in (*lines[:start], title) if (note := line.strip("<\"' "))])
    try:
        if len(parts) == 2:  # The last mark is often lost as punctuation.
            parts, after = [*parts, after], ""
        for section, part in zip((MAIN, "extra", SIDE), parts, strict=True):
            passcodes = Counter(struct.iter_unpack("<I", base64.b64decode("".join(part.split()), validate=True)))
            deck.entries += [Entry(start + 1, count, str(code), section) for (code,), count in passcodes.items()]
    except (ValueError, struct.error):
        raise InputError(f"{source} is a ydke:// link that is damaged or cut short. Copy all of it again.") from None
    rest = after.split("\n")
    numbered = enumerate(rest, len(lines) - len(rest) + 1)
    deck.unread = [Unread(number, line, "it follows the link") for number, line in numbered if line.strip(">\"'. ")]
    return deck
