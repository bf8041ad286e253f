"""Frames in, events and state out. The same steps run live and over a file."""

import math
import uuid
from collections.abc import Mapping

from overlay_service import geometry
from overlay_service.capture.blank import SignalCheck
from overlay_service.capture.frame import Frame
from overlay_service.cards.printing import Printing
from overlay_service.decks.decklist import Decklist
from overlay_service.errors import NotNowError
from overlay_service.match.reducer import reduce
from overlay_service.match.state import MatchState
from overlay_service.match.view import View, public_view
from overlay_service.pictures import Picture
from overlay_service.table.library import Library
from overlay_service.tracking.events import Event
from overlay_service.tracking.tracker import Tracker
from overlay_service.vision.cutting import cut_out, snapped
from overlay_service.vision.detector import Detector
from overlay_service.vision.gallery import Gallery
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.priors import Prior, Priors
from overlay_service.vision.providers import Provider
from overlay_service.vision.setup import UNKNOWN, Setup
from overlay_service.vision.sighting import Identity
from overlay_service.vision.watcher import Observation, Watcher

LOOK_EVERY_S = 0.075  # Ten to thirteen looks a second: enough for a card's rest to be seen three times.


class Table:
    def __init__(
        self,
        detector: Detector,
        gallery: Gallery,
        state: MatchState,
        given: Setup = UNKNOWN,
        remembered: Setup = UNKNOWN,
    ) -> None:
        self.language = ""  # Of the names and text that viewers see.
        self._matcher = Matcher(gallery)
        self._seen: tuple[Picture, Observation] | None = None
        self._decks: dict[int, Decklist] = {}
        self.gallery, self._detector = gallery, detector
        self.state = state
        self.blank = False
        self._signal = SignalCheck()
        self._match_id = uuid.uuid4().hex
        self._watcher = Watcher(detector, self._matcher, given, remembered)
        self._tracker = Tracker()
        self._looked_at = -math.inf

    @property
    def provider(self) -> Provider:
        """Asked each time, because onnxruntime goes over to the CPU if a graphics card fails."""
        return self._detector.provider

    def step(self, frame: Frame) -> list[Event]:
        if frame.t - self._looked_at < LOOK_EVERY_S:
            return []
        self._looked_at, self.blank = frame.t, self._signal.is_blank(frame.picture)
        if self.blank:
            return []
        self._seen = frame.picture, self._watcher.observe(frame, self._tracker.guidance)
        return self._apply(self._tracker.update(self._seen[1]))

    @property
    def priors(self) -> Mapping[int, Prior]:
        return self._matcher.priors.by_player

    def use(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._matcher.use(gallery)
        for player, prior in self.priors.items():
            prior.names = self._decks[player].names_in(gallery.catalogue)
        self._apply(self._tracker.rename(gallery.successor))
        self._tracker.read_again()

    def set_deck(self, player: int, deck: Decklist | None) -> None:
        priors = {other: prior for other, prior in self.priors.items() if other != player}
        if deck:
            self._decks[player], priors[player] = deck, Prior(deck.names_in(self.gallery.catalogue))
        self._matcher.priors = Priors(tuple(seated.side for seated in self.state.players), priors)
        self._tracker.read_again()

    def teach(self, instance: int, card: Printing, library: Library, upside_down: bool, shows_face: bool) -> None:
        """Learns the card from the camera's picture of it, and names it at once."""
        if not self._seen or self.blank:
            raise NotNowError("The camera shows nothing. Check it, and try again.")
        picture, seen = self._seen
        track = self._tracker.in_full_view(instance, seen.surface)
        if not (track.face_up or shows_face):
            raise NotNowError("That card looks face down. If it does show its face, add `shows_face`: true.")
        # A card that lies sideways was most likely tapped clockwise.
        facing = self.state.players[self.state.cards[instance].player].side.facing_rad + math.pi * (0.25 + upside_down)
        rough = geometry.facing_like(track.anchor, geometry.rectangle(0, 0, 1, 1, facing))
        quad = seen.calibration.to_table(corners := snapped(picture, seen.calibration.to_pixels(rough))[0])
        cut = cut_out(picture, corners, aspect := geometry.width(quad) / geometry.length(quad))
        gallery, image = library.teach(
            self.gallery, card, cut, instance, track.identity.image if track.identity else None
        )
        self.use(gallery)
        self._apply(self._tracker.name(track, Identity(card.card, card.name, image, aspect), quad, seen.surface))

    def _apply(self, events: list[Event]) -> list[Event]:
        for event in events:
            self.state = reduce(self.state, event)
        return events

    def view(self) -> View:
        return public_view(self.state, self._match_id, self.gallery.printings, self.language)
