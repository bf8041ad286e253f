"""A match as it is being played. Each event is followed by what the rules infer, and saved before anyone is told."""

import uuid
from collections.abc import Sequence

from overlay_service.errors import InputError, NotNowError
from overlay_service.games.plays import infer_plays
from overlay_service.journal.shelf import Shelf
from overlay_service.journal.writer import Journal
from overlay_service.match.events import Author, Began, Corrected, Entry, Event, Redone, Undone, Withdrawn
from overlay_service.match.history import History
from overlay_service.match.state import MatchState, Player
from overlay_service.tracking.events import Calibrated, Change, TableEvent
from overlay_service.vision.seats import Side


class MatchRecord:
    """Without a shelf, it is kept in memory only."""

    def __init__(self, players: tuple[Player, ...], shelf: Shelf | None = None, resumes: bool = False) -> None:
        self._players, self._shelf = players, shelf
        self._journal: Journal | None = None
        resumed = shelf.resume(players) if shelf and resumes else None
        self.was_resumed = bool(resumed)
        if resumed:
            self.history, self._journal = resumed
            self.id = self._journal.heading.id
        else:
            self._begin()

    @property
    def state(self) -> MatchState:
        return self.history.state

    @property
    def health(self) -> str:
        if not (self._journal and self._shelf):
            return "off"
        return "failing" if self._journal.is_failing else "damaged" if self._shelf.found_damage else "ok"

    def add(self, t: float, author: Author, events: Sequence[Event]) -> None:
        start = len(self.history.entries)
        try:
            for event in events:
                before = self.state
                cause = self._append(t, author, event)
                for inferred in infer_plays(before, event, self.state):
                    self._append(t, Author.RULES, inferred, cause)
        finally:  # The file must have no gaps, even if a rule fails.
            if self._journal:
                self._journal.append(self.history.entries[start:])

    def catch_up(self) -> None:
        if self._journal:
            self._journal.append([])

    def undo(self, t: float) -> Event:
        if not (entry := self.history.undoable):
            raise NotNowError("There is no action to undo.")
        self.add(t, Author.OPERATOR, [Undone(entry.id)])
        return entry.event

    def redo(self, t: float) -> Event:
        if not (entry := self.history.redoable):
            raise NotNowError("There is no action to redo.")
        self.add(t, Author.OPERATOR, [Redone(entry.id)])
        return entry.event

    def withdraw(self, t: float, target: int) -> None:
        entries = self.history.entries
        if not (0 < target <= len(entries) and entries[target - 1].author is Author.RULES):
            raise InputError(f"`event`: nothing inferred has the id {target}. Give that of a play in /api/state.")
        if not self.history.stands(entries[target - 1]):
            raise NotNowError(f"Event {target} has been withdrawn already.")
        self.add(t, Author.OPERATOR, [Withdrawn(target)])

    def begin_again(self) -> None:
        """A new match, at 0 s, with the cards that lie on the table."""
        old = self.state
        self.close()
        self._begin()
        carried: list[Event] = [Calibrated(0, old.calibration)] if old.calibration else []
        for instance, known in old.cards.items():
            carried.append(TableEvent(0, Change.LIFTED if known.lifted else Change.PLACED, known.card, opening=True))
            carried += [Corrected(instance, known.correction.identity)] if known.correction else []
        self.add(0, Author.SETUP, carried)
        if self._shelf:
            self._shelf.found_damage = False

    def close(self) -> None:
        if self._journal:
            self._journal.close()

    def _begin(self) -> None:
        self.history, self._journal = History(), self._shelf.begin() if self._shelf else None
        self.id = self._journal.heading.id if self._journal else uuid.uuid4().hex
        self.add(0, Author.SETUP, [Began(self._players)])

    def _append(self, t: float, author: Author, event: Event, cause: int | None = None) -> int:
        self.history.append(entry := Entry(len(self.history.entries) + 1, t, author, event, cause))
        return entry.id


def seated(*sides: Side, life: int | None = None) -> tuple[Player, ...]:
    return tuple(Player(f"Player {number}", side, life) for number, side in enumerate(sides, 1))


def new_match(*sides: Side) -> MatchRecord:
    return MatchRecord(seated(*sides))
