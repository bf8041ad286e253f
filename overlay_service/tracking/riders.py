"""Cards that lie under another and go wherever it goes, as equipment and evolutions do."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.tracking.events import Change
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Presence, Track
from overlay_service.vision.matcher import Spot
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import Surface
from overlay_service.vision.watcher import Observation

_SLIP = 0.13  # Less than lies between two strips.
_DEEPEST_UNSEEN = 2  # Any more make a pile, which is often picked up whole so as to take one card from it.


def _heading(carrier: Track) -> complex:
    return cmath.rect(1, geometry.angle(carrier.quad))


@dataclass(slots=True)
class _Seat:
    carrier: Track
    offsets: Grid  # Of the rider's corners from the carrier's middle, as the carrier is turned.
    depth: int
    landed_at: float | None = None

    @classmethod
    def of(cls, rider: Track, carrier: Track, depth: int) -> "_Seat":
        return cls(carrier, (rider.quad @ (1, 1j) - geometry.place(carrier.quad)) / _heading(carrier), depth)

    @property
    def quad(self) -> Quad:
        corners = geometry.place(self.carrier.quad) + self.offsets * _heading(self.carrier)
        return np.stack([corners.real, corners.imag], axis=1)


def _shows(sighting: Sighting, rider: Track, seat: _Seat) -> bool:
    is_strip = sighting.covered and sighting.identity and sighting.identity == rider.identity
    return bool(is_strip) and geometry.distance(sighting.outline, seat.quad) < _SLIP


class Riders:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._seats: dict[Track, _Seat] = {}

    def note(self, tracks: list[Track], handled: set[Track]) -> None:
        """After any change of what lies on what. A card whose carrier has left without it keeps its seat for now."""
        by_instance = {track.instance: track for track in tracks}
        seats = {
            rider: seat
            for rider, seat in self._seats.items()
            if rider not in handled and (rider.lifted or self._is_left(rider, seat))
            if rider.instance in by_instance and seat.carrier.instance in by_instance
        }
        for depth, rider in enumerate(sorted(tracks, key=lambda track: -track.layer)):
            top = rider
            while top.under in by_instance:
                top = by_instance[top.under]
            if top is not rider and rider not in seats:
                seats[rider] = _Seat.of(rider, top, depth)
        self._seats = seats

    def follow(self, lying: list[Track], now: Observation) -> Iterator[tuple[Change, Track]]:
        t, surface = now.t, now.surface
        left = [(rider, seat) for rider, seat in self._seats.items() if self._is_left(rider, seat)]
        for rider, seat in sorted(left, key=lambda one: one[1].depth):
            if not seat.carrier.lifted:
                seat.landed_at = t if seat.landed_at is None else seat.landed_at
            is_given_up = seat.landed_at is not None and t - seat.landed_at > self._patience.carry_s
            if is_given_up or rider.presence is Presence.SEEN:
                del self._seats[rider]
            elif not seat.carrier.lifted:
                is_read = any(_shows(one, rider, seat) for one in now.sightings)
                if is_read or self._has_come(rider, seat, lying, surface):
                    yield self._move(rider, seat, surface, t), rider
                    lying = [*lying, rider]
                if is_read:
                    rider.remember(surface, t)

    def probes(self, lying: list[Track]) -> tuple[Spot, ...]:
        """A stack that has slipped in the hand no longer looks as it did, but its strips can still be read."""
        return tuple(
            Spot(seat.quad, tuple(one.quad for one in self._stack(rider, seat, lying)), expected=(rider.identity,))
            for rider, seat in self._seats.items()
            if rider.identity and seat.landed_at is not None and not seat.carrier.lifted
            if geometry.overlap(seat.quad, seat.carrier.quad) < self._patience.squarely
        )

    def _is_left(self, rider: Track, seat: _Seat) -> bool:
        is_turned_round = geometry.facing_like(rider.quad, quad := seat.quad) is not rider.quad
        return seat.carrier.lifted or is_turned_round or not rider.is_at(quad, self._patience)

    def _stack(self, rider: Track, seat: _Seat, lying: list[Track]) -> list[Track]:
        """The carrier, and those that have come along already."""
        come = (one for one, other in self._seats.items() if other.carrier is seat.carrier and one is not rider)
        return [seat.carrier, *(one for one in come if one in lying and not self._is_left(one, self._seats[one]))]

    def _has_come(self, rider: Track, seat: _Seat, lying: list[Track], surface: Surface) -> bool:
        stack = self._stack(rider, seat, lying)
        shows = rider.shows_at(seat.quad, [one.quad for one in stack], surface)
        if shows is not Presence.BURIED:
            return shows is Presence.SEEN
        mates = (other.quad for other in self._seats.values() if other.carrier is seat.carrier)
        depth = sum(geometry.overlap(quad, seat.carrier.quad) > self._patience.squarely for quad in mates)
        is_under_the_stack = rider.shows_at(rider.quad, [one.quad for one in stack], surface) is Presence.BURIED
        return (rider.presence is Presence.GONE or is_under_the_stack) and depth <= _DEEPEST_UNSEEN

    def _move(self, rider: Track, seat: _Seat, surface: Surface, t: float) -> Change:
        is_spun = math.cos(geometry.angle(rider.quad) - geometry.angle(seat.quad)) < math.cos(self._patience.turn_rad)
        is_turn = is_spun and geometry.distance(rider.quad, seat.quad) < self._patience.nearby
        rider.layer = seat.carrier.layer - seat.depth / 1000
        rider.ride_to(seat.quad, surface, t)
        seat.landed_at = None
        return Change.TURNED if is_turn else Change.MOVED
