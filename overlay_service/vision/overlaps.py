"""What sightings that overlap are to one another: one card, a card on a card, or a fan in a hand."""

from collections.abc import Sequence

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.vision.sighting import Sighting

FLAT = 0.07  # A card on the table is within this of the table's card length.
_IN_ONE_FAN = 0.3


def lies_under(lower: Sighting, upper: Sighting) -> bool:
    """Where two named cards overlap, one is covered whatever the detector doubts, and the other has the votes there."""
    if not (lower.identity and upper.identity) or lower.showing is None or upper.showing is None or upper.covered:
        return False
    if lower.identity == upper.identity or geometry.overlap(lower.outline, upper.outline) < 0.14:
        return False
    theirs, own = geometry.contains(lower.outline, upper.showing), geometry.contains(upper.outline, lower.showing)
    return bool(theirs.sum() > 2 * own.sum() + 1)


def lies_flat(sighting: Sighting) -> bool:
    return bool(sighting.identity) and abs(sighting.size - 1) < FLAT


def rest_of_fan(held: Sequence[Quad], sightings: Sequence[Sighting]) -> list[Sighting]:
    """One card that is plainly in the air gives away those that are held with it."""
    fan: list[Sighting] = []
    loose = [one for one in sightings if not (one.held or one.raised or lies_flat(one))] if held else []
    while joining := [one for one in loose if any(geometry.overlap(one.quad, quad) > _IN_ONE_FAN for quad in held)]:
        fan += joining
        loose, held = [one for one in loose if one not in joining], [one.quad for one in joining]
    return fan


def _is_same_card(first: Sighting, second: Sighting) -> bool:
    apart = abs(first.place - second.place)
    if apart > 0.4 or (apart > 0.13 and first.covered != second.covered and (first.identity or second.identity)):
        return False
    if len({sighting.identity.name for sighting in (first, second) if sighting.identity}) == 2:
        return False
    shared = geometry.overlap(first.outline, second.outline)
    return shared > 0.85 or (shared > 0.75 and geometry.skew(first.outline, second.outline) < 0.35)


def one_for_each_card(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Named ones first, then the best supported."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda sighting: (sighting.identity is None, -sighting.quality)):
        if not any(_is_same_card(sighting, other) for other in kept):
            kept.append(sighting)
    return kept
