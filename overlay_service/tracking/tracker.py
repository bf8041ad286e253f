"""Follows every physical card from frame to frame, and says what happened to it."""

import itertools
import math

from overlay_service import geometry
from overlay_service.tracking.events import Calibrated, Change, Event, TableEvent
from overlay_service.tracking.newcomer import Newcomer
from overlay_service.tracking.opening import Opening
from overlay_service.tracking.origins import copies_of, origin_of
from overlay_service.tracking.patience import Patience
from overlay_service.tracking.track import Presence, Track
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.surface import Surface
from overlay_service.vision.watcher import Guidance, Observation

_LONGEST_STEP_S = 0.3  # Time without a picture is no evidence that a card has gone.
_SAME_NEWCOMER = 0.25
_REREADS_A_FRAME = 2  # So that a change of light does not hold up a new play.

Changes = list[tuple[Change, Track]]


class Tracker:
    def __init__(self, patience: Patience | None = None) -> None:
        self._patience = patience or Patience()
        self._tracks: list[Track] = []
        self._newcomers: list[Newcomer] = []
        self._instances = itertools.count(1)
        self._calibration: Calibration | None = None
        self._opening: Opening | None = None
        self._t = math.inf
        self.guidance = Guidance()

    def update(self, observation: Observation) -> list[Event]:
        t, surface = observation.t, observation.surface
        step = min(max(t - self._t, 0), _LONGEST_STEP_S)
        self._t = t
        if self._opening is None or surface.is_cut:
            self._opening = Opening(observation, self._patience)
        opening = self._opening
        events: list[Event] = [*self._recalibrate(observation.calibration)]

        unseen, unexplained = self._recognise(observation)
        self._follow([sighting for sighting in unexplained if not opening.is_scenery(sighting, observation)])
        self._search_for(unseen, observation)
        changes = self._admit(unseen, observation, opening) + self._let_go(unseen, surface, step)
        if changes:
            changes += self._restack({track for _, track in changes})
        self.guidance = self._guide(surface)
        return events + [TableEvent(t, change, track.snapshot(), track.opening) for change, track in changes]

    def _recalibrate(self, calibration: Calibration) -> list[Calibrated]:
        if calibration == self._calibration:
            return []
        stretch = self._calibration.stretch_to(calibration) if self._calibration else 1
        for track in self._tracks:
            track.quad, track.anchor = track.quad * stretch, track.anchor * stretch
        self._newcomers.clear()
        self._calibration = calibration
        return [Calibrated(self._t, calibration)]

    def _lying(self) -> list[Track]:
        return [track for track in self._tracks if not track.lifted]

    def _arriving(self) -> list[Newcomer]:
        return [new for new in self._newcomers if new.last_seen == self._t and not new.sighting.faint]

    def _recognise(self, observation: Observation) -> tuple[list[Track], list[Sighting]]:
        """Pair off the cards that lie where they lay. Returns the cards and the sightings left over."""
        unseen, unexplained = list(self._tracks), []
        for sighting in observation.sightings:
            if sighting.held or (sighting.faint and not self._is_worth_following(sighting)):
                continue
            here = [track for track in unseen if not track.lifted and track.is_at(sighting.quad, self._patience)]
            track = max(here, key=lambda track: track.layer, default=None)
            if track and not track.is_contradicted_by(sighting, observation.surface):
                track.confirm(sighting, observation.surface, self._t)
                unseen.remove(track)
            else:
                unexplained.append(sighting)
        return unseen, unexplained

    def _is_worth_following(self, faint: Sighting) -> bool:
        """Most faint outlines are slivers of cards that are already known."""
        if faint.reading:
            return True  # Its newcomer must hear of the failure, or it would ask again in every frame.
        return faint.face_up and not any(geometry.overlap(faint.quad, track.quad) > 0.4 for track in self._lying())

    def _follow(self, sightings: list[Sighting]) -> None:
        waiting, self._newcomers = self._newcomers, []
        for sighting in sightings:
            new = min(waiting, key=lambda new: geometry.distance(new.sighting.quad, sighting.quad), default=None)
            if new and geometry.distance(new.sighting.quad, sighting.quad) < _SAME_NEWCOMER:
                waiting.remove(new)
                new.follow(sighting, self._t, self._patience)
            else:
                new = Newcomer.begin(sighting, self._t)
            self._newcomers.append(new)
        self._newcomers += [new for new in waiting if self._t - new.last_seen <= self._patience.blink_s]

    def _search_for(self, unseen: list[Track], observation: Observation) -> None:
        arriving = [new.sighting.outline for new in self._arriving()]
        held = [sighting.quad for sighting in observation.sightings if sighting.held and not sighting.faint]
        for track in unseen:
            if track.lifted:
                continue
            above = [other.quad for other in self._lying() if other.layer > track.layer]
            covers = [quad for quad in above + arriving + held if geometry.distance(quad, track.quad) < 1.3]
            track.presence = track.search(observation.surface, covers)

    def _admit(self, unseen: list[Track], observation: Observation, opening: Opening) -> Changes:
        surface = observation.surface
        changes: Changes = []
        for new in [new for new in self._newcomers if new.is_at_rest(surface, self._t, self._patience)]:
            sighting = new.sighting
            if any(track.is_echoed_by(sighting, surface) for track in self._lying() if track not in unseen):
                continue
            track = origin_of(sighting, unseen, surface, self._t, self._patience)
            if track:
                unseen.remove(track)
                happened = self._changes_to(track, sighting)
            elif self._t - new.resting_since < self._patience.doubt_s and any(
                copy.presence is Presence.HIDDEN for copy in copies_of(sighting, unseen)
            ):
                continue
            else:
                track = Track(next(self._instances), sighting.outline, sighting.quad, sighting.face_up)
                track.opening = opening.holds(new, observation)
                self._tracks.append(track)
                happened = [Change.PLACED, Change.NAMED] if sighting.identity else [Change.PLACED]
            changes += [(change, track) for change in happened]
            changes += self._settle(track, sighting, happened, unseen, surface)
            self._newcomers.remove(new)
        return changes

    def _changes_to(self, track: Track, sighting: Sighting) -> list[Change]:
        was, now, patience = track.identity, sighting.identity, self._patience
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

    def _settle(
        self, track: Track, sighting: Sighting, happened: list[Change], unseen: list[Track], surface: Surface
    ) -> Changes:
        """Lay the card where it is now seen. Returns what that reveals about the cards that lay there."""
        if sighting.identity or not sighting.face_up:
            track.identity, track.confidence = sighting.identity, sighting.reading.confidence if sighting.reading else 0
        if happened:
            track.quad = sighting.outline if sighting.identity else geometry.facing_like(sighting.quad, track.quad)
        track.anchor, track.face_up = sighting.quad, sighting.face_up
        track.presence, track.absent_s, track.lifted_at, track.failed_readings = Presence.SEEN, 0, None, 0
        track.seen_at, track.opening = self._t, track.opening and Change.MOVED not in happened
        track.remember(surface, self._t)

        touching = [
            other
            for other in self._lying()
            if other is not track and geometry.overlap(track.quad, other.quad) > self._patience.covering_share
        ]
        if {Change.PLACED, Change.MOVED, Change.TURNED, Change.ADJUSTED} & set(happened):
            layers = [other.layer for other in touching] or [0]
            track.layer = min(layers) - 1 if sighting.covered else max(layers) + 1
            return []
        # It has not moved and yet it shows, so whatever hid it has been taken off.
        taken_off = [
            other
            for other in touching
            if other in unseen and other.layer > track.layer and geometry.overlap(track.quad, other.quad) > 0.6
        ]
        return [] if sighting.covered else [self._lift(other) for other in taken_off]

    def _lift(self, track: Track) -> tuple[Change, Track]:
        track.presence, track.lifted_at, track.under = Presence.GONE, self._t, None
        return Change.LIFTED, track

    def _let_go(self, unseen: list[Track], surface: Surface, step: float) -> Changes:
        patience = self._patience
        busy = bool(self._arriving()) or surface.arms.any() or surface.motion.any()
        changes: Changes = []
        for track in unseen:
            if track.lifted_at is not None:
                if self._t - track.lifted_at >= (patience.carry_s if busy else patience.vanish_s) - patience.lift_s:
                    self._tracks.remove(track)
                    changes.append((Change.REMOVED, track))
            elif track.presence is Presence.GONE:
                track.absent_s += step / (patience.strange_cover_slowdown if track.has_strange_cover(surface) else 1)
                if track.absent_s >= patience.lift_s:
                    changes.append(self._lift(track))
            elif track.presence is Presence.SEEN:
                track.absent_s = 0
        return changes

    def _restack(self, reported: set[Track]) -> Changes:
        changes: Changes = []
        lying = self._lying()
        for track in lying:
            above = [
                other
                for other in lying
                if other.layer > track.layer
                and geometry.overlap(track.quad, other.quad) > self._patience.covering_share
            ]
            under = min(above, key=lambda other: other.layer).instance if above else None
            if under != track.under and track not in reported:
                changes.append((Change.ADJUSTED, track))
            track.under = under
        return changes

    def _guide(self, surface: Surface) -> Guidance:
        t, patience = self._t, self._patience
        new = [new for new in self._newcomers if new.wants_reading(t, patience)]
        waiting = [track for track in self._lying() if track.wants_reading(surface, t, patience)]
        due = sorted(waiting, key=lambda track: track.read_at)[:_REREADS_A_FRAME]
        # A thorough search costs as much as ten readings, so each frame gets one, and new cards come first.
        unnamed = [track.anchor for track in due if track.face_up and not track.identity]
        doubtful = sorted((one for one in new if one.wants_search(t, patience)), key=lambda one: one.readings)
        return Guidance(
            read=(*(one.sighting.quad for one in new), *(track.anchor for track in due)),
            read_thoroughly=(*(one.sighting.quad for one in doubtful), *unnamed)[:1],
            knows_cards=any(track.identity for track in self._lying()),
        )
