"""Says which physical card a tracker means, and which events it should have reported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from overlay_service.simulate.optics import SHAKE_S, Aim, project
from overlay_service.simulate.script import Script, Spot
from overlay_service.simulate.stage import CARD_SIZE, on_stage, scale_of
from overlay_service.simulate.stays import Stay, stays_of

EARLY_S = 1  # A card is all but still before the hand has quite stopped.
LATE_S = 2
REMOVAL_LATE_S = 3.5  # It is reported only once the card can no longer come down elsewhere.
OPENING_LATE_S = 3.5  # A whole table is read at once.
AFTER_BUMP_S = 2

# In card lengths.
IN_PLACE = 0.12  # Cards tucked under a side lie 0.18 apart.
NEARBY = 0.5


@dataclass(frozen=True, slots=True)
class Seen:
    """A card as an event or a view gave it."""

    instance: int
    card: str | None
    corners: tuple[Spot, ...]  # Fractions of the picture.
    face_up: bool = True
    under: int | None = None

    @property
    def centre(self) -> Spot:
        return sum(x for x, _ in self.corners) / 4, sum(y for _, y in self.corners) / 4


@dataclass(frozen=True, slots=True)
class Due:
    """An event that may be reported between two times, and must be if it is required."""

    type: str
    t: float
    until_s: float
    stay: int
    required: bool = True


class Referee:
    def __init__(self, script: Script) -> None:
        self.stays = stays_of(script)
        self._aim = Aim(script)
        self._card_length = CARD_SIZE[1] * scale_of(script)
        self._spots = np.array([complex(stay.piece.x, stay.piece.y) for stay in self.stays])
        self._decks = [complex(*on_stage(deck.at)) for deck in script.decks]

    def due(self) -> Iterator[Due]:
        faces_shown = set()
        for index, stay in enumerate(self.stays):
            kind = stay.arrival.type if stay.arrival else "placed"
            until_s = stay.start_s + (LATE_S if stay.arrival else OPENING_LATE_S)
            yield Due(kind, stay.start_s, until_s, index)
            if stay.face_up and kind in ("placed", "flipped"):
                face = stay.piece.key, stay.piece.side
                required = not stay.tucked and face not in faces_shown
                yield Due("named", stay.start_s, stay.end_s if stay.tucked else until_s, index, required)
                faces_shown.add(face)
            if stay.departure == "removed":
                yield Due("removed", stay.end_s, stay.cleared_s + REMOVAL_LATE_S, index)

    def is_shaken(self, t: float) -> bool:
        return any(0 <= t - bump.t <= SHAKE_S + AFTER_BUMP_S for bump in self._aim.bumps)

    def place_of(self, stay: Stay, t: float) -> Spot:
        x, y = project(self._aim.stage_to_picture(t), np.array([stay.piece.x, stay.piece.y])).tolist()
        return x, y

    def distances(self, cards: Sequence[Seen], t: float, spots: Sequence[complex] = ()) -> NDArray[np.float64]:
        """Card lengths from each card to each spot, by default each stay's. Just after a bump, any aim does."""
        corners = np.array([card.corners for card in cards], float).reshape(-1, 4, 2)
        recent = [bump for bump in self._aim.bumps if 0 <= t - bump.t <= SHAKE_S + AFTER_BUMP_S]
        times = [t, *(bump.t + SHAKE_S * step / 30 for bump in recent for step in range(31))]
        centres = [project(np.linalg.inv(self._aim.stage_to_picture(when)), corners).mean(axis=1) for when in times]
        offsets = (np.array(centres) @ (1, 1j))[..., None] - (np.array(spots) if spots else self._spots)
        return np.asarray(np.abs(offsets).min(axis=0) / self._card_length)

    def without_decks(self, cards: Sequence[Seen], t: float) -> list[Seen]:
        """A deck that is taken for a face-up card stays in, as a mistake."""
        if not self._decks:
            return list(cards)
        nearest = self.distances(cards, t, self._decks).min(axis=1)
        return [card for card, away in zip(cards, nearest, strict=True) if card.face_up or away > NEARBY]

    def identify(self, cards: Sequence[Seen], t: float) -> dict[int, Seen]:
        """Pairs the cards of a view with the stays of that moment, by the stay's index."""
        distances, pairs = self.distances(cards, t), []
        for row, index in np.argwhere(distances < IN_PLACE).tolist():
            card, stay = cards[row], self.stays[index]
            # A card that has just left, or is about to land, explains an outline that would else go to its neighbour.
            if _is_current(stay, t) and card.face_up == stay.face_up and card.card in (None, stay.piece.card):
                pairs.append((card.card is None, not _lies(stay, t), distances[row, index], row, index))
        found: dict[int, int] = {}
        for *_, row, index in sorted(pairs):
            if index not in found and row not in found.values():
                found[index] = row
        return {index: cards[row] for index, row in found.items() if _lies(self.stays[index], t)}

    def is_rightly_named(self, card: Seen, t: float, was_right: bool) -> bool:
        """A name that lingers after its card has gone is late, not wrong, until it stands on another card."""
        near = [self.stays[index] for index in np.flatnonzero(self.distances([card], t)[0] < NEARBY)]
        if any(stay.face_up and stay.piece.card == card.card and _is_current(stay, t) for stay in near):
            return True
        for stay in self.stays:
            slide = stay.arrival
            if slide and slide.slides and stay.piece.card == card.card and abs(t - slide.touchdown_s) < LATE_S:
                beside = slide.path[-2][1]
                if self.distances([card], t, [complex(beside.x, beside.y)]).item() < NEARBY:
                    return True
        return was_right and (card.under is not None or not any(_lies(stay, t) for stay in near))


def _lies(stay: Stay, t: float) -> bool:
    return stay.start_s <= t < stay.end_s


def _is_current(stay: Stay, t: float) -> bool:
    return stay.start_s - EARLY_S <= t <= stay.cleared_s + REMOVAL_LATE_S
