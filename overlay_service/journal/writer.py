"""Appending to a match's file. A disk that fails costs a warning, and never the show."""

import logging
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from overlay_service.journal.format import FORMAT_VERSION, SCHEMA, Heading, Row, to_row
from overlay_service.match.events import Author, Entry

log = logging.getLogger(__name__)

_RETRY_S = 2
_LOCKED_S = 0.2  # The table waits no longer for another program that has the file open.


class Journal:
    def __init__(self, path: Path, heading: Heading) -> None:
        self.path, self.heading = path, heading
        self._database: sqlite3.Connection | None = None
        self._waiting: list[Row] = []
        self._failed_at: float | None = None

    @property
    def is_failing(self) -> bool:
        return self._failed_at is not None

    def append(self, entries: Sequence[Entry]) -> None:
        """What cannot be written waits in memory, in order, until it can. An empty append only tries that again."""
        self._waiting += [to_row(entry, time.time()) for entry in entries]
        is_action = any(entry.author is Author.OPERATOR for entry in entries)
        if not self._waiting or (self._failed_at and not is_action and time.monotonic() < self._failed_at + _RETRY_S):
            return
        try:
            self._write(is_action)
        except (OSError, sqlite3.Error) as error:
            if not self.is_failing:
                log.warning(
                    "The match cannot be saved to %s (%s). The show goes on, but a restart would lose what happens "
                    "from now. Free some disk space, and it will catch up.",
                    self.path,
                    error,
                )
            self._failed_at = time.monotonic()
            self.close()
            return
        if self.is_failing:
            log.warning("The match is being saved again, with nothing lost.")
        self._failed_at = None
        self._waiting.clear()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _write(self, is_action: bool) -> None:
        database = self._database or self._open()
        # Both outlast a crash. Waiting for the disk outlasts a power cut too, and the camera can see the cards again.
        database.execute(f"PRAGMA synchronous = {'FULL' if is_action else 'NORMAL'}")
        with database:  # A commit that was reported as failed may still have reached the disk.
            database.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", self._waiting)

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._database = database = sqlite3.connect(self.path, timeout=_LOCKED_S, check_same_thread=False)
        database.execute("PRAGMA journal_mode = WAL")
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            database.executescript(f"BEGIN; {SCHEMA} PRAGMA user_version = {FORMAT_VERSION};")
            database.execute("INSERT INTO heading VALUES (?, ?, ?, ?)", astuple(self.heading))
            database.commit()
        return database
