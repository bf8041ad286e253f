"""Naming a card: shortlist by the coarse embedding, then align each candidate and compare closely."""

import math
from dataclasses import dataclass

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.crops import Surroundings, cell_correlation, cut, detail
from overlay_service.vision.gallery import Gallery, Reference
from overlay_service.vision.sighting import Identity, Reading


@dataclass(frozen=True, slots=True)
class Caution:
    """How much it takes to name a card. Raising `score` or `lead` trades names for safety."""

    score: float = 0.55  # Right cards mostly score above this, and other cards in the same frame below it.
    lead: float = 0.05  # Over the best card of another name.
    shortlist: int = 5
    shortlist_reach: float = 0.2  # A candidate this far behind the first does not catch up once aligned.
    resemblance: float = 0.35


@dataclass(frozen=True, slots=True)
class Match:
    reference: Reference
    quad: Quad
    embedding: float
    pixels: float

    @property
    def score(self) -> float:
        return (self.embedding + self.pixels) / 2


class Matcher:
    def __init__(self, gallery: Gallery, caution: Caution | None = None) -> None:
        self._gallery = gallery
        self._caution = caution or Caution()

    def likeness(self, picture: Picture, quad: Quad) -> float:
        """A quick guess at whether any known card lies here."""
        crop = cut(picture, quad)
        return float((self._gallery.embedder.coarse([crop, crop[::-1, ::-1]]) @ self._gallery.vectors.T).max())

    def read(self, picture: Picture, quad: Quad, thorough: bool = False) -> tuple[Reading, Quad | None]:
        """The reading, and a named card's own corners. `thorough` searches round a doubtful outline."""
        matches = self.compare(picture, [quad])
        if thorough and not self._is_sure(matches):
            matches = sorted(matches + self.compare(picture, _nearby(quad)), key=lambda match: -match.score)
        if not matches:
            return Reading(None, 0), None
        resembles = frozenset(m.reference.printing.name for m in matches if m.score > self._caution.resemblance)
        surplus = self._surplus(matches)
        confidence = round(1 / (1 + math.exp(-25 * surplus)), 3)
        if surplus < 0:
            return Reading(None, confidence, resembles), None
        best = matches[0].reference
        identity = Identity(best.printing.card, best.printing.name, best.image, best.landscape)
        return Reading(identity, confidence, resembles), matches[0].quad

    def compare(self, picture: Picture, outlines: list[Quad]) -> list[Match]:
        """The likeliest printings within any of these outlines, best first."""
        gallery, caution = self._gallery, self._caution
        crops = [cut(picture, quad) for quad in outlines]
        quads = [*outlines, *map(geometry.half_turned, outlines)]
        likeness = gallery.embedder.coarse([*crops, *(crop[::-1, ::-1] for crop in crops)]) @ gallery.vectors.T
        best = likeness.max(axis=0)
        surroundings: dict[int, Surroundings] = {}
        matches = []
        for index in np.argsort(-best)[: caution.shortlist].tolist():
            if best[index] < best.max() - caution.shortlist_reach:
                break
            if reference := gallery.reference(index):
                way = int(likeness[:, index].argmax())
                if way not in surroundings:
                    surroundings[way] = Surroundings(picture, quads[way])
                matches.append(self._verify(picture, surroundings[way].fit(reference.detail), reference))
        return sorted(matches, key=lambda match: -match.score)

    def _verify(self, picture: Picture, quad: Quad, reference: Reference) -> Match:
        crop = cut(picture, quad)
        cells = np.sort(cell_correlation(detail(crop), reference.detail), axis=None)
        unspoilt = cells[len(cells) // 4 :]  # Dice, glare and fingers spoil the worst quarter.
        embedding = float((self._gallery.embedder.fine([crop])[0] * reference.fine).sum())
        return Match(reference, quad, embedding, float(unspoilt.mean()))

    def _is_sure(self, matches: list[Match]) -> bool:
        return bool(matches) and self._surplus(matches) >= 0

    def _surplus(self, matches: list[Match]) -> float:
        """How far the best match clears the harder of its two bars."""
        best, name = matches[0], matches[0].reference.printing.name
        # Reprints look alike and share a name, so only another name is a rival.
        rival = max((match.score for match in matches if match.reference.printing.name != name), default=0)
        return min(best.score - self._caution.score, best.score - rival - self._caution.lead)


def _nearby(quad: Quad) -> list[Quad]:
    """On a stack, the detector's outline is often a blend of several cards."""
    (x, y), length, width, angle = (
        geometry.centre(quad),
        geometry.length(quad),
        geometry.width(quad),
        geometry.angle(quad),
    )
    across, down = (quad[1] - quad[0]) * 0.18, (quad[3] - quad[0]) * 0.14
    turned = [geometry.rectangle(x, y, length, width, angle + turn) for turn in (-0.3, 0.3, math.pi / 2)]
    return [quad + across, quad - across, quad + down, quad - down, *turned]
