"""Frames in, events and state out. The same steps run live and over a file."""

import math
import uuid

from overlay_service.capture.blank import SignalCheck
from overlay_service.capture.frame import Frame
from overlay_service.match.reducer import reduce
from overlay_service.match.state import MatchState
from overlay_service.match.view import View, public_view
from overlay_service.tracking.events import Event
from overlay_service.tracking.tracker import Tracker
from overlay_service.vision.detector import Detector
from overlay_service.vision.gallery import Gallery
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.providers import Provider
from overlay_service.vision.setup import UNKNOWN, Setup
from overlay_service.vision.watcher import Watcher

LOOK_EVERY_S = 0.075  # Ten to thirteen looks a second: enough for a card's rest to be seen three times.


class Table:
    def __init__(
        self,
        detector: Detector,
        gallery: Gallery,
        state: MatchState,
        given: Setup = UNKNOWN,
        remembered: Setup = UNKNOWN,
    ) -> None:
        self.gallery, self._detector = gallery, detector
        self.state = state
        self.blank = False
        self._signal = SignalCheck()
        self._match_id = uuid.uuid4().hex
        self._watcher = Watcher(detector, Matcher(gallery), given, remembered)
        self._tracker = Tracker()
        self._looked_at = -math.inf

    @property
    def provider(self) -> Provider:
        """Asked each time, because onnxruntime goes over to the CPU if a graphics card fails."""
        return self._detector.provider

    def step(self, frame: Frame) -> list[Event]:
        if frame.t - self._looked_at < LOOK_EVERY_S:
            return []
        self._looked_at, self.blank = frame.t, self._signal.is_blank(frame.picture)
        if self.blank:
            return []
        events = self._tracker.update(self._watcher.observe(frame, self._tracker.guidance))
        for event in events:
            self.state = reduce(self.state, event)
        return events

    def view(self) -> View:
        return public_view(self.state, self._match_id, self.gallery.printings)
