"""A sighting that no known card explains, watched until it has come to rest."""

from dataclasses import dataclass, replace

from overlay_service import geometry
from overlay_service.geometry import Grid
from overlay_service.tracking.patience import Patience
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import Surface


@dataclass(eq=False, slots=True)
class Newcomer:
    sighting: Sighting
    resting_as: Sighting
    first_seen: float
    resting_since: float
    last_seen: float
    readings: int = 0
    agreeing: int = 0
    searches: int = 0
    measured_as: Sighting | None = None  # Its last exact reading.

    @classmethod
    def begin(cls, sighting: Sighting, t: float) -> "Newcomer":
        return cls(sighting, sighting, t, t, t, int(bool(sighting.reading)), int(bool(sighting.identity)))

    def carry(self, homography: Grid) -> None:
        def carried(sighting: Sighting) -> Sighting:
            fitted = None if sighting.fitted is None else geometry.projected(sighting.fitted, homography)
            return replace(sighting, quad=geometry.projected(sighting.quad, homography), fitted=fitted)

        self.sighting, self.resting_as = carried(self.sighting), carried(self.resting_as)
        self.measured_as = self.measured_as and carried(self.measured_as)

    def follow(self, sighting: Sighting, t: float, patience: Patience) -> None:
        before, rested = self.sighting, self.resting_as
        # A fitted outline is far steadier than the detector's, so it has the last word.
        then, now = (
            (rested.outline, sighting.outline)
            if rested.identity and sighting.identity
            else (rested.quad, sighting.quad)
        )
        drift = max(geometry.distance(then, now), geometry.skew(then, now) / 2)
        if drift > patience.still * (0.3 if sighting.raised else 1):
            self.resting_as, self.resting_since = sighting, t
        elif sighting.identity and not rested.identity:
            self.resting_as = sighting
        self.readings += bool(sighting.reading)
        if not sighting.reading and before.reading and not before.identity:
            # The last reading stands: it knows a pictured back, and what a smeared card resembles.
            sighting = replace(sighting, reading=before.reading, face_up=sighting.face_up and before.reading.shows_face)
        if before.identity and sighting.identity and before.identity.name == sighting.identity.name:
            self.agreeing += 1
        else:
            self.agreeing = int(bool(sighting.identity))
        self.measured_as = next((one for one in (sighting, before) if one.is_measured), self.measured_as)
        self.sighting, self.last_seen = sighting, t

    def is_at_rest(self, surface: Surface, t: float, patience: Patience) -> bool:
        sighting, rested = self.sighting, t - self.resting_since
        if self.last_seen != t or rested < patience.rest_s or sighting.faint:
            return False
        touched = surface.arms_at(geometry.spots_on(geometry.grown(sighting.quad, 1.1), 8, 6)).mean() > 0.06
        if sighting.raised:
            return not touched and rested >= patience.rest_raised_s
        if sighting.identity:
            lies_flat = abs(sighting.size - 1) < patience.flat
            needed = patience.rest_s if not touched else patience.rest_flat_s if lies_flat else patience.rest_touched_s
            if sighting.is_expected_strip:  # It lies under a card, so it is in nobody's fingers.
                needed = patience.rest_s / 2
            return rested >= needed and self.agreeing >= patience.agreeing_readings
        tried = not sighting.face_up or self.readings >= patience.agreeing_readings
        return (
            tried
            and not touched
            and rested >= (patience.rest_raised_s if sighting.touched else patience.rest_unnamed_s)
        )

    def wants_reading(self, t: float, patience: Patience) -> bool:
        """Something unnameable that stays under a finger is not worth reading in every frame."""
        return bool(self.sighting.identity) or t - self.first_seen > self.readings**2 * patience.rest_s / 8

    def wants_search(self, t: float, patience: Patience) -> bool:
        """A thorough reading: once it has slowed down; and at rest, after the 1st, 2nd, 4th... that failed."""
        sighting, is_resting = self.sighting, t - self.resting_since >= patience.rest_s
        if not is_resting:
            return (
                not (self.searches or sighting.identity or sighting.faint)
                and self.readings >= 1
                and t > self.first_seen
            )
        if not sighting.face_up:  # An outline that is a little out can make a face look like a back.
            return self.searches < patience.searches_of_a_back
        return bool(self.agreeing) or self.readings.bit_count() == 1
