"""Lists as plain text: Arena, MTGO, Moxfield, Archidekt, Melee, Pokémon TCG Live, Limitless, and typed by hand."""

import re
from dataclasses import replace

from overlay_service.decks.decklist import MAIN, NOT_A_COUNT, SIDE, Decklist, Entry, Unread, copies
from overlay_service.decks.lines import BARE_SET, LOOSE_COUNT_LAST, IsKnown, Kind, Line, classify, mention
from overlay_service.decks.pasted import as_typed

LINK = re.compile(r"(?:https?://|www\.)\S+|\b[\w.-]{1,60}\.(?:com|gg|net|org|io)/\S*", re.IGNORECASE)
_FULL_DECK, _LARGEST_SIDE = 60, 15
_BRIEF = ("commander", "companion")  # A blank line ends them.


def _note(deck: Decklist, line: Line) -> None:
    deck.notes.append(line.text)
    deck.guessed.append(Unread(line.number, line.text, "it was taken for a title, but is much like a card"))


def _without_titles(lines: list[Line], is_known: IsKnown, deck: Decklist) -> list[Line]:
    """What stands above the first card, as Arena's "About" and "Name" do."""
    cards = [line for line in lines if line.kind in (Kind.COUNTED, Kind.BARE)]
    counted = [line for line in cards if line.kind is Kind.COUNTED and (copies(line.count) or is_known(line.rest))]
    first = next((line for line in cards if line in counted[:1] or is_known(line.rest)), None)
    if not first or (not is_known(first.rest) and 4 * len(counted) < len(cards)):
        return lines  # A list without counts, whose title cannot be told from a card.
    heading = next((line for line in lines if line.kind is Kind.SECTION and line.section != MAIN), first)
    above = {line: None for line in cards if line.number < min(first.number, heading.number)}
    for line in above:
        _note(deck, line)
    return [line for line in lines if line not in above]


def _blank_line_sideboard(groups: list[list[Entry]]) -> bool:
    """MTGO's rule. Blank lines also set off a commander, or each type of card, and that makes no sideboard."""
    sizes = [sum(entry.count for entry in group) for group in groups]
    if len(groups) == 2:
        return sizes[1] <= _LARGEST_SIDE or sizes[0] >= max(_FULL_DECK, sizes[1])
    is_double_spaced = all(len(group) == 1 for group in groups)
    return len(groups) > 2 and not is_double_spaced and sum(sizes[:-1]) >= _FULL_DECK and sizes[-1] <= _LARGEST_SIDE


class _Reader:
    def __init__(self, lines: list[Line], is_known: IsKnown) -> None:
        self._is_known, self.deck = is_known, Decklist()
        self._lines = _without_titles(lines, is_known, self.deck)
        cards = [line for line in self._lines if line.kind in (Kind.COUNTED, Kind.BARE)]
        self._has_counts = 2 * sum(line.kind is Kind.COUNTED for line in cards) > len(cards)
        self._has_bare_sets = 2 * sum(bool(BARE_SET.fullmatch(line.rest)) for line in cards) > len(cards)
        self._section, self._section_has_cards = MAIN, False
        self._groups: list[list[Entry]] = [[]]  # Of the main deck, as blank lines divide it.

    def read(self) -> Decklist:
        for line in self._lines:
            if line.kind in (Kind.COUNTED, Kind.BARE):
                self._add(line)
            else:
                self._divide(line)
        groups = [group for group in self._groups if group]
        has_side = any(entry.section == SIDE for entry in self.deck.entries)
        side = set(groups[-1]) if not (self._has_bare_sets or has_side) and _blank_line_sideboard(groups) else ()
        self.deck.entries = [replace(entry, section=SIDE) if entry in side else entry for entry in self.deck.entries]
        return self.deck if self._has_counts else self.deck.with_copies_counted()

    def _divide(self, line: Line) -> None:
        if line.rest and line.kind is Kind.GROUP:
            _note(self.deck, line)
        elif line.rest:
            self.deck.notes.append(line.rest)
        if line.section:
            self._section, self._section_has_cards = line.section, False
        elif self._section in _BRIEF and self._section_has_cards:
            self._section = MAIN
        if line.kind is Kind.BLANK:
            self._groups.append([])
        elif any(self._groups) and not self._groups[-1]:  # The group has a heading of its own.
            self._groups = [[entry for group in self._groups for entry in group]]

    def _add(self, line: Line) -> None:
        found, count = mention(line.rest, self._has_bare_sets, self._is_known), copies(line.count)
        if LINK.search(line.rest):
            self.deck.unread.append(Unread(line.number, line.text, "it is a link"))
        elif not count:
            self.deck.unread.append(Unread(line.number, line.text, NOT_A_COUNT))
        elif self._needs_a_count(line) and not (found.set or self._is_known(found.name)):
            self.deck.unread.append(Unread(line.number, line.text, "it has no count"))
        else:
            section = found.section or line.section or self._section
            name = re.sub(r" /+ ", " // ", found.name)
            self.deck.entries.append(entry := Entry(line.number, count, name, section, found.set, found.number))
            self._section_has_cards = True
            if section == MAIN:
                self._groups[-1].append(entry)

    def _needs_a_count(self, line: Line) -> bool:
        return line.kind is Kind.BARE and self._has_counts and not line.section and self._section not in _BRIEF


def read_plain(lines: list[str], is_known: IsKnown) -> Decklist:
    typed = [(number, text) for number, line in enumerate(lines, 1) for text in as_typed(line)]
    read = [classify(number, text, is_known) for number, text in typed]
    unsure = [line for line in read if line.kind is Kind.BARE or (line.kind is Kind.GROUP and line.rest)]
    counted_last = sum(
        bool(LOOSE_COUNT_LAST.fullmatch(line.rest)) for line in unsure if not BARE_SET.fullmatch(line.rest)
    )
    if counted_last > 1 and 2 * counted_last > len(unsure) + sum(line.kind is Kind.COUNTED for line in read):
        read = [classify(number, text, is_known, has_counts_last=True) for number, text in typed]
    return _Reader(read, is_known).read()
