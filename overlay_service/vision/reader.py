"""From the detector's rectangles to sightings on the table's plane: which are cards, and which are named."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.detector import Detection
from overlay_service.vision.matcher import Matcher, Spot
from overlay_service.vision.outlines import completed, nearby
from overlay_service.vision.overlaps import FLAT, lies_under
from overlay_service.vision.priors import Prior
from overlay_service.vision.sighting import Identity, Reading, Sighting

_PLAUSIBLE_LENGTH = (0.65, 1.5)  # Of the table's card length; wide, for a camera whose tilt is not yet known.
_QUALITY_UNNAMED = 0.4  # A name is proof of a card. Without one, the votes must be convincing.
_QUALITY_FACE_DOWN = 0.65  # Any plain rectangle is much like a sleeve.
_PLAINLY_A_BACK = 0.95
_RAISED = 1.25  # Card lengths: nearer the camera than any card on the table.
_RAISED_UNFITTED = 1.4  # The detector overstates a card that a tilt makes small, so below this a fit decides.
_RAISED_WHEN_EXACT = 1.11  # The same for a fitted outline, once named cards have given the exact size.
_PERHAPS_HELD = 0.06  # The detector seldom gives more to a card on the table, so only an exact fit can clear it.
_TIPPED_RAD = 0.6  # More than a tilted camera explains, so the fingers on it are holding it.
_READABLE = 0.25  # With less of it showing, a card can be confirmed but not named.
_PLAINLY_COVERED = 0.65
_ABOUT_HALF = (7, 32)  # Of the detector's cells.
_WORTH_A_SEARCH = 0.35
_SURE_OUTLINE = 0.85
_SURE_WHEN_FAINT, _SURE_WHEN_FAINT_AND_LOOSE = 0.9, 0.97  # Confidence.
_PLAIN_IN_FINGERS, _SURE_IN_FINGERS = 0.45, 0.6  # Quality.
_SLEEVE = 1.06  # A fitted outline leaves out the sleeve, whose edge hides the card beneath too.
_SLEEVED, _EXPLAINED = 1.1, 0.6


@dataclass(frozen=True, slots=True)
class Request:
    """How a card is to be read."""

    thorough: bool = False
    expected: tuple[Identity, ...] = ()


def unread(found: Detection, calibration: Calibration) -> Sighting | None:
    """What the detector alone says. None if it is not a card's size."""
    quad = calibration.to_table(found.quad)
    if not _PLAUSIBLE_LENGTH[0] < (length := geometry.length(quad)) < _PLAUSIBLE_LENGTH[1]:
        return None
    held = found.held > 0.5 or (found.touched and length > (_RAISED_UNFITTED if calibration.is_exact else _RAISED))
    sighting = Sighting(
        quad, found.face_down < 0.5, held, found.covered > 0.5, quality=found.quality, touched=found.touched
    )
    return replace(sighting, faint=_is_faint(sighting), showing=calibration.to_table(found.voters))


def _is_faint(sighting: Sighting) -> bool:
    return not sighting.identity and sighting.quality < (_QUALITY_UNNAMED if sighting.face_up else _QUALITY_FACE_DOWN)


def _spot(found: Detection, sighted: dict[Detection, Sighting], request: Request, prior: Prior | None) -> Spot:
    covers = tuple(other.quad for other in sighted if other.lies_on(found)) if found.covered > 0.5 else ()
    length = geometry.length(sighted[found].quad)
    doubtful = (
        request.thorough
        and found.quality > _WORTH_A_SEARCH
        and not covers
        and (found.quality < _SURE_OUTLINE or length > 1.12)
    )
    is_passing = found.touched and found.quality > _PLAIN_IN_FINGERS and not covers
    return Spot(found.quad, covers, nearby(found.quad, length) if doubtful else (), request.expected, prior, is_passing)


def _as_read(
    found: Detection, sighting: Sighting, reading: Reading, fitted_px: Quad | None, calibration: Calibration
) -> Sighting:
    if not reading.identity or fitted_px is None:
        sighting = replace(sighting, reading=reading, face_up=sighting.face_up and reading.shows_face)
        return replace(sighting, faint=_is_faint(sighting), held=found.touched and sighting.size > _RAISED)
    fitted = calibration.to_table(fitted_px)
    is_tipped = geometry.slant(fitted, reading.identity.slenderness) > _TIPPED_RAD
    if found.touched and (
        is_tipped or geometry.length(fitted) > _RAISED or (found.held > _PERHAPS_HELD and not reading.is_snug)
    ):
        return replace(sighting, held=True)
    named = replace(sighting, reading=reading, fitted=fitted, face_up=True, faint=False)
    is_raised = calibration.is_exact and reading.is_snug and named.size > _RAISED_WHEN_EXACT + FLAT * named.covered
    return replace(named, raised=True) if is_raised else named


def _is_readable(covered: Detection, request: Request) -> bool:
    """The votes of a covered card scatter, so more of it may show than they say."""
    return covered.visible > _READABLE or (request.thorough and covered.covered > _PLAINLY_COVERED)


