"""Finding how long a card is in a picture, so that nobody has to type it in."""

import math
from dataclasses import dataclass
from statistics import median

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.detector import Detection, Detector
from overlay_service.vision.matcher import Matcher

SMALLEST_CARD_PX = 40
MOST_CARDS_ACROSS = 32  # Along the picture's long side. It bounds the detector's work.
_STEP = 1.9  # The detector measures cards well within this factor round its nominal size.
_CONVINCING = 1.2
_KNOWN_CARD = 0.3  # One card that resembles the folder's more than strangers do.
_PLAINLY_A_FACE = 0.12


@dataclass(frozen=True, slots=True)
class CardSize:
    length_px: float
    shows_known_cards: bool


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


def _clue(picture: Picture, card: Detection, matcher: Matcher, larger: list[_Clue]) -> _Clue:
    """An art window or a pip can pass for a card, but it lies inside one, and resembles none from the folder."""
    likeness, face = matcher.glance(picture, card.quad)
    inside = any(geometry.overlap(card.quad, clue.quad) > 0.7 for clue in larger)
    as_any_card = 0 if inside else card.quality**2 * (0.08 + 0.17 * face)
    return _Clue(card.quad, as_any_card, card.quality * min(1, 5 * max(0, likeness - 0.5)))


def find_card_size(picture: Picture, detector: Detector, matcher: Matcher) -> CardSize | None:
    """Tries large cards first, because that is cheap, and stops once convinced."""
    smallest = smallest_card_px(picture)
    best_total, best = 0.04, None
    larger: list[_Clue] = []
    guess = max(min(picture.shape[:2]) * 0.75, smallest)
    while True:
        found = [
            card
            for card in detector.detect(picture, guess)
            if abs(math.log(geometry.length(card.quad) / guess)) < 0.5 and card.quality > 0.3 and card.held < 0.5
        ]
        found = sorted(found, key=lambda card: card.face_down - card.quality)[:4]
        clues = [_clue(picture, card, matcher, larger) for card in found]
        if (total := sum(clue.weight for clue in clues)) > best_total:
            telling = [clue for clue in clues if clue.weight >= max(clue.weight for clue in clues) / 2]
            length_px = max(median(geometry.length(clue.quad) for clue in telling), smallest)
            best_total, best = total, CardSize(length_px, any(clue.as_known_card > _KNOWN_CARD for clue in clues))
        if best_total > _CONVINCING or guess <= smallest * 1.35:
            return best
        larger += [clue for clue in clues if clue.as_any_card > _PLAINLY_A_FACE]
        guess = max(guess / _STEP, smallest * 1.3)
