"""Fitting a grid to cards that were laid by hand. Places are in card lengths, as x + yj."""

import cmath
import math
import statistics
from collections.abc import Sequence
from typing import TypeAlias

Cell: TypeAlias = tuple[int, int]  # Column and row.

_CARD_WIDTH = 0.72
_USUAL_GAP = 0.14
_IN_LINE = 0.4
_NEIGHBOURHOOD = 2.3  # In cells. Rows drift, so a card's cell is judged by the cards near it alone.


def _pitch(places: Sequence[complex], size: float) -> float:
    """Along x."""
    steps = [
        min(
            (step.real for other in places if (step := other - one).real > 0.6 * size and abs(step.imag) < _IN_LINE),
            default=math.inf,
        )
        for one in places
    ]
    adjacent = [step for step in steps if step < 2 * size - 0.02]  # No card would fit between.
    return statistics.median(adjacent) if adjacent else size + _USUAL_GAP


def fit_grid(places: Sequence[complex], angles_deg: Sequence[float]) -> list[tuple[Cell, int]]:
    """Each card's cell, and the number of the cluster that it lies in. The first card is at (0, 0)."""
    if not places:
        return []
    turn = cmath.phase(sum(cmath.rect(1, 4 * math.radians(angle)) for angle in angles_deg)) / 4
    upright = sum(math.cos(2 * (math.radians(angle) - turn)) for angle in angles_deg) >= 0
    width, height = (_CARD_WIDTH, 1) if upright else (1, _CARD_WIDTH)
    level = [place * cmath.rect(1, -turn) for place in places]
    across, down = _pitch(level, width), _pitch([place * -1j for place in level], height)
    spots = [complex(place.real / across, place.imag / down) for place in level]

    cells, clusters = {0: 0j}, {0: 0}
    nearest = {index: (abs(spot - spots[0]), 0) for index, spot in enumerate(spots) if index}
    while nearest:
        new = min(nearest, key=nearest.__getitem__)
        distance, neighbour = nearest.pop(new)
        near = [old for old in cells if abs(spots[old] - spots[new]) < _NEIGHBOURHOOD] or [neighbour]
        guess = sum(cells[old] + spots[new] - spots[old] for old in near) / len(near)
        cells[new] = complex(round(guess.real), round(guess.imag))
        clusters[new] = clusters[neighbour] if distance < 1.5 else new
        nearest = {index: min(best, (abs(spots[index] - spots[new]), new)) for index, best in nearest.items()}
    return [((int(cells[index].real), int(cells[index].imag)), clusters[index]) for index in range(len(places))]
