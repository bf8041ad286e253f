"""What has happened to a known card that now shows as this sighting."""

import math

from overlay_service import geometry
from overlay_service.tracking.events import Change
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Track
from overlay_service.vision.sighting import Sighting


def changes_to(track: Track, sighting: Sighting, patience: Patience) -> list[Change]:
    was, now = track.identity, sighting.identity
    renamed = now is not None and (was is None or was.name != now.name)
    flipped = track.face_up != sighting.face_up or bool(renamed and was and now and was.card == now.card)
    knows_way_up = was and now and not renamed and not now.symmetrical
    outline = sighting.outline if knows_way_up else geometry.facing_like(sighting.outline, track.quad)
    turn = abs(math.remainder(geometry.angle(outline) - geometry.angle(track.quad), math.tau))
    turned = turn > patience.turn_rad and geometry.skew(outline, track.quad) > patience.turn_rad
    if turned or flipped:
        moved = geometry.distance(outline, track.quad) > patience.nearby
    else:
        moved = not track.is_at(outline, patience)
        turned = not moved and turn > math.pi / 2
    story = {Change.MOVED: moved, Change.TURNED: turned, Change.FLIPPED: flipped, Change.NAMED: renamed}
    return [change for change, happened in story.items() if happened] or [Change.ADJUSTED] * track.lifted
