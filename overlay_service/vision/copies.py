"""Whether two cut-out cards are copies of one."""

from collections.abc import Iterator

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid
from overlay_service.pictures import Picture, portrait, scaled
from overlay_service.vision.alignment import THUMBNAIL_SIZE, Surroundings, Template
from overlay_service.vision.crops import Patch
from overlay_service.vision.networks import CROP_HEIGHT, CROP_WIDTH, Embedders

_WORTH_COMPARING, _MOST_COMPARED = 0.7, 4
_SAME_LOOK = 0.85
_SAME_PART = 1.0  # In units of the card's own contrast. Copies stay under 0.7, and one pip makes over 1.2.
_WHOLE = geometry.rectangle(CROP_WIDTH, CROP_HEIGHT, 2 * CROP_HEIGHT, 2 * CROP_WIDTH)


def _portrait(card: Picture) -> Picture:
    return scaled(portrait(card), 2 * CROP_WIDTH, 2 * CROP_HEIGHT)


def _crop(card: Picture) -> Picture:
    return scaled(_portrait(card), CROP_WIDTH, CROP_HEIGHT)


def _pattern(crop: Picture) -> Grid:
    inside = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 1)[5:-5, 5:-5]
    unlit = inside - cv2.GaussianBlur(inside, (0, 0), 6)
    return np.asarray(unlit / (unlit.std() + 1))


class Copies:
    """Cards are known by the order in which they were remembered."""

    def __init__(self, embedders: Embedders) -> None:
        self._embedders = embedders
        self._ways: list[Picture] = []  # Each card upright, and then turned round.
        self._vectors: list[Grid] = []

    def remember(self, card: Picture) -> None:
        self._ways += (ways := [crop := _crop(card), cv2.flip(crop, -1)])
        self._vectors += [seen.grid.ravel() for seen in self._embedders.coarse.embed(ways)]

    def originals_of(self, card: Picture) -> Iterator[int]:
        if self._ways:
            likeness = np.array(self._vectors) @ self._embedders.coarse.embed([_crop(card)])[0].grid.ravel()
            near = [way for way in np.argsort(-likeness)[:_MOST_COMPARED].tolist() if likeness[way] > _WORTH_COMPARING]
            yield from (way // 2 for way in near if self._is_same(_portrait(card), self._ways[way]))

    def _is_same(self, card: Picture, known: Picture) -> bool:
        """Every part must agree: a seven and an eight differ in one pip."""
        patch = Patch(card, _WHOLE)
        aligned = patch.cut(Surroundings(patch, _WHOLE).fit(Template(scaled(known, *THUMBNAIL_SIZE)))[0])
        first, second = self._embedders.fine.embed([aligned, known])
        difference = cv2.blur(np.abs(_pattern(aligned) - _pattern(known)).mean(axis=2), (6, 6))
        return bool((first.grid * second.grid).sum() > _SAME_LOOK and difference.max() < _SAME_PART)
