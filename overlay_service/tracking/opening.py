"""The table as it was when the camera came on, or when it last cut to another picture."""

from dataclasses import dataclass

from overlay_service import geometry
from overlay_service.tracking.newcomer import Newcomer
from overlay_service.tracking.patience import Patience
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import unchanged
from overlay_service.vision.watcher import Observation


@dataclass(frozen=True, slots=True)
class Opening:
    first: Observation
    patience: Patience

    def holds(self, new: Newcomer, now: Observation) -> bool:
        """Also judged by the first picture itself, because a slow machine takes seconds to read a full table."""
        if new.first_seen - self.first.t < self.patience.opening_s:
            return True
        return now.t - self.first.t < self.patience.slow_opening_s and self._sameness(new.sighting, now) > 0.6

    def is_scenery(self, sighting: Sighting, now: Observation) -> bool:
        """A zone printed on the mat passes for a plain sleeve now and then, but it has always been there."""
        late = now.t - self.first.t > self.patience.scenery_s
        return late and (sighting.faint or not sighting.face_up) and self._sameness(sighting, now) > 0.9

    def _sameness(self, sighting: Sighting, now: Observation) -> float:
        carry = now.calibration.carry_to(self.first.calibration)
        then = self.first.surface.look(sighting.quad if carry is None else geometry.projected(sighting.quad, carry))
        return float(unchanged(then, now.surface.look(sighting.quad)).mean())
