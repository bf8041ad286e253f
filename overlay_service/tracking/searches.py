"""Looking by name for a card that has gone missing: the detector's outline of a pale or stacked card can be far out."""

import cmath
import math
from collections.abc import Iterator
from itertools import chain, islice

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.tracking.glimpses import slid_under
from overlay_service.tracking.newcomer import Newcomer
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Presence, Track
from overlay_service.vision.matcher import Spot
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import Surface

_PROBES_A_FRAME = 3
_AGAIN_S = 1.2
_BESIDE = (0.3, 1.25)  # Where a card lies before it is slid under another.
_ON_THE_SPOT = 0.3

Guess = tuple[object, Quad, tuple[Quad, ...]]  # What tells it from other guesses, the outline, and the covers.


def _turned(quad: Quad, centre: complex, angle_rad: float) -> Quad:
    return geometry.rectangle(centre.real, centre.imag, geometry.length(quad), geometry.width(quad), angle_rad)


class Searches:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._missed_at: dict[Track, float] = {}
        self._visits: dict[tuple[Track, int], float] = {}  # When something was at a card's edge, in quarters clockwise.
        self._tried: dict[tuple[Track, object], float] = {}

    def note(self, tracks: list[Track], strangers: list[Sighting], t: float) -> None:
        missing = (one for one in tracks if one.identity and (one.presence is Presence.GONE or one.may_have_left))
        self._missed_at = {one: self._missed_at.get(one, t) for one in missing if not one.under}
        self._visits = {visit: at for visit, at in self._visits.items() if t - at < self._patience.search_s}
        self._tried = {guess: at for guess, at in self._tried.items() if t - at < _AGAIN_S}
        for stranger in (one for one in strangers if one.touched and self._missed_at):
            for host in (one for one in tracks if one.identity and not (one.under or one.lifted)):
                if _BESIDE[0] < abs(way := stranger.place - host.place) < _BESIDE[1]:
                    self._visits[host, round((cmath.phase(way) - geometry.angle(host.quad)) / (math.pi / 2)) % 4] = t

    def probes(self, lying: list[Track], newcomers: list[Newcomer], surface: Surface, t: float) -> tuple[Spot, ...]:
        latest_first = sorted(self._missed_at.items(), key=lambda missed: -missed[1])
        guesses = (
            (track, guess)
            for track, since in latest_first
            if t - since < self._patience.search_s
            for guess in chain(
                self._spun(track, surface),
                self._elsewhere(track, since, newcomers, t),
                self._tucked(track, since, lying, t),
            )
            if (track, guess[0]) not in self._tried
        )
        chosen = list(islice(guesses, _PROBES_A_FRAME))
        self._tried |= {(track, key): t for track, (key, _, _) in chosen}
        return tuple(Spot(quad, covers, expected=(one.identity,)) for one, (_, quad, covers) in chosen if one.identity)

    def _spun(self, track: Track, surface: Surface) -> Iterator[Guess]:
        """A card as dark as the mat can be tapped, and not be detected at all."""
        if track.presence is Presence.GONE and not all((track, (None, quarters)) in self._tried for quarters in (1, 3)):
            for quarters in (1, 3):
                quad = _turned(
                    track.quad, geometry.place(track.quad), geometry.angle(track.quad) + quarters * math.pi / 2
                )
                if track.resembles(quad, surface):
                    yield (None, quarters), quad, ()

    def _elsewhere(self, track: Track, since: float, newcomers: list[Newcomer], t: float) -> Iterator[Guess]:
        """Wherever something nameless has come to rest, each way round."""
        for new in newcomers:
            seen = new.sighting
            if seen.identity or seen.touched or new.last_seen < t or not since <= new.resting_since < t:
                continue
            is_here = abs(seen.place - track.place) < _ON_THE_SPOT
            like = track.quad if is_here else geometry.facing_like(seen.quad, track.quad)
            for quarters in (0, 1, 3, 2):
                quad = _turned(track.quad, geometry.place(like), geometry.angle(like) + quarters * math.pi / 2)
                yield (None if is_here else new, quarters), quad, ()

    def _tucked(self, track: Track, since: float, lying: list[Track], t: float) -> Iterator[Guess]:
        """Under each card that a hand has brought something to."""
        if track.presence is not Presence.GONE:
            return
        for (host, edge), at in self._visits.items():
            if (
                at < since
                or host.calm_at < t
                or host.identity == track.identity
                or (track, (host, edge)) in self._tried
            ):
                continue
            angle, covers = (
                geometry.angle(host.quad),
                host.within_reach([one.quad for one in lying if one is not track]),
            )
            beside = _turned(track.quad, geometry.place(host.quad) + cmath.rect(1.1, angle + edge * math.pi / 2), angle)
            if covers and (quad := slid_under(beside, covers)) is not None:
                yield (host, edge), quad, tuple(covers)
