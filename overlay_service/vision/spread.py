"""Cards that were laid out to be taught: finding each, without knowing any."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.crops import Patch
from overlay_service.vision.cutting import snapped, upright
from overlay_service.vision.detector import Detection, Detector
from overlay_service.vision.networks import Embedders
from overlay_service.vision.sizing import find_card_size

_WHOLE_CARD = 0.6  # Quality.
_PLAINLY_A_BACK = 0.9
_OTHER_SIZE = 0.25
_BEYOND_THE_PICTURE = 0.03  # Card lengths.
_COVERED = 0.08
_SAME_ROW = 0.45


@dataclass(frozen=True, slots=True)
class Spread:
    cards: list[Quad]  # In reading order, each from its top left as it lies.
    passed_over: list[Quad]  # Covered, cut off or face down.


def _in_reading_order(cards: list[Quad]) -> list[Quad]:
    """Each card joins the row that ends level with it, so rows may slope or sag."""
    rows: list[list[Quad]] = []
    for card in sorted(cards, key=lambda card: geometry.place(card).real):
        apart = [abs(geometry.place(row[-1]).imag - geometry.place(card).imag) for row in rows]
        if apart and min(apart) < _SAME_ROW * geometry.length(card):
            rows[apart.index(min(apart))].append(card)
        else:
            rows.append([card])
    rows.sort(key=lambda row: median(geometry.place(card).imag for card in row))
    return [card for row in rows for card in row]


def find_spread(picture: Picture, detector: Detector, embedders: Embedders) -> Spread:
    def glance(picture: Picture, quads: Sequence[Quad]) -> list[tuple[float, float]]:
        crops = [Patch(picture, quad).cut(quad) for quad in quads]
        return [(0, seen.face) for seen in embedders.coarse.embed(crops)] if crops else []

    if not (size := find_card_size(picture, detector, glance)):
        return Spread([], [])
    found = [one for one in detector.detect(picture, size.length_px) if one.quality > _WHOLE_CARD / 2]

    def is_whole(one: Detection, face: float) -> bool:
        outside = max(-one.quad.min(), (one.quad - picture.shape[1::-1]).max()) / size.length_px
        is_usual = abs(geometry.length(one.quad) / size.length_px - 1) < _OTHER_SIZE
        is_clear = not any(geometry.overlap(one.quad, other.quad) > _COVERED and other.lies_on(one) for other in found)
        shows_face = one.face_down < _PLAINLY_A_BACK and (face > 0.5 or one.face_down < 0.5)
        return (
            one.quality > _WHOLE_CARD
            and one.covered < 0.5
            and is_clear
            and outside < _BEYOND_THE_PICTURE
            and is_usual
            and shows_face
        )

    faces = glance(picture, [one.quad for one in found])
    whole = [one for one, (_, face) in zip(found, faces, strict=True) if is_whole(one, face)]
    cards = [upright(snapped(picture, one.quad, is_alone=len(found) == 1)[0]) for one in whole]
    return Spread(_in_reading_order(cards), [one.quad for one in found if one not in whole])
