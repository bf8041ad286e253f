"""Vision on a moving picture: it works only where something changed, and reads only what the tracker asks for."""

from dataclasses import dataclass, replace

import numpy as np

from overlay_service import geometry
from overlay_service.capture.frame import Frame
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.calibrator import Calibrator
from overlay_service.vision.detector import Detector, to_nominal
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.reader import Effort, sight_cards
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import CELLS_A_CARD, Surface, changed
from overlay_service.vision.survey import Survey

_READ_WITHIN = 0.2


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


def _on_table(sighting: Sighting, calibration: Calibration) -> Sighting:
    fitted = None if sighting.fitted is None else calibration.to_table(sighting.fitted)
    return replace(sighting, quad=calibration.to_table(sighting.quad), fitted=fitted)


class Watcher:
    def __init__(self, detector: Detector, matcher: Matcher) -> None:
        self._detector, self._matcher = detector, matcher
        self._calibrator = Calibrator(detector, matcher)
        self._last: tuple[Calibration, Survey, Picture] | None = None

    def observe(self, frame: Frame, guidance: Guidance) -> Observation:
        calibration = self._calibrator.calibrate(frame, guidance.knows_cards)
        small = to_nominal(frame.picture, calibration.card_px)
        colours = scaled(small, *(max(1, round(side * CELLS_A_CARD)) for side in calibration.table_size))
        previous = scaled(self._last[2], *colours.shape[1::-1]) if self._last else colours
        if self._last and self._last[0] == calibration:
            survey = self._last[1]
            if survey.renew(small, colours):
                self._calibrator.note_change()
        else:
            survey = Survey(self._detector, calibration.card_px, small, colours)
        self._last = calibration, survey, colours

        def effort(quad: Quad) -> Effort:
            return guidance.effort_at(calibration.to_table(quad))

        sightings = sight_cards(frame.picture, survey.detections, calibration.card_px, self._matcher, effort)
        for sighting in sightings:
            if sighting.identity:
                self._calibrator.note_named(geometry.length(sighting.outline), frame)
        surface = Surface(colours, survey.arms, changed(previous, colours).astype(np.uint8) * 255)
        return Observation(frame.t, calibration, tuple(_on_table(seen, calibration) for seen in sightings), surface)
