"""Naming a card, or declining to."""

import math
from dataclasses import dataclass

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.comparison import Comparison, Match
from overlay_service.vision.gallery import Gallery
from overlay_service.vision.sighting import Identity, Reading


@dataclass(frozen=True, slots=True)
class Caution:
    """How much it takes to name a card. Raising any of the first four trades names for safety."""

    score_and_lead: float = 0.73  # A foil scores low, and is still named if nothing else comes near.
    lead: float = 0.06  # Over the best card of another name.
    # The least that a rival is taken to score. A small folder holds no close ones, which is no evidence for the card.
    rival_among_few: float = 0.5
    rival_among_many: float = 0.46
    many: int = 200
    resemblance: float = 0.45
    face: float = 0.5
    alignments: int = 5


class Matcher:
    def __init__(self, gallery: Gallery, caution: Caution | None = None) -> None:
        self._gallery = gallery
        self._caution = caution = caution or Caution()
        rivals = (caution.rival_among_few, caution.rival_among_many)
        self._least_rival = float(np.interp(len(gallery.vectors), (0, caution.many), rivals))

    def glance(self, picture: Picture, quad: Quad) -> tuple[float, float]:
        """A quick guess: the best likeness to a known card, and how likely any card's face lies here."""
        comparison = Comparison(picture, self._gallery, quad)
        comparison.look_at([quad])
        return float(comparison.likeness.max()), comparison.face

    def read(self, picture: Picture, quad: Quad, thorough: bool = False) -> tuple[Reading, Quad | None]:
        """The reading, and a named card's own corners. `thorough` searches round a doubtful outline."""
        caution, comparison = self._caution, Comparison(picture, self._gallery, quad)
        matches: list[Match] = []
        for searching in (False, True) if thorough else (False,):
            comparison.look_at(_nearby(quad) if searching else [quad])
            if comparison.face < caution.face and comparison.likeness.max() < caution.resemblance:
                break
            comparison.align(caution.alignments)
            matches = comparison.matches()
            if matches and (surplus := self._surplus(matches[0], comparison)) >= 0:
                best = matches[0].reference
                identity = Identity(best.printing.card, best.printing.name, best.image, best.aspect, best.symmetrical)
                confidence = round(1 / (1 + math.exp(-25 * surplus)), 3)
                return Reading(identity, confidence, self._resembled(matches)), matches[0].quad
        resembled = self._resembled(matches)
        return Reading(None, 0, resembled, comparison.face >= caution.face or bool(resembled)), None

    def _resembled(self, matches: list[Match]) -> frozenset[str]:
        return frozenset(m.reference.printing.name for m in matches if m.score > self._caution.resemblance)

    def _surplus(self, best: Match, comparison: Comparison) -> float:
        """How much better a rival could score before the name would be in doubt."""
        harmless = min(2 * best.score - self._caution.score_and_lead, best.score - self._caution.lead)
        if harmless < self._least_rival:
            return harmless - self._least_rival
        return harmless - max(self._least_rival, comparison.rival_score(best.reference.printing.name, harmless))


def _nearby(quad: Quad) -> list[Quad]:
    """On a stack, the detector's outline is often a blend of several cards."""
    (x, y), length, width = geometry.centre(quad), geometry.length(quad), geometry.width(quad)
    across, down = (quad[1] - quad[0]) * 0.2, (quad[3] - quad[0]) * 0.15
    turns = (-0.6, -0.3, 0.3, 0.6, math.pi / 2)
    turned = [geometry.rectangle(x, y, length, width, geometry.angle(quad) + turn) for turn in turns]
    return [quad + across, quad - across, quad + down, quad - down, *turned]
