"""One line of a plain-text list."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from overlay_service.cards.catalogue import spoken
from overlay_service.decks.decklist import MAYBE, SIDE, section_called

IsKnown = Callable[[str], bool]

_SIDE_MARK = re.compile(r"sb:\s*", re.IGNORECASE)
_COUNT_FIRST = re.compile(
    r"(?:x ?(\d+)|(\d+)(?: ?[x*](?= )|x(?=[^\W\d]))?|[(\[](\d+)x?[)\]])(?:(?<=x)|(?: ?[-,;:])? |[,;])(.+)", re.I
)
_COUNT_LAST = re.compile(r"(.+?),? (?:[x*] ?(\d+)|(\d+)x|\(x(\d+)\))", re.IGNORECASE)
LOOSE_COUNT_LAST = re.compile(
    r"(.+?)(?: ?: ?| - | | \()(\d{1,2})\)?"
)  # Also the shape of a heading, and of some names.
_PIP_CARD = re.compile(r"\d+ of (?:hearts|spades|clubs|diamonds)", re.IGNORECASE)
_HEADING = re.compile(
    r"[\s/#*=~\[\-!]*(?:\d+ (?=other|cards |\w+ ?(?:$|&|and )))?"  # "// 24 Lands"
    r"(.*?)[\s:*=~\]\-]*(?:[(\[]?\d+(?: cards?)?[)\]]?)?[\s:#*=~\]\-]*",  # "Sideboard (15 cards):"
    re.IGNORECASE,
)
_ENDS_LIKE_A_HEADING = re.compile(r"[^:]{1,30}?(?: ?: ?\d*| ?\(\d+\):?)")
_LONGEST_HEADING = 50
_COMMENT = re.compile(r"(?://|#)\s*(.*)")
_GROUPS = (
    "creature, land, spell, instant, sorcery, sorceries, artifact, enchantment, planeswalker, battle, other, "
    "other spell, instants and sorc, instants and sorceries, instants & sorceries, monster, trap, monster card, "
    "spell card, trap card, pokémon, trainer, energy, energies, dresseur, énergie, entrenador, energía, allenatore, "
    "treinador, total, total card, cards total, card, total de cartes, total de cartas, karten insgesamt, carte totali"
)
_GROUP_NAMES = {spoken(name) + plural for name in _GROUPS.split(",") for plural in ("", "s")}

_TAGS = re.compile(r" \*\w{1,2}\*| \^[^^]*\^| #(?:!|[^\W\d]| ).*| \((?:f|foil)\)| <[^<>]*>", re.IGNORECASE)
_CATEGORIES = re.compile(r" \[([^\[\]]*)\]$")
_NUMBER = r"(?=[\w\-★†]{0,12}\d)[\w\-★†]{1,16}"
_SET_AFTER = re.compile(rf"(.+?) [(\[]([a-z0-9_]{{2,6}})(?:[ :#]({_NUMBER}))?[)\]](?: #?({_NUMBER}))?", re.IGNORECASE)
_SET_BEFORE = re.compile(rf"\[([a-z0-9_]{{0,6}})(?:[:#]({_NUMBER}))?\] (.+)", re.IGNORECASE)
BARE_SET = re.compile(r"(.+) ((?:pr-)?[a-z0-9]{2,5}(?:-[a-z]{2})?|energy) ([a-z]{0,4}\d{1,3}[a-z]?)(?: ph)?", re.I)


class Kind(Enum):
    BLANK = auto()
    SECTION = auto()  # "Sideboard"
    GROUP = auto()  # "Creatures (12)", which begins no section.
    COMMENT = auto()
    COUNTED = auto()
    BARE = auto()  # A card without a count, or a title.


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    kind: Kind
    rest: str = ""  # What follows the count.
    count: str = "1"
    section: str | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    set: str = ""
    number: str = ""
    section: str | None = None


def classify(number: int, text: str, is_known: IsKnown, has_counts_last: bool = False) -> Line:
    heading = match[1] if len(text) < _LONGEST_HEADING and (match := _HEADING.fullmatch(text)) else ""
    if not any(character.isalnum() for character in text) and not is_known(text):
        return Line(number, text, Kind.BLANK)
    if not is_known(heading) or (not text[0].isdecimal() and text != heading):
        if (section := section_called(heading)) and not text[0].isdecimal():
            return Line(number, text, Kind.SECTION, section=section)
        if spoken(heading) in _GROUP_NAMES:
            return Line(number, text, Kind.GROUP, text if text[0].isdecimal() else "")
    if comment := _COMMENT.fullmatch(text):
        return Line(number, text, Kind.COMMENT, comment[1])
    marked = _SIDE_MARK.match(text)
    line = _card_line(Line(number, text, Kind.BARE, text[marked.end() if marked else 0 :]), is_known)
    loose = LOOSE_COUNT_LAST.fullmatch(line.rest) if line.kind is Kind.BARE and not is_known(line.rest) else None
    if loose and (has_counts_last or is_known(loose[1])):
        line = replace(line, kind=Kind.COUNTED, rest=loose[1], count=loose[2])
    if line.kind is Kind.BARE and _ENDS_LIKE_A_HEADING.fullmatch(text) and not is_known(text):
        return Line(number, text, Kind.GROUP, text)
    return replace(line, section=SIDE) if marked else line


def _card_line(bare: Line, is_known: IsKnown) -> Line:
    first, last = _COUNT_FIRST.fullmatch(bare.rest), _COUNT_LAST.fullmatch(bare.rest)
    if _PIP_CARD.fullmatch(bare.rest) or (is_known(bare.rest) and not (first and is_known(first[4]))):
        return bare
    if last and (not first or is_known(last[1]) or _PIP_CARD.fullmatch(last[1])):
        return replace(bare, kind=Kind.COUNTED, rest=last[1], count=last[2] or last[3] or last[4])
    if first:
        return replace(bare, kind=Kind.COUNTED, rest=first[4].strip(), count=first[1] or first[2] or first[3])
    return bare


def _section_of(categories: str) -> str | None:
    """Archidekt's, such as "Commander{top}" or "Maybeboard{noDeck},Ramp". Only the first says where a card is."""
    first = categories.partition(",")[0]
    return section_called(first.partition("{")[0].replace("Token", "")) or (
        MAYBE if "{nodeck}" in first.lower() else None
    )


def mention(rest: str, has_bare_sets: bool, is_known: IsKnown) -> Mention:
    """The name, without the set, the foil mark and the labels that deck sites add."""
    if is_known(rest):
        return Mention(rest)
    rest, section = _TAGS.sub("", rest), None
    if rest.endswith(")") and (section := section_called(rest[:-1].rpartition(" (")[2])):  # "(SB)"
        rest = rest.rpartition(" (")[0] or rest
    if categories := _CATEGORIES.search(rest):
        before = _TAGS.sub("", rest[: categories.start()])
        section = _section_of(categories[1]) or section
        if section or _SET_AFTER.fullmatch(before) or not _SET_AFTER.fullmatch(rest):
            rest = before
    if found := _SET_AFTER.fullmatch(rest):
        return Mention(_TAGS.sub("", found[1]), found[2].upper(), found[3] or found[4] or "", section)
    if found := _SET_BEFORE.fullmatch(rest):
        return Mention(found[3], found[1].upper(), found[2] or "", section)
    if (found := BARE_SET.fullmatch(rest)) and (has_bare_sets or is_known(found[1])):
        return Mention(found[1], found[2].upper(), found[3], section)
    return Mention(rest, section=section)
