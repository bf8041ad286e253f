"""Every card that lies on the table in one picture, and which lies on which."""

from dataclasses import replace
from statistics import median

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.calibration import WHOLE_PICTURE, Calibration
from overlay_service.vision.detector import Detector
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.overlaps import one_for_each_card, rest_of_fan
from overlay_service.vision.perspective import EXACT_SAMPLES, EXACT_WITHIN, Perspective, card_length, find_perspective
from overlay_service.vision.reader import Request, read_cards, unread
from overlay_service.vision.setup import UNKNOWN, Setup
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.sizing import CardSize, find_card_size, smallest_card_px

_RAISED = 1.14  # A little more than on video, where an oversized card can prove itself by lying still.
_STRIP_QUALITY = 0.4
_TOUCHING = 0.12


def read_still(picture: Picture, detector: Detector, matcher: Matcher, given: Setup = UNKNOWN) -> list[Sighting]:
    """In the picture's pixels."""
    height, width = picture.shape[:2]
    if given.cards_across:
        size: CardSize | None = CardSize(max(width / given.cards_across, smallest_card_px(picture)), True, None)
    else:
        size = find_card_size(picture, detector, matcher.glance)
    if size is None:
        return []
    perspective, area = given.perspective or Perspective(), given.area or WHOLE_PICTURE
    calibration = Calibration(width, height, size.length_px, perspective, area)
    sighted = {
        found: sighting
        for found in size.detections or detector.detect(picture, size.length_px)
        if (sighting := unread(found, calibration)) and (not given.area or sighting.is_within(calibration.table_area))
    }
    sighted = read_cards(picture, calibration, matcher, sighted, dict.fromkeys(sighted, Request(thorough=True)))
    sightings = one_for_each_card(list(sighted.values()))
    in_hand = _in_hand(sightings, calibration)
    lying = [seen for seen in sightings if not (seen.held or seen.faint or seen in in_hand)]
    to_pixels = calibration.to_pixels
    return [
        replace(seen, quad=to_pixels(seen.quad), fitted=to_pixels(seen.outline))
        for at, seen in enumerate(lying)
        # What shows of it is a strip, and the card on it is not reported: it would pass for the top of its pile.
        if not (seen.covered and seen.quality < _STRIP_QUALITY and covering_card(lying, at) is None)
    ]


def _in_hand(sightings: list[Sighting], rough: Calibration) -> list[Sighting]:
    """Those that the other named cards show to be too near the camera, and the rest of their fans."""
    samples = {one: rough.sample(one.outline, one.identity.slenderness) for one in sightings if one.identity}
    whole = [sample for seen, sample in samples.items() if seen.is_measured]
    sizes = [seen.size for seen in samples]
    if len(whole) < EXACT_SAMPLES or max(sizes) < (1 + EXACT_WITHIN) * median(sizes):
        return []
    perspective = find_perspective(whole, rough.perspective)
    length, scatter = card_length(whole, perspective, share=0.7)
    if scatter > EXACT_WITHIN:
        return []
    exact = replace(rough, card_px=length * max(rough.width_px, rough.height_px), perspective=perspective)

    def flattened(quad: Quad) -> Quad:
        return exact.to_table(rough.to_pixels(quad))

    flat = {replace(one, quad=flattened(one.quad), fitted=flattened(one.outline)): one for one in sightings}
    usual, is_sure = median(one.size for one in flat if one.identity), len(whole) >= 2 * EXACT_SAMPLES
    raised = [one for one in flat if one.identity and (is_sure or one.touched) and one.size > _RAISED * usual]
    raised = [one for one in raised if one.is_measured]
    return [flat[seen] for seen in (*raised, *rest_of_fan([seen.quad for seen in raised], list(flat)))]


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
