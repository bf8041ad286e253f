"""Vision on a moving picture: it works only where something changed, and reads only what the tracker asks for."""

import math
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.capture.frame import Frame
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.detector import ARM, NOMINAL_LENGTH_PX, Detection, Detector, cluster, to_nominal
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.reader import Effort, sight_cards
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.sizing import find_card_px, smallest_card_px
from overlay_service.vision.surface import CELLS_A_CARD, Surface

_CELL_PX = NOMINAL_LENGTH_PX // CELLS_A_CARD
_CHANGE = 16  # Of 255, in a cell: noise averages out well below this.
_READ_WITHIN = 0.2
_SEARCH_EVERY_S = 1.0
_USUAL_CARDS_ACROSS = 11
_RESIZE_BEYOND = 0.13


@dataclass(frozen=True, slots=True)
class Guidance:
    """What the tracker tells vision with each frame."""

    read: tuple[Quad, ...] = ()  # Where a card needs naming, on the table's plane.
    read_thoroughly: tuple[Quad, ...] = ()  # Those of them where a plain reading has failed.
    knows_cards: bool = False  # Some card has a name, which proves that the card size is right.

    def effort_at(self, quad: Quad) -> Effort:
        for effort, spots in ((Effort.THOROUGH, self.read_thoroughly), (Effort.PLAIN, self.read)):
            if any(geometry.distance(quad, spot) < _READ_WITHIN for spot in spots):
                return effort
        return Effort.NONE


@dataclass(frozen=True, slots=True)
class Observation:
    """One frame, on the table's plane."""

    t: float
    calibration: Calibration
    sightings: tuple[Sighting, ...]
    surface: Surface


def _changed(then: Picture, now: Picture) -> Grid:
    return np.asarray(cv2.absdiff(then, now).max(axis=2) > _CHANGE)


class Watcher:
    def __init__(self, detector: Detector, matcher: Matcher) -> None:
        self._detector, self._matcher = detector, matcher
        self._calibration: Calibration | None = None
        self._searched_at = -math.inf
        self._changed_since_search = True
        self._named_lengths: list[float] = []
        self._previous: Picture | None = None
        self._detected_on: Picture | None = None
        self._detections: list[Detection] = []
        self._arms: Grid = np.zeros(0)

    def observe(self, frame: Frame, guidance: Guidance) -> Observation:
        calibration = self._calibrate(frame, guidance)
        small = to_nominal(frame.picture, calibration.card_px)
        colours = scaled(small, *(max(1, round(side * CELLS_A_CARD)) for side in calibration.table_size))
        if calibration != self._calibration:
            self._calibration, self._previous, self._detected_on = calibration, None, None
        if self._detected_on is None or _changed(self._detected_on, colours).sum() > 2:
            votes = self._detector.votes(small)
            self._detections = cluster(votes, calibration.card_px)
            self._arms = cv2.resize((votes[ARM] > 0).astype(np.uint8) * 255, None, fx=2, fy=2)
            self._detected_on, self._changed_since_search = colours, True
        motion = _changed(colours if self._previous is None else self._previous, colours).astype(np.uint8) * 255
        self._previous = colours

        def effort(quad: Quad) -> Effort:
            return guidance.effort_at(calibration.to_table(quad))

        sightings = sight_cards(frame.picture, self._detections, calibration.card_px, self._matcher, effort)
        self._named_lengths += [geometry.length(s.quad) for s in sightings if s.identity]
        on_table = tuple(
            replace(
                s,
                quad=calibration.to_table(s.quad),
                fitted=None if s.fitted is None else calibration.to_table(s.fitted),
            )
            for s in sightings
        )
        return Observation(frame.t, calibration, on_table, Surface(colours, self._arms, motion))

    def _calibrate(self, frame: Frame, guidance: Guidance) -> Calibration:
        height, width = frame.picture.shape[:2]
        known = self._calibration
        card_px = known.card_px * width / known.width_px if known else max(width, height) / _USUAL_CARDS_ACROSS
        measured = None
        if known and (known.width_px, known.height_px) != (width, height):
            self._named_lengths.clear()
        elif len(self._named_lengths) >= 12:
            measured = median(self._named_lengths)
            self._named_lengths.clear()
        elif not guidance.knows_cards and self._changed_since_search and frame.t >= self._searched_at + _SEARCH_EVERY_S:
            measured = find_card_px(frame.picture, self._detector, self._matcher)
            self._searched_at, self._changed_since_search = frame.t, False
        if measured and (known is None or abs(math.log(measured / card_px)) > _RESIZE_BEYOND):
            card_px = measured
        return Calibration(width, height, max(card_px, smallest_card_px(frame.picture)))
