"""Finding how long a card is in a picture, so that nobody has to type it in."""

import math
from dataclasses import dataclass
from statistics import median

from overlay_service import geometry
from overlay_service.pictures import Picture
from overlay_service.vision.detector import Detection, Detector
from overlay_service.vision.matcher import Matcher

SMALLEST_CARD_PX = 40
MOST_CARDS_ACROSS = 32  # Along the picture's long side. It bounds the detector's work.
_STEP = 1.9  # The detector measures cards well within this factor round its nominal size.
_CONVINCING = 1.2
_KNOWN_CARD = 0.5  # The evidence of one card that resembles the folder's more than strangers do.


@dataclass(frozen=True, slots=True)
class CardSize:
    length_px: float
    shows_known_cards: bool


def smallest_card_px(picture: Picture) -> float:
    return float(max(SMALLEST_CARD_PX, max(picture.shape[:2]) / MOST_CARDS_ACROSS))


def _evidence(picture: Picture, card: Detection, matcher: Matcher) -> float:
    """An art window or a playmat can pass for a card, but it does not resemble one from the folder."""
    likeness, face = matcher.glance(picture, card.quad)
    return card.quality * (0.06 + 0.14 * face + min(1, 4 * max(0, likeness - 0.45)))


def find_card_size(picture: Picture, detector: Detector, matcher: Matcher) -> CardSize | None:
    """Tries large cards first, because that is cheap, and stops once convinced."""
    smallest = smallest_card_px(picture)
    best_total, best = 0.04, None
    guess = max(min(picture.shape[:2]) * 0.75, smallest)
    while True:
        found = [
            card
            for card in detector.detect(picture, guess)
            if abs(math.log(geometry.length(card.quad) / guess)) < 0.5 and card.quality > 0.35 and card.held < 0.5
        ]
        found = sorted(found, key=lambda card: card.face_down - card.quality)[:4]
        evidence = [_evidence(picture, card, matcher) for card in found]
        if sum(evidence) > best_total:
            telling = [card for card, weight in zip(found, evidence, strict=True) if weight >= max(evidence) / 2]
            length_px = max(median(geometry.length(card.quad) for card in telling), smallest)
            best_total, best = sum(evidence), CardSize(length_px, max(evidence) > _KNOWN_CARD)
        if best_total > _CONVINCING or guess <= smallest * 1.35:
            return best
        guess = max(guess / _STEP, smallest * 1.3)
