"""One spot in a picture against the gallery: shortlist by the coarse embedding, align, and look again."""

from dataclasses import dataclass

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture
from overlay_service.vision.crops import Surroundings, cut
from overlay_service.vision.gallery import Gallery, Reference
from overlay_service.vision.networks import Embedding

_REACH = 0.15  # A candidate this far behind the leader does not catch up once aligned.
_RIVALS = 6
_SYMMETRICAL = 0.65
_UNRELATED = 0.42


@dataclass(frozen=True, slots=True)
class Match:
    reference: Reference
    quad: Quad
    score: float


@dataclass(frozen=True, slots=True)
class _Look:
    quad: Quad
    likeness: Grid  # To each printing, by the coarse embedding.
    embedding: Embedding


class Comparison:
    """Aligning one candidate also sharpens the view of the others, so a card missed at first can still win."""

    def __init__(self, picture: Picture, gallery: Gallery, spot: Quad) -> None:
        self._picture, self._gallery, self._spot = picture, gallery, spot
        self._looks: list[_Look] = []
        self._surroundings: dict[int, Surroundings] = {}
        self._tried: dict[int, int] = {}  # For each printing, the look from which it was last aligned.
        self.likeness: Grid = np.full(len(gallery.vectors), -1, np.float32)  # The best of any look.

    @property
    def face(self) -> float:
        """How likely some card's face lies in the first outline, whichever way up."""
        upright, turned = (look.embedding for look in self._looks[:2])
        # An ornate back is as busy as a face, but it reads the same both ways up and is like no card of the game.
        if upright.fine @ turned.fine > _SYMMETRICAL and self.likeness.max() < _UNRELATED:
            return 0
        return max(upright.face, turned.face)

    def look_at(self, outlines: list[Quad]) -> None:
        """Rough outlines, each taken both ways up."""
        self._look([*outlines, *map(geometry.half_turned, outlines)])

    def align(self, candidates: int) -> None:
        """Fits the likeliest printings to the picture, one after another."""
        for _ in range(candidates):
            for index in self._shortlist():
                start = max(range(len(self._looks)), key=lambda look: self._looks[look].likeness[index])
                if self._is_worth_aligning(index, start) and (reference := self._gallery.reference(index)):
                    self._tried[index] = start
                    if start not in self._surroundings:
                        self._surroundings[start] = Surroundings(self._picture, self._looks[start].quad)
                    fitted = self._surroundings[start].fit(reference.detail)
                    if self._is_near(fitted):
                        self._look([fitted])
                    break
            else:
                return

    def matches(self) -> list[Match]:
        """The printings that were aligned, best first."""
        return sorted(filter(None, map(self._match, self._tried)), key=lambda match: -match.score)

    def rival_score(self, name: str, harmless: float) -> float:
        """The best score of any other name. Reprints look alike and share a name, so they are no rivals."""
        [others] = np.nonzero(self._gallery.not_named(name))
        nearest = others[np.argsort(-self.likeness[others])[:_RIVALS]].tolist()
        scores = [0.0]
        for index in {*nearest, *(index for index in self._tried if index in others)}:
            # The coarse embedding flatters a wrong card, so below `harmless` there is no need to look closer.
            match = self._match(index) if index in self._tried or self.likeness[index] > harmless else None
            scores.append(match.score if match else float(self.likeness[index]))
        return max(scores)

    def _match(self, index: int) -> Match | None:
        """At the look that suits it best. A stranger with the same layout fools the fine embedding least."""
        reference = self._gallery.reference(index)
        if reference is None:
            return None
        scores = [(look.likeness[index] + 2 * look.embedding.fine @ reference.fine) / 3 for look in self._looks]
        return Match(reference, self._looks[int(np.argmax(scores))].quad, float(max(scores)))

    def _shortlist(self) -> list[int]:
        [near] = np.nonzero(self.likeness > self.likeness.max() - _REACH)
        return [int(index) for index in near[np.argsort(-self.likeness[near])[:30]]]

    def _is_near(self, quad: Quad) -> bool:
        """Fit after fit could otherwise wander off to any small patch that happens to look like a card."""
        length = geometry.length(self._spot)
        return 0.72 < geometry.length(quad) / length < 1.25 and geometry.distance(quad, self._spot) < 0.45 * length

    def _is_worth_aligning(self, index: int, start: int) -> bool:
        """Again only if it now shows best somewhere else: the first fit began too far off."""
        if index not in self._tried:
            return True
        before, now = self._looks[self._tried[index]].quad, self._looks[start].quad
        return bool(np.abs(before - now).max() > 0.12 * geometry.length(now))

    def _look(self, quads: list[Quad]) -> None:
        embeddings = self._gallery.embedder.embed([cut(self._picture, quad) for quad in quads])
        likeness = np.stack([embedding.coarse for embedding in embeddings]) @ self._gallery.vectors.T
        self.likeness = np.maximum(self.likeness, likeness.max(axis=0))
        self._looks += [_Look(*parts) for parts in zip(quads, likeness, embeddings, strict=True)]
