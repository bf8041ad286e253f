"""Keeping a live source's card size right, without ever asking for it."""

import math
from collections import deque
from statistics import median

from overlay_service.capture.frame import Frame
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.detector import Detector
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.sizing import find_card_size, smallest_card_px

_USUAL_CARDS_ACROSS = 10  # The guess for an empty table.
_RESIZE_BEYOND = 0.13  # The detector does not mind less.
_ENOUGH_NAMES = 6
_FIRST_SEARCH_EVERY_S = 0.4
_LATER_SEARCH_EVERY_S = 3  # Once names have proved a size, a table without any is most likely just empty.


class Calibrator:
    def __init__(self, detector: Detector, matcher: Matcher) -> None:
        self._detector, self._matcher = detector, matcher
        self._cards_across: float | None = None  # Unlike a length in pixels, it survives a change of resolution.
        self._named_across = deque[float](maxlen=40)
        self._searched_at = -math.inf
        self._changed_since_search = True

    def note_change(self) -> None:
        self._changed_since_search = True

    def note_named(self, length_px: float, frame: Frame) -> None:
        self._named_across.append(frame.picture.shape[1] / length_px)

    def calibrate(self, frame: Frame, knows_cards: bool) -> Calibration:
        height, width = frame.picture.shape[:2]
        measured = self._measure(frame, knows_cards)
        if self._cards_across is None:
            self._cards_across = measured or _USUAL_CARDS_ACROSS * width / max(width, height)
        elif measured and abs(math.log(measured / self._cards_across)) > _RESIZE_BEYOND:
            self._cards_across = measured
            self._named_across.clear()
        return Calibration(width, height, max(width / self._cards_across, smallest_card_px(frame.picture)))

    def _measure(self, frame: Frame, knows_cards: bool) -> float | None:
        proven = len(self._named_across) >= _ENOUGH_NAMES
        if knows_cards:
            return median(self._named_across) if proven else None
        wait_s = _LATER_SEARCH_EVERY_S if proven else _FIRST_SEARCH_EVERY_S
        if not self._changed_since_search or frame.t < self._searched_at + wait_s:
            return None
        self._searched_at, self._changed_since_search = frame.t, False
        size = find_card_size(frame.picture, self._detector, self._matcher)
        # Lettering on a mat can pass for cards of any size, so only a known card may overrule a size.
        if size and (size.shows_known_cards or self._cards_across is None):
            return float(frame.picture.shape[1] / size.length_px)
        return None
