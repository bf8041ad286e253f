"""The sightings that no known card explains: which are worth following, and which to read."""

from dataclasses import replace

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.tracking.glimpses import Glimpses
from overlay_service.tracking.newcomer import Newcomer
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Presence, Track
from overlay_service.vision.matcher import Spot
from overlay_service.vision.reader import Request
from overlay_service.vision.sighting import Sighting

_SAME_NEWCOMER = 0.25
_FAIR_BACK = 0.25  # A dark face with a plain frame can pass for a faint back, and only a reading tells.
_STRIP_SPOTS = 5  # About an eighth of a card.


def _is_a_strip(sighting: Sighting, near: list[Track]) -> bool:
    """The edge of a card that lies under known ones: it shows where none of them is."""
    if not (sighting.covered and sighting.face_up) or sighting.showing is None:
        return False
    if not any(geometry.overlap(sighting.outline, track.quad) > 0.4 for track in near):
        return False
    taken = np.any([geometry.contains(geometry.grown(track.quad, 1.06), sighting.showing) for track in near], axis=0)
    return bool((~taken).sum() >= max(_STRIP_SPOTS, taken.sum()))


def worth_following(sighting: Sighting, lying: list[Track]) -> Sighting | None:
    """Most faint outlines are slivers of cards that are already known."""
    if not sighting.faint:
        return sighting
    near = [track for track in lying if abs(track.place - sighting.place) < 1.3]
    if _is_a_strip(sighting, near):
        return replace(sighting, faint=False)
    if sighting.reading:
        return sighting  # Its newcomer must hear of the failure, or it would ask again in every frame.
    may_be_a_face = sighting.face_up or sighting.quality > _FAIR_BACK
    is_apart = not any(geometry.overlap(sighting.quad, track.quad) > 0.4 for track in near)
    return sighting if may_be_a_face and is_apart else None


def _has_gone_on(last: Sighting, sightings: list[Sighting]) -> bool:
    """Otherwise a card that is slid back the way it came would seem to have rested there."""
    return any(last.identity and one.identity == last.identity and abs(one.place - last.place) < 1 for one in sightings)


def _covers_of(sighting: Sighting, lying: list[Track]) -> tuple[Quad, ...]:
    present = (track.quad for track in lying if sighting.covered and track.presence is not Presence.GONE)
    return tuple(quad for quad in present if geometry.overlap(quad, sighting.outline) > 0)


class Arrivals:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self.newcomers: list[Newcomer] = []
        self.glimpses = Glimpses(patience)

    def follow(self, sightings: list[Sighting], t: float) -> None:
        waiting, self.newcomers = self.newcomers, []
        for sighting in sightings:
            new = min(waiting, key=lambda new: abs(new.sighting.place - sighting.place), default=None)
            if new and abs(new.sighting.place - sighting.place) < _SAME_NEWCOMER:
                waiting.remove(new)
                new.follow(sighting, t, self._patience)
            else:
                new = Newcomer.begin(sighting, t)
            self.newcomers.append(new)
        self.newcomers += [
            new
            for new in waiting
            if t - new.last_seen <= self._patience.blink_s and not _has_gone_on(new.sighting, sightings)
        ]
        self.glimpses.note(sightings, t)

    def lost(self, sightings: list[Sighting]) -> list[Sighting]:
        """The last sighting of each newcomer that none of these is near."""
        last = [replace(new.sighting, touched=False) for new in self.newcomers if not new.sighting.faint]
        return [one for one in last if all(abs(one.place - seen.place) > 2 * _SAME_NEWCOMER for seen in sightings)]

    def in_view(self, t: float) -> list[Newcomer]:
        return [new for new in self.newcomers if new.last_seen == t and not new.sighting.faint]

    def is_on_its_way(self, like: Sighting) -> bool:
        """Whether a copy of that card is in somebody's fingers elsewhere."""
        others = (new.sighting for new in self.newcomers if new.sighting.touched and not new.sighting.covered)
        return any(one.identity and one.identity == like.identity and abs(one.place - like.place) > 1 for one in others)

    def admit(self, new: Newcomer) -> None:
        self.newcomers.remove(new)
        self.glimpses.forget(new.sighting.identity)

    def probes(self, lying: list[Track], t: float) -> tuple[Spot, ...]:
        """The detector can lose a card that it has just seen: one as dark as the mat passes for a printed zone."""
        probes = list(self.glimpses.probes(lying, t))
        glimpsed = {identity for spot in probes for identity in spot.expected}
        for new in (new for new in self.newcomers if t - new.first_seen < self._patience.glimpse_s):
            seen = new.sighting if new.sighting.identity else new.measured_as
            if seen and seen.identity and not seen.raised:
                is_lost = new.last_seen < t or not seen.quality or seen is not new.sighting
                if is_lost and (seen.is_measured or (seen.covered and seen.identity not in glimpsed)):
                    probes.append(Spot(seen.outline, _covers_of(seen, lying), expected=(seen.identity,)))
        return tuple(probes)

    def requests(self, t: float) -> list[tuple[complex, Request]]:
        """A thorough search costs as much as several readings, so each frame gets one."""
        wanting = [new for new in self.newcomers if new.wants_reading(t, self._patience)]
        doubtful = [new for new in wanting if new.wants_search(t, self._patience)]
        searched = min(doubtful, key=lambda new: new.readings, default=None)
        if searched:
            searched.searches += 1
        return [(geometry.place(new.sighting.quad), Request(thorough=new is searched)) for new in wanting]
