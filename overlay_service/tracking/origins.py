"""Where a card that has just come to rest came from: somewhere on the table, or a player's hand."""

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Presence, Track
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import Surface, look_spots, unchanged

_FAIR_QUALITY = 0.5


def _nearest(tracks: list[Track], sighting: Sighting) -> Track | None:
    return min(tracks, key=lambda track: (geometry.distance(track.quad, sighting.outline), -track.layer), default=None)


def copies_of(sighting: Sighting, tracks: list[Track]) -> list[Track]:
    name = sighting.identity.name if sighting.identity else None
    return [track for track in tracks if track.identity and track.identity.name == name]


def is_uncovered(sighting: Sighting, unseen: list[Track], patience: Patience) -> bool:
    return any(copy.is_at(sighting.outline, patience) for copy in copies_of(sighting, unseen))


def is_a_tucked_twin(
    track: Track, sighting: Sighting, was_seen_whole: bool, lying: list[Track], surface: Surface, patience: Patience
) -> bool:
    """A strip beside that of a copy is another card, unless the copy's own has changed."""
    if not (sighting.covered and track.under and copies_of(sighting, [track])) or track.is_at(
        sighting.outline, patience
    ):
        return False
    if was_seen_whole and track.presence is not Presence.GONE:
        return True  # Had the copy been pulled right out, it would have been missed.
    return track.shows_at(track.quad, track.covers_among(lying), surface) is not Presence.GONE


def may_be_the_strip(track: Track, strip: Sighting, lying: list[Track], surface: Surface, patience: Patience) -> bool:
    """Bare mat can pass for a strip, but it does not look as the card did."""
    if track.under and abs(track.place - strip.place) < patience.nearby:
        return True
    if (
        strip.reading
        and strip.reading.is_unmistakable
        and track.presence is Presence.GONE
        and copies_of(strip, [track])
    ):
        return True
    covers = [one.quad for one in lying if one is not track and one.presence is not Presence.GONE]
    return track.shows_at(strip.outline, covers, surface) is Presence.SEEN


def twins_beneath(track: Track, was_at: Quad, unseen: list[Track], patience: Patience) -> list[Track]:
    """When the upper of two copies is taken, it seems to have slipped onto the lower. Either way, one has left."""
    if geometry.distance(track.quad, was_at) > patience.nearby:
        return []
    lower = (one for one in unseen if one.under == track.instance and one.identity == track.identity and not one.lifted)
    return [one for one in lower if geometry.distance(one.quad, track.quad) < geometry.distance(was_at, track.quad)]


def _has_the_colour_of(track: Track, sighting: Sighting, surface: Surface) -> bool:
    """All that can be asked of a back: its outline is too rough for its pattern to line up."""
    then, now = (np.median(look, axis=(0, 1), keepdims=True) for look in (track.look, surface.look(sighting.quad)))
    return bool(unchanged(then, now).all())


def _looks_like(track: Track, sighting: Sighting, surface: Surface) -> bool:
    if track.face_up != sighting.face_up:
        return False
    if track.identity and sighting.reading and track.identity.name in sighting.reading.resembles:
        return True
    if not track.face_up and _has_the_colour_of(track, sighting, surface):
        return True
    ways = (sighting.quad, geometry.half_turned(sighting.quad))
    return any(unchanged(track.look, surface.look(quad)).mean() > 0.65 for quad in ways)


def is_an_expected_back(sighting: Sighting, tracks: list[Track], surface: Surface) -> bool:
    """A faint back is believed where a card has just lain, or if one of its colour has just been picked up."""
    if sighting.face_up:
        return False
    if sighting.quality > _FAIR_QUALITY and any(geometry.distance(one.quad, sighting.quad) < 0.15 for one in tracks):
        return True
    return is_a_missing_back(sighting, tracks, surface)


