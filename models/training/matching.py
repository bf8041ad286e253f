"""What the examiner and the embedder share: their batches of crops, their grids of descriptors and their losses."""

from collections import deque
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from .art import Stock
from .crops import family_pairs, no_face
from .paint import Rng

FAMILY_SIZE, FAMILIES_A_STEP, NEW_FAMILIES_A_STEP = 12, 4, 1.3
NO_FACES_A_STEP, NEW_NO_FACES_A_STEP = 10, 2
CHANNELS = 24
NO_MATCH = 0.45  # Trained as the line between "this card" and "none of these".
MARGIN, SHARPNESS = 0.1, 20


class Batch(NamedTuple):
    crops: Any  # The scans, then the same cards as seen, then what is no face.
    aligned: Any
    worded: Any


class Batches:
    def __init__(self, rng: Rng, stock: Stock, aligned_share: float, either_way_up: bool) -> None:
        self._rng, self._either_way_up = rng, either_way_up
        self._family = partial(family_pairs, rng, stock, FAMILY_SIZE, aligned_share)
        self._no_face = partial(no_face, rng, stock)
        self._families = deque((self._family() for _ in range(100)), maxlen=3000)
        self._no_faces = deque((self._no_face() for _ in range(200)), maxlen=6000)

    def draw(self) -> Batch:
        rng, families = self._rng, self._families
        families.extend(self._family() for _ in range(rng.poisson(NEW_FAMILIES_A_STEP)))
        self._no_faces.extend(self._no_face() for _ in range(NEW_NO_FACES_A_STEP))
        chosen = rng.choice(len(families), FAMILIES_A_STEP, replace=False)
        pairs = [pair for index in chosen for pair in families[index]]
        others = [self._no_faces[index] for index in rng.integers(len(self._no_faces), size=NO_FACES_A_STEP)]
        crops = np.stack([pair.scan for pair in pairs] + [pair.seen for pair in pairs] + others)
        crops = crops[..., rng.permutation(3)] if rng.random() < 0.5 else crops
        crops = crops[:, :, ::-1] if rng.random() < 0.5 else crops
        crops = crops[:, ::-1] if self._either_way_up and rng.random() < 0.5 else crops
        return Batch(
            torch.from_numpy(np.ascontiguousarray(crops)).permute(0, 3, 1, 2).float(),
            torch.tensor([pair.aligned for pair in pairs]),
            torch.tensor([not pair.wordless for pair in pairs]),
        )


def levelled(crops: Any) -> Any:
    means = crops.mean((2, 3), keepdim=True)
    # Most of the light's colour goes; a little stays, because some cards differ in nothing but colour.
    centred = crops - (0.8 * means + 0.2 * means.mean(1, keepdim=True))
    return centred * (1 / ((centred * centred).mean((1, 2, 3), keepdim=True).sqrt() + 4))


def weighted_grid(cells: Any) -> Any:
    """Unit descriptors, each scaled by its own learned weight; laid out as batch, row, column, channel."""
    grid = functional.normalize(cells[:, 1:], dim=1) * torch.sigmoid(cells[:, :1])
    return (grid / torch.sqrt(grid.square().sum((1, 2, 3), keepdim=True) + 1e-8)).permute(0, 2, 3, 1)


def match_loss(grids: Any, counted: Any) -> Any:
    """The right scan must beat the others and the no-match line; without it, the line must win."""
    scans, seen, no_faces = grids.flatten(1).split([len(counted), len(counted), NO_FACES_A_STEP])
    similarity, right = seen @ scans.T, torch.eye(len(scans))
    line = torch.full((len(scans), 1), NO_MATCH)
    present = torch.cat([similarity - MARGIN * right, line], 1) * SHARPNESS
    absent = torch.cat([similarity - 9 * right, line], 1) * SHARPNESS
    losses = -present.log_softmax(1).diagonal() - 0.5 * absent.log_softmax(1)[:, -1]
    losses = 4.5 * torch.log1p(losses / 3)  # Some crops are past recognising, and must not set the pace.
    mistaken = functional.softplus((no_faces @ scans.T - NO_MATCH + MARGIN) * SHARPNESS).sum(1)
    return losses[counted].mean() + 0.3 * mistaken.mean()


def face_loss(log_odds: Any, counted: Any) -> Any:
    """A card that is only a picture looks like a sleeve, and so is not counted."""
    _, seen = log_odds[:-NO_FACES_A_STEP].chunk(2)
    return (functional.softplus(-seen) * counted).mean() + 0.5 * functional.softplus(log_odds[-NO_FACES_A_STEP:]).mean()
