"""Where players put cards: rows, tight grids, piles, tucked fans and hands."""

from dataclasses import dataclass, replace

import numpy as np

from .paint import Floats, Rng, heading, pick


@dataclass(frozen=True)
class Placement:
    centre: Floats
    turn_rad: float
    length: float
    owner: int
    face_up: bool = True
    held: bool = False
    thickness: int = 0  # Pixels of deck edge showing below the top card.


def _beneath(rng: Rng, top: Placement) -> list[Placement]:
    """The cards under this one, lowest first."""
    across, down = heading(top.turn_rad), heading(top.turn_rad + np.pi / 2)
    kind, count = rng.random(), pick(rng, [1, 1, 2, 2, 3, 4])
    turn, spin = 0.0, 0.0
    if kind < 0.3:  # A discard pile.
        step, jitter, wobble = np.zeros(2), 0.045, pick(rng, [0.04, 0.12, 0.25])
    else:
        direction = pick(rng, [across, -across, -down, -down, down, heading(rng.uniform(0, 6.28))])
        step, jitter, wobble = direction * rng.uniform(0.1, 0.3 if count > 2 else 0.55), 0.02, 0.05
        turn, spin = pick(rng, [0, 0, 0, 0, np.pi / 2, rng.normal(0, 0.6)]), pick(rng, [0, 0, rng.normal(0, 0.12)])
    return [
        replace(
            top,
            centre=top.centre + (step * depth + rng.normal(0, jitter, 2)) * top.length,
            turn_rad=top.turn_rad + turn + spin * depth + rng.normal(0, wobble),
        )
        for depth in range(count, 0, -1)
    ]


def table_layout(rng: Rng, size: int, card_px: float, aspect: float, turn_rad: float) -> list[Placement]:
    across, down = heading(turn_rad), heading(turn_rad + np.pi / 2)
    spots: list[tuple[Floats, float]] = []
    stacked_share = pick(rng, [0.1, 0.45, 0.7])
    if rng.random() < 0.14:
        pitch, reach = np.array([aspect, 1]) * card_px * rng.uniform(1, 1.15, 2), int(size / card_px) + 1
        origin, filled, stacked_share = rng.uniform(0.3, 0.7, 2) * size, rng.uniform(0.7, 1.3), 0.02
        for row in range(-reach, reach + 1):
            for column in range(-reach, reach + 1):
                at = origin + across * column * pitch[0] + down * row * pitch[1] + rng.normal(0, card_px * 0.012, 2)
                if rng.random() < filled and np.abs(at - size / 2).max() < (size + card_px * 0.6) / 2:
                    spots.append((at, turn_rad + rng.normal(0, 0.02)))
    else:
        tidy = rng.random() < 0.6
        for _ in range(int(rng.uniform(0, 1) * (3 + 1.4 * min(size / card_px, 6) ** 2))):
            at, turn = rng.uniform(-5, size + 5, 2), rng.uniform(0, 2 * np.pi)
            if tidy:
                turn = turn_rad + pick(rng, [0, 0, 0, 1, 2, 2, 2, 3]) * np.pi / 2 + rng.normal(0, 0.07)
            room = 0.88
            if spots and rng.random() < 0.45:
                turn, room = spots[-1][1] + rng.normal(0, 0.05), aspect * 0.85
                at = spots[-1][0] + heading(turn) * card_px * aspect * rng.uniform(0.92, 1.3) + rng.normal(0, 2, 2)
            if all(np.hypot(*(at - other)) > card_px * room for other, _ in spots) or rng.random() < 0.08:
                spots.append((at, turn))
    placements = []
    for at, turn in spots:
        top = Placement(at, turn, card_px * rng.uniform(0.97, 1.03), int(rng.integers(2)), rng.random() > 0.16)
        if rng.random() < stacked_share:
            placements += _beneath(rng, top)
        elif not top.face_up and rng.random() < 0.6:
            top = replace(top, thickness=int(card_px * rng.uniform(0.03, 0.16)), length=top.length * 1.05)
        placements.append(top)
    return placements


def hand_of_cards(rng: Rng, grip: Floats, pointing_rad: float, card_px: float) -> list[Placement]:
    count, length, face_up = pick(rng, [1, 2, 3, 4, 6]), card_px * rng.uniform(1.05, 1.4), rng.random() < 0.65
    middle, spread = pointing_rad + rng.normal(0, 0.6), rng.uniform(0.04, 0.28) * pick(rng, [-1, 1])
    slide = heading(middle + np.pi / 2) * length * pick(rng, [0, 0, rng.uniform(0.05, 0.2)])
    placements = []
    for place in np.arange(count) - count / 2:
        turn = middle + place * spread * (0.3 if slide.any() else 1)
        centre = grip + heading(turn) * length * 0.33 + slide * place
        placements.append(Placement(centre, turn + np.pi / 2, length, 0, face_up, held=True))
    return placements
