"""Finding how long a card is in a picture, so that nobody has to type it in."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.detector import NOMINAL_LENGTH_PX, Detection, Detector, cluster, nominal_size

SMALLEST_CARD_PX = 40
MOST_CARDS_ACROSS = 32  # Along the picture's long side. It bounds the detector's work.
_STEP = 1.9  # The detector measures cards well within this factor round its nominal size.
_CLOSE_ENOUGH = 0.1  # To the nominal size, for the detector to do its best.
_CONVINCING = 1.2
_KNOWN_CARD = 0.3  # One card that resembles the folder's more than strangers do.
_PLAINLY_A_FACE = 0.12

# For each outline: the best likeness to a known card, and how likely any card's face lies there.
Glance = Callable[[Picture, Sequence[Quad]], list[tuple[float, float]]]


@dataclass(frozen=True, slots=True)
class CardSize:
    length_px: float
    shows_known_cards: bool
    detections: list[Detection] | None  # Of the whole picture, if the search happened to detect at that size.


def smallest_card_px(picture: Picture) -> float:
    return float(max(SMALLEST_CARD_PX, max(picture.shape[:2]) / MOST_CARDS_ACROSS))


@dataclass(frozen=True, slots=True)
class _Clue:
    quad: Quad
    as_any_card: float
    as_known_card: float

    @property
    def weight(self) -> float:
        return self.as_any_card + self.as_known_card


def _clues(picture: Picture, found: list[Detection], glance: Glance, larger: list[_Clue]) -> list[_Clue]:
    """An art window or a pip can pass for a card, but it lies inside one, and resembles none from the folder."""
    clues = []
    for card, (likeness, face) in zip(found, glance(picture, [card.quad for card in found]), strict=True):
        inside = any(geometry.overlap(card.quad, clue.quad) > 0.7 for clue in larger)
        as_any_card = 0 if inside else card.quality**2 * (0.08 + 0.17 * face)
        clues.append(_Clue(card.quad, as_any_card, card.quality * min(1, 5 * max(0, likeness - 0.5))))
    return clues


def _apart(first_px: float, second_px: float) -> float:
    return abs(math.log(first_px / second_px))


class _Search:
    def __init__(self, picture: Picture, detector: Detector, glance: Glance) -> None:
        self._picture, self._detector, self._glance = picture, detector, glance
        self._halvings = [picture]
        self.larger: list[_Clue] = []
        self.best: CardSize | None = None
        self.weight = 0.04

    def _nominal(self, card_px: float) -> Picture:
        """The halvings are shared between the sizes that are tried."""
        while card_px / 2 ** len(self._halvings) >= NOMINAL_LENGTH_PX and min(self._halvings[-1].shape[:2]) > 1:
            self._halvings.append(scaled(self._halvings[-1], *(side // 2 for side in self._halvings[-1].shape[1::-1])))
        level = min(len(self._halvings) - 1, max(0, int(math.log2(card_px / NOMINAL_LENGTH_PX))))
        return scaled(self._halvings[level], *nominal_size(self._picture, card_px))

    def attempt(self, guess: float, most_clues: int) -> list[_Clue]:
        detections = cluster(self._detector.votes(self._nominal(guess)), guess)
        found = [
            card
            for card in detections
            if _apart(geometry.length(card.quad), guess) < 0.6 and card.quality > 0.3 and card.held < 0.5
        ]
        found = sorted(found, key=lambda card: card.face_down - card.quality)[:most_clues]
        clues = _clues(self._picture, found[:2], self._glance, self.larger)
        if sum(clue.weight for clue in clues) < _CONVINCING:
            clues += _clues(self._picture, found[2:], self._glance, self.larger)
        if (weight := sum(clue.weight for clue in clues)) > self.weight:
            telling = [clue for clue in clues if clue.weight >= max(clue.weight for clue in clues) / 2]
            length_px = max(median(geometry.length(clue.quad) for clue in telling), smallest_card_px(self._picture))
            known = any(clue.as_known_card > _KNOWN_CARD for clue in clues)
            usable = detections if _apart(length_px, guess) < _CLOSE_ENOUGH else None
            self.weight, self.best = weight, CardSize(length_px, known, usable)
        return clues


def find_card_size(picture: Picture, detector: Detector, glance: Glance) -> CardSize | None:
    """Tries large cards first, because that is cheap, and stops once convinced."""
    search, smallest = _Search(picture, detector, glance), smallest_card_px(picture)
    guess = max(min(picture.shape[:2]) * 0.75, smallest)
    while True:
        before = search.best
        clues = search.attempt(guess, 4)
        if search.best and search.best is not before and search.weight < _CONVINCING and not search.best.detections:
            # A hint is followed up at its own size, which is the detection that is wanted next if it holds.
            guess = min(guess, search.best.length_px)
            clues = search.attempt(search.best.length_px, 6)
        if search.weight >= _CONVINCING or guess <= smallest * 1.35:
            return search.best
        search.larger += [clue for clue in clues if clue.as_any_card > _PLAINLY_A_FACE]
        guess = max(guess / _STEP, smallest * 1.3)
