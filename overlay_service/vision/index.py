"""Finding the gallery's nearest coarse vectors, in a time that stops growing with the gallery."""

import copy
import math

import numpy as np

from overlay_service.geometry import Grid
from overlay_service.vision.description import unit_rows

SHORTLIST = 64
_MOST_VALUES = 26_000_000  # Read for every search. A gallery with more is first searched in fewer dimensions.
_LEAST_DIMENSIONS = 64
_ROUGH_SHORTLIST = 384
_SAMPLE_ROWS = 6000
_BLOCK_ROWS = 256  # BLAS multiplies a small block where it lies, but first copies a large one.
_GROUPS = 2048


def _main_directions(packed: Grid, count: int) -> Grid:
    sample = unit_rows(packed[np.random.default_rng(0).integers(len(packed), size=_SAMPLE_ROWS)])
    return np.ascontiguousarray(np.linalg.eigh(sample.T @ sample)[1][:, -count:])


def _best(scores: Grid, count: int) -> Grid:
    """The places of the highest scores, in any order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    if len(scores) < 4 * _GROUPS:
        return np.argpartition(scores, -count)[-count:]
    # At least `count` scores reach the bar, and a pass for maxima is many times faster than partitioning them all.
    leaders = scores[: len(scores) // _GROUPS * _GROUPS].reshape(-1, _GROUPS).max(axis=0)
    [places] = np.nonzero(scores >= np.partition(leaders, -count)[-count])
    return places[np.argpartition(scores[places], -count)[-count:]]


class Index:
    def __init__(self, packed: Grid, most_values: int = _MOST_VALUES) -> None:
        self._packed = packed
        dimensions = min(packed.shape[1], max(_LEAST_DIMENSIONS, most_values // len(packed)))
        self._directions = _main_directions(packed, dimensions) if dimensions < packed.shape[1] else None
        self._blocks = np.zeros((math.ceil(len(packed) / _BLOCK_ROWS), dimensions, _BLOCK_ROWS), np.float32)
        for block, start in zip(self._blocks, range(0, len(packed), _BLOCK_ROWS), strict=True):
            rows = self._reduced(unit_rows(packed[start : start + _BLOCK_ROWS]))
            block[:, : len(rows)] = rows.T

    def with_rows(self, start: int, packed: Grid) -> "Index":
        """A copy with these rows in place of others, or at the end. It keeps the directions, which take long."""
        changed, places = copy.copy(self), np.arange(start, start + len(packed))
        changed._packed = np.concatenate([self._packed[:start], packed, self._packed[start + len(packed) :]])
        more = math.ceil(len(changed._packed) / _BLOCK_ROWS) - len(self._blocks)
        changed._blocks = np.pad(self._blocks, ((0, more), (0, 0), (0, 0)))
        changed._blocks[places // _BLOCK_ROWS, :, places % _BLOCK_ROWS] = self._reduced(unit_rows(packed))
        return changed

    def vectors(self, rows: Grid) -> Grid:
        return unit_rows(self._packed[rows])

    def nearest(self, queries: Grid) -> list[Grid]:
        """A shortlist of rows for each query. Many queries at once cost little more than one."""
        scores = (
            (self._reduced(queries) @ self._blocks).transpose(1, 0, 2).reshape(len(queries), -1)[:, : len(self._packed)]
        )
        if self._directions is None:
            return [_best(own, SHORTLIST) for own in scores]
        rough = [_best(own, _ROUGH_SHORTLIST) for own in scores]
        return [rows[_best(self.vectors(rows) @ query, SHORTLIST)] for rows, query in zip(rough, queries, strict=True)]

    def _reduced(self, vectors: Grid) -> Grid:
        return vectors if self._directions is None else vectors @ self._directions
