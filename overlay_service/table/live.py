"""A table that follows a live feed on its own thread."""

import logging
import threading
from collections.abc import Callable

from overlay_service.capture.feed import Feed
from overlay_service.match.view import View
from overlay_service.table.memory import TableMemory
from overlay_service.table.pipeline import Table
from overlay_service.tracking.events import Calibrated

log = logging.getLogger(__name__)


class LiveTable:
    def __init__(self, table: Table, feed: Feed, memory: TableMemory | None = None) -> None:
        self.table, self.feed, self._memory = table, feed, memory
        self.failing = False
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, publish: Callable[[View], object]) -> None:
        """`publish` is called on the table's thread after every change."""
        self.feed.start()
        self._thread = threading.Thread(target=self._follow, args=(publish,), name="table", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()
        self.feed.stop()

    def _follow(self, publish: Callable[[View], object]) -> None:
        frame = None
        while not self._stopping.is_set():
            newer = self.feed.wait_for_newer(frame, timeout_s=0.2)
            if newer is None:
                continue
            frame = newer
            try:
                if events := self.table.step(frame):
                    publish(self.table.view())
                if self._memory and events and isinstance(events[0], Calibrated):
                    self._memory.note(events[0].calibration)
                self.failing = False
            except Exception:  # The show goes on with the last good state.
                if not self.failing:
                    log.exception("The recogniser failed on a frame. The overlay keeps its last state.")
                self.failing = True
