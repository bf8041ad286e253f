"""A hand-made table for the tracker: say what lies where, let time pass, and hear what it reports."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.tracking.events import Change, TableEvent
from overlay_service.tracking.tracker import Tracker
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.sighting import Identity, Reading, Sighting
from overlay_service.vision.surface import CELLS_A_CARD, Surface
from overlay_service.vision.watcher import Observation

STEP_S = 0.1
_CALIBRATION = Calibration(1000, 600, 100)
_SHAPE = (6 * CELLS_A_CARD, 10 * CELLS_A_CARD)


@dataclass(eq=False)
class Card:
    name: str
    x: float
    y: float
    turn: float = 0
    face_up: bool = True
    known: bool = True  # Whether the matcher can name it.
    detected: bool = True
    held: bool = False
    faint: bool = False
    misread_as: str | None = None
    passes_for_a_back: bool = False  # To the detector, until it is read.
    snug: bool = False
    resembles: str = ""  # While it is not known.

    @property
    def quad(self):
        return geometry.rectangle(self.x, self.y, 1, 0.72, self.turn)


def _paint(colours, card):
    seed = zlib.crc32((card.name if card.face_up else "back").encode())
    blocks = np.random.default_rng(seed).integers(90, 255, (3, 2, 3), np.uint8)
    art = cv2.resize(blocks, (12, 18), interpolation=cv2.INTER_NEAREST)
    outline = np.array([[0, 0], [12, 0], [12, 18], [0, 18]], np.float32) - 0.5
    warp = cv2.getPerspectiveTransform(outline, card.quad * CELLS_A_CARD - 0.5)
    cv2.warpPerspective(art, warp, _SHAPE[::-1], colours, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)


class Stage:
    def __init__(self):
        self.cards = []  # Lowest first.
        self.arm = None  # Its centre.
        self.t = 0
        self.table = {}
        self.events = []
        self._tracker = Tracker()
        self._noise = np.random.default_rng(0)
        self._previous = None

    def lay(self, *details, **options):
        self.cards.append(Card(*details, **options))
        return self.cards[-1]

    def wait(self, seconds=4):
        """What was reported meanwhile, as "placed 1"."""
        story = []
        for _ in range(round(seconds / STEP_S)):
            self.t += STEP_S
            for event in self._tracker.update(self._observe()):
                if isinstance(event, TableEvent):
                    self.events.append(event)
                    self.table[event.card.instance] = event.card
                    if event.change is Change.REMOVED:
                        del self.table[event.card.instance]
                    if event.change not in (Change.LIFTED, Change.ADJUSTED):
                        story.append(f"{event.change} {event.card.instance}")
        return story

    def names(self):
        return {instance: card.identity and card.identity.name for instance, card in self.table.items()}

    def _observe(self):
        colours, arms = np.full((*_SHAPE, 3), 40, np.uint8), np.zeros(_SHAPE, np.uint8)
        for card in self.cards:
            _paint(colours, card)
        if self.arm:
            cv2.circle(arms, [round(axis * CELLS_A_CARD) for axis in self.arm], CELLS_A_CARD, 255, -1)
            colours[arms > 0] = (120, 150, 210)
        motion = (colours != (colours if self._previous is None else self._previous)).any(axis=2)
        self._previous = colours
        surface = Surface(
            colours, arms, motion.astype(np.uint8) * 255, np.diag([CELLS_A_CARD, CELLS_A_CARD, 1.0]), motion
        )
        sightings = [self._sight(index, surface) for index in reversed(range(len(self.cards)))]
        return Observation(self.t, _CALIBRATION, tuple(filter(None, sightings)), surface)

    def _sight(self, index, surface):
        card = self.cards[index]
        covered = max((geometry.overlap(card.quad, above.quad) for above in self.cards[index + 1 :]), default=0)
        if not card.detected or covered > 0.7 or surface.arms_at(geometry.spots_on(card.quad, 4, 3)).mean() > 0.5:
            return None
        rough = card.quad + self._noise.normal(0, 0.005, 2).astype(np.float32)
        unread = Sighting(
            rough, card.face_up and not card.passes_for_a_back, card.held, covered > 0.12, faint=card.faint
        )
        if card.held or not card.face_up or not self._tracker.guidance.request_for(unread, is_fresh=True):
            return unread
        name = card.misread_as or card.name
        reading = (
            Reading(Identity(name, name, name), 0.9, frozenset({name}), is_snug=card.snug)
            if card.known
            else Reading(None, 0, frozenset({card.resembles}))
        )
        return Sighting(
            rough,
            True,
            False,
            covered > 0.12,
            reading,
            card.quad if card.known else None,
            card.faint and not card.known,
        )
