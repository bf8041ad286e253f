"""What the tracker asks of vision for the next frame."""

from overlay_service import geometry
from overlay_service.tracking.arrivals import Arrivals
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Presence, Track
from overlay_service.vision.guidance import Guidance
from overlay_service.vision.matcher import Spot
from overlay_service.vision.reader import Request
from overlay_service.vision.watcher import Observation

_REREADS_A_FRAME = 2  # So that a change of light does not hold up a new play.


def guide(
    observation: Observation,
    lying: list[Track],
    arrivals: Arrivals,
    patience: Patience,
    suspects: set[Track],
    sought: tuple[Spot, ...],
) -> Guidance:
    t, surface = observation.t, observation.surface
    requests = arrivals.requests(t)
    waiting = [one for one in lying if one.sighting and (one in suspects or one.wants_reading(surface, t, patience))]
    for track in sorted(waiting, key=lambda track: track.read_at)[:_REREADS_A_FRAME]:
        is_in_doubt = track.face_up and (not track.identity or track.failed_readings > 0)
        thorough = is_in_doubt and not any(asked.thorough for _, asked in requests)
        assert track.sighting
        requests.append((geometry.place(track.sighting.quad), Request(thorough)))
    known = [track.place for track in lying] + [new.sighting.place for new in arrivals.newcomers]
    glimpses = arrivals.glimpses
    probes = (
        arrivals.probes(lying, t)
        + sought
        + tuple(
            # The look of a strip is a handful of cells, which fingers or a bump can spoil.
            Spot(track.quad, tuple(track.covers_among(lying)), expected=(track.identity,))
            for track in lying
            if track.identity and track.under and track.presence is Presence.GONE
        )
    )
    knows_cards = any(track.identity for track in lying)
    just_read = [track.place for track in lying if track.read_at == t]
    named = [seen for seen in observation.sightings if seen.is_measured and not seen.raised]
    settled = tuple(seen for seen in named if any(abs(seen.place - place) < 0.15 for place in just_read))
    return Guidance(tuple(requests), tuple(known), glimpses.outlines(), probes, settled, knows_cards)
