"""From the detector's rectangles to sightings: which are cards, which are named, and which lies on which."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.detector import Detection, Detector
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.sizing import find_card_size

_PLAUSIBLE_LENGTH = (0.65, 1.5)  # Of the table's card length; wide, for tilted cameras.
_QUALITY_UNNAMED = 0.4  # A name is proof of a card. Without one, the votes must be convincing.
_QUALITY_FACE_DOWN = 0.65  # Any plain rectangle is much like a sleeve.
_PLAINLY_A_BACK = 0.95
_RAISED = 1.25  # Card lengths: nearer the camera than any card on the table.
_TIPPED_RAD = 0.6  # More than a tilted camera explains, so the fingers on it are holding it.
_TOUCHING = 0.12


class Effort(Enum):
    NONE = auto()
    PLAIN = auto()
    THOROUGH = auto()


def _sight(picture: Picture, found: Detection, card_px: float, matcher: Matcher, effort: Effort) -> Sighting:
    held = found.held > 0.5 or (found.touched and geometry.length(found.quad) > _RAISED * card_px)
    sighting = Sighting(found.quad, found.face_down < 0.5, held, found.covered > 0.5)
    if effort is Effort.NONE or sighting.held or found.face_down > _PLAINLY_A_BACK:
        return sighting
    thorough = effort is Effort.THOROUGH and found.visible > 0.4
    reading, fitted = matcher.read(picture, found.quad, thorough)
    if found.touched and reading.identity and fitted is not None:
        aspect = reading.identity.aspect
        if geometry.slant(fitted, min(aspect, 1 / aspect)) > _TIPPED_RAD:
            return replace(sighting, held=True)
    return replace(
        sighting,
        reading=reading,
        fitted=fitted,
        face_up=fitted is not None or (sighting.face_up and reading.shows_face),
    )


def _is_same_card(first: Sighting, second: Sighting) -> bool:
    names = {sighting.identity.name for sighting in (first, second) if sighting.identity}
    if len(names) == 2:
        return False
    shared = geometry.overlap(first.outline, second.outline)
    return shared > 0.85 or (shared > 0.75 and geometry.skew(first.outline, second.outline) < 0.35)


def sight_cards(
    picture: Picture,
    detections: list[Detection],
    card_px: float,
    matcher: Matcher,
    effort_at: Callable[[Quad], Effort],
) -> list[Sighting]:
    shortest, longest = _PLAUSIBLE_LENGTH
    sighted = [
        (_sight(picture, found, card_px, matcher, effort_at(found.quad)), found)
        for found in detections
        if shortest < geometry.length(found.quad) / card_px < longest
    ]
    kept: list[Sighting] = []
    for sighting, found in sorted(sighted, key=lambda pair: (pair[0].identity is None, -pair[1].quality)):
        if not any(_is_same_card(sighting, other) for other in kept):
            needed = _QUALITY_UNNAMED if sighting.face_up else _QUALITY_FACE_DOWN
            kept.append(replace(sighting, faint=not sighting.identity and found.quality < needed))
    return kept


def covering_card(sightings: list[Sighting], index: int) -> int | None:
    """The index of the card that lies on this one."""
    card = sightings[index]
    above = [
        (geometry.overlap(card.outline, other.outline), place)
        for place, other in enumerate(sightings)
        if card.covered and (not other.covered or place < index)
    ]
    share, place = max(above, default=(0, 0))
    return place if share > _TOUCHING else None


def read_still(picture: Picture, detector: Detector, matcher: Matcher) -> list[Sighting]:
    """Every card that lies on the table in one picture, with nothing known beforehand."""
    size = find_card_size(picture, detector, matcher)
    if size is None:
        return []
    detections = detector.detect(picture, size.length_px)
    sightings = sight_cards(picture, detections, size.length_px, matcher, lambda _: Effort.THOROUGH)
    return [sighting for sighting in sightings if not (sighting.held or sighting.faint)]