def is_a_missing_back(sighting: Sighting, tracks: list[Track], surface: Surface) -> bool:
    missing = [track for track in tracks if track.presence is Presence.GONE and not track.face_up]
    return not sighting.face_up and any(
        _has_the_colour_of(track, sighting, surface) and geometry.overlap(track.quad, sighting.quad) < 0.5
        for track in missing
    )


def _is_other_face(track: Track, sighting: Sighting) -> bool:
    return bool(track.identity and sighting.identity and track.identity.card == sighting.identity.card)


def _may_have_become(track: Track, sighting: Sighting, surface: Surface) -> bool:
    """For a card that lay just here: could it now show as this sighting?"""
    if not track.face_up or not sighting.face_up:
        return True
    if not track.identity or not sighting.identity:
        return _looks_like(track, sighting, surface)
    was_misread = not sighting.covered and track.sameness(surface) > 0.93
    return _is_other_face(track, sighting) or was_misread


def origin_of(sighting: Sighting, unseen: list[Track], surface: Surface, t: float, patience: Patience) -> Track | None:
    """The known card that this sighting is, among those that no other sighting accounts for."""
    instances = {track.instance: track for track in unseen}

    def is_within_reach(track: Track) -> bool:
        """On top of its pile or second from the top. Deeper down, another copy is the likelier story."""
        above = instances.get(track.under or 0)
        return above is None or above.under is None

    def may_have_left_a_pile(track: Track) -> bool:
        """What seems to have buried it just now may be what lay beneath it."""
        return track.opening and track.presence is Presence.BURIED and t - track.seen_at < 2 * patience.carry_s

    def left_something_behind(track: Track) -> bool:
        """With no hand on its place, what seems to bury it may as well be the cards that were under it."""
        is_clear = not surface.arms_at(look_spots(track.quad)).any()
        return track.presence is Presence.BURIED and not track.under and not sighting.covered and is_clear

    def was_nudged(track: Track) -> bool:
        """Only a sliver of its old place shows, which says little, and this could be it."""
        return not sighting.identity and geometry.overlap(track.quad, sighting.quad) > 0.6

    def was_spun(track: Track) -> bool:
        """Tapping is far likelier than a second copy laid across the very middle of the first."""
        return (
            bool(copies_of(sighting, [track])) and geometry.distance(track.quad, sighting.outline) < patience.in_place
        )

    def lies_on_it(track: Track) -> bool:
        """A copy that is slid under its twin."""
        is_on_top = track.under is None and track.presence is not Presence.GONE
        return (
            sighting.covered
            and is_on_top
            and t - track.seen_at < patience.blink_s
            and not track.is_at(sighting.outline, patience)
        )

    unseen = [track for track in unseen if not lies_on_it(track)]
    gone = [track for track in unseen if track.presence is Presence.GONE]
    here = [
        track
        for track in unseen
        if geometry.distance(track.quad, sighting.outline) < patience.nearby
        and (
            track.presence is not Presence.SEEN
            or track.is_at(sighting.outline, patience)
            or was_nudged(track)
            or was_spun(track)
        )
    ]
    unread = [track for track in gone if not (track.identity and sighting.identity)]
    uncovered = [track for track in here if track.under is None or sighting.covered]
    return (
        _nearest(copies_of(sighting, uncovered), sighting)
        or _nearest(copies_of(sighting, gone), sighting)
        or _nearest([track for track in copies_of(sighting, here) if is_within_reach(track)], sighting)
        or _nearest([track for track in copies_of(sighting, unseen) if may_have_left_a_pile(track)], sighting)
        or _nearest([track for track in copies_of(sighting, unseen) if left_something_behind(track)], sighting)
        or _nearest([track for track in uncovered if _may_have_become(track, sighting, surface)], sighting)
        or _nearest([track for track in gone if _is_other_face(track, sighting)], sighting)
        or _nearest([track for track in unread if _looks_like(track, sighting, surface)], sighting)
    )