def _is_sure_enough(reading: Reading, sighting: Sighting) -> bool:
    if sighting.touched and sighting.quality < _SURE_IN_FINGERS and not reading.is_snug:
        return False  # Most likely tipped up in a hand.
    # A faint outline may be no card at all: a slab's label is much like some card's title.
    needed = _SURE_WHEN_FAINT if reading.is_snug else _SURE_WHEN_FAINT_AND_LOOSE
    return not sighting.faint or reading.confidence > needed


def _shows_more_than(named: list[Quad], sighting: Sighting) -> bool:
    """Most faint outlines are stray votes from cards that have just been named."""
    near = [quad for quad in named if abs(geometry.place(quad) - sighting.place) < 1.3]
    if not near or sighting.showing is None:
        return True
    return bool(np.any([geometry.contains(quad, sighting.showing) for quad in near], axis=0).mean() < _EXPLAINED)


def read_cards(
    picture: Picture,
    calibration: Calibration,
    matcher: Matcher,
    sighted: dict[Detection, Sighting],
    requests: dict[Detection, Request],
) -> dict[Detection, Sighting]:
    """The sightings, with a reading for each requested one that is worth it."""
    wanted = [
        found
        for found, request in requests.items()
        if not sighted[found].held
        and found.face_down < _PLAINLY_A_BACK
        and (found.covered < 0.5 or request.expected or _is_readable(found, request))
    ]
    read = dict(sighted)
    priors = {found: matcher.priors.at(sighted[found].quad, calibration.table_area) for found in wanted}

    def read_all(chosen: list[Detection]) -> list[Detection]:
        results = matcher.read(picture, [_spot(found, sighted, requests[found], priors[found]) for found in chosen])
        for found, (reading, fitted) in zip(chosen, results, strict=True):
            is_believed = requests[found].expected or _is_sure_enough(reading, sighted[found])
            read[found] = _as_read(
                found, sighted[found], reading if is_believed else replace(reading, identity=None), fitted, calibration
            )
        return chosen

    plain = read_all([found for found in wanted if not sighted[found].faint or requests[found].expected])
    named = [geometry.grown(one.outline, _SLEEVED) for found in plain if (one := read[found]).identity]
    faint = read_all([found for found in wanted if found not in plain and _shows_more_than(named, sighted[found])])
    doubtful = [
        found for found in plain + faint if requests[found].thorough and not (read[found].identity or read[found].held)
    ]
    beneath = {
        found: replace(spot, prior=priors[found])
        for found in doubtful
        if (spot := _spot_beneath(found, read, calibration))
    }
    for found, (reading, fitted) in zip(beneath, matcher.read(picture, list(beneath.values())), strict=True):
        if reading.identity and _is_sure_enough(reading, sighted[found]):
            read[found] = _as_read(found, replace(sighted[found], covered=True), reading, fitted, calibration)
    lower = [found for found in plain if any(lies_under(read[found], read[other]) for other in plain)]
    return read | {found: replace(read[found], covered=True) for found in lower}


def _spot_beneath(found: Detection, read: dict[Detection, Sighting], calibration: Calibration) -> Spot | None:
    """The detector often takes the half of a card that shows for a whole, smaller one."""
    sighting = read[found]
    if sighting.showing is None or not _ABOUT_HALF[0] < len(sighting.showing) < _ABOUT_HALF[1]:
        return None
    middle = complex(*sighting.showing.mean(axis=0))
    near = [other for other in read.values() if other.identity and abs(other.place - middle) < 1]
    if not (cover := min(near, key=lambda other: abs(other.place - middle), default=None)):
        return None
    whole = completed(sighting.showing, geometry.angle(sighting.quad), cover.outline)
    was_read_so = (
        sighting.covered and geometry.distance(whole, sighting.quad) + geometry.skew(whole, sighting.quad) < 0.12
    )
    if was_read_so or geometry.overlap(whole, cover.outline) < 0.25:
        return None
    covers = tuple(
        calibration.to_pixels(geometry.grown(other.outline, 1.04))
        for other in near
        if not other.covered or other is cover
    )
    return Spot(calibration.to_pixels(whole), covers)


def probe(picture: Picture, calibration: Calibration, matcher: Matcher, probes: Sequence[Spot]) -> list[Sighting]:
    """Cards that the detector has lost, looked for by name where they should be. Spots are on the table's plane."""
    to_pixels = calibration.to_pixels
    spots = [
        replace(
            spot,
            quad=to_pixels(spot.quad),
            covers=tuple(to_pixels(geometry.grown(one, _SLEEVE)) for one in spot.covers),
        )
        for spot in probes
    ]
    return [
        Sighting(
            quad := calibration.to_table(fitted), covered=bool(spot.covers), reading=reading, fitted=quad, quality=0
        )
        for spot, (reading, fitted) in zip(spots, matcher.confirm(picture, spots), strict=True)
        if fitted is not None
    ]
