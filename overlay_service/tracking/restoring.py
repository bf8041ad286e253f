"""Taking up a table again after a restart, by the first look at it."""

import math
from collections.abc import Sequence

import numpy as np

from overlay_service import geometry
from overlay_service.tracking.events import Change, TableCard
from overlay_service.tracking.track import Track
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.watcher import Observation

_IN_PLACE = 0.3  # Card lengths.
_SAME_TABLE = 0.7  # The share of its named top cards that must lie where they lay.
_COVERING = 0.15


def _above(track: Track, tracks: dict[int, Track]) -> list[Track]:
    above: list[Track] = []
    while track.under in tracks and tracks[track.under] not in above:
        above.append(track := tracks[track.under])
    return above


def _namesakes(tracks: list[Track], sightings: list[Sighting]) -> dict[Track, Sighting]:
    """The nearest first. A card that lay under another is looked for only in its own place."""
    pairs = [
        (apart, track, seen)
        for track in tracks
        for seen in sightings
        if track.identity and seen.identity and track.identity.name == seen.identity.name
        if (apart := abs(track.place - seen.place)) < _IN_PLACE or not track.under
    ]
    found: dict[Track, Sighting] = {}
    for _, track, seen in sorted(pairs, key=lambda pair: (pair[0] > _IN_PLACE, bool(pair[1].under), pair[0])):
        if track not in found and seen not in found.values():
            found[track] = seen
    return found


def _track(card: TableCard, then: Calibration, now: Calibration) -> Track:
    quad = now.to_table(then.to_fractions(np.array(card.corners)) * (now.width_px, now.height_px)).astype(np.float32)
    return Track(
        card.instance, quad, quad, card.face_up, identity=card.identity, confidence=card.confidence, under=card.under
    )


def restored(cards: Sequence[TableCard], then: Calibration, now: Observation) -> list[tuple[Change, Track]]:
    """What has become of each. One that is not removed must still be seen, or lie under another, to stay."""
    tracks = {card.instance: _track(card, then, now.calibration) for card in cards}
    lying = [seen for seen in now.sightings if not (seen.held or seen.faint)]
    found = _namesakes(list(tracks.values()), lying)
    moved = {track for track, seen in found.items() if abs(track.place - seen.place) > _IN_PLACE}
    named = [track for track in tracks.values() if track.identity and not track.under]
    is_the_same_table = sum(track in found and track not in moved for track in named) >= _SAME_TABLE * len(named)

    # A hand can hide half of the cards, but it brings no others.
    in_place = len(found) - len(moved)
    is_another_table = not is_the_same_table and sum(bool(seen.identity) for seen in lying) - in_place > in_place

    def is_displaced(track: Track) -> bool:
        """On the same table, a new card may have been played onto it. On another, it is simply gone."""
        if track in found or any(one in found and one not in moved for one in _above(track, tracks)):
            return False
        if is_another_table:
            return True
        return not is_the_same_table and any(
            geometry.overlap(track.quad, seen.outline) > _COVERING for seen in lying if seen.identity or track.identity
        )

    gone = set(filter(is_displaced, tracks.values()))
    for track in tracks.values():
        track.under = None if tracks.get(track.under or 0) in moved | gone else track.under
    for track in tracks.values():
        track.layer = -len(_above(track, tracks))
        if seen := found.get(track):
            track.quad, track.anchor = seen.outline, seen.quad
        track.remember(now.surface, now.t)
        # How it looked is lost, and the bare table where it lay must not pass for it.
        track.look = track.look_when_read = np.full_like(track.look, -255)
        track.seen_at, track.read_at = now.t, -math.inf
    changes = dict.fromkeys(gone, Change.REMOVED) | dict.fromkeys(moved, Change.MOVED)
    return [(changes.get(track, Change.ADJUSTED), track) for track in tracks.values()]
