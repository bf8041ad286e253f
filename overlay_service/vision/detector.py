"""Finding cards: every cell that shows a card votes for its whole rectangle, and clustered votes are cards."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.networks import Network, probability

# The model's output channels and units, as models/training/scenes.py defines them.
CARD, FACE_DOWN, ARM, HELD, COVERED, X, Y, LENGTH, WIDTH, COS2, SIN2, COS4, SIN4, SPREAD = range(14)
NOMINAL_LENGTH_PX, NOMINAL_WIDTH_PX, OFFSET_UNIT_PX = 60, 43, 32
STRIDE_PX, SIDE_MULTIPLE_PX = 8, 32

_AGREE_PX = 4.0  # Votes this close support one another.
_CLUSTER_PX = 10.0
_LEAST_VISIBLE = 0.17
_LEAST_LOG_ODDS = -1.0  # Generous: a faint outline counts only if it can be named.


@dataclass(frozen=True, slots=True)
class Detection:
    quad: Quad  # In the picture's pixels, either way up.
    visible: float  # The share of the card whose cells voted for it.
    agreement: float  # Near 1 when the votes fall on one spot, as they do for a real card.
    face_down: float
    held: float
    covered: float  # By another card.
    touched: bool  # A hand is on it or at its edge.

    @property
    def quality(self) -> float:
        return min(self.visible, 1) * self.agreement


class Detector(Network):
    def __init__(self, threads: int) -> None:
        super().__init__("detector", threads)

    def votes(self, small: Picture) -> Grid:
        """Channels, rows and columns, for a picture in which cards are about the nominal length."""
        below, beside = (-side % SIDE_MULTIPLE_PX for side in small.shape[:2])
        padded = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=cv2.mean(small[-1:]))
        rows, columns = (math.ceil(side / STRIDE_PX) for side in small.shape[:2])
        return self.run([padded])[0][0, :, :rows, :columns]

    def detect(self, picture: Picture, card_px: float) -> list[Detection]:
        return cluster(self.votes(to_nominal(picture, card_px)), card_px)


def to_nominal(picture: Picture, card_px: float) -> Picture:
    height, width = (max(1, round(side * NOMINAL_LENGTH_PX / card_px)) for side in picture.shape[:2])
    return scaled(picture, width, height)


def _turn(vote: Grid) -> float:
    """Four times the angle is learnt precisely; twice the angle only tells the long side from the short."""
    turn = math.atan2(vote[SIN4], vote[COS4]) / 4
    return turn if math.cos(2 * turn) * vote[COS2] + math.sin(2 * turn) * vote[SIN2] > 0 else turn + math.pi / 2


def _is_touched(votes: Grid, quad: Quad) -> bool:
    cells = geometry.spots_on(geometry.grown(quad, 1.3), 9, 7) // STRIDE_PX
    columns, rows = cells.reshape(-1, 2).clip(0, np.subtract(votes.shape[:0:-1], 1)).astype(int).T
    return bool((votes[ARM, rows, columns] > 0).mean() > 0.04)


def cluster(votes: Grid, card_px: float) -> list[Detection]:
    """The cards that the votes agree on, best supported first."""
    rows, columns = np.nonzero(votes[CARD] > _LEAST_LOG_ODDS)
    cells = votes[:, rows, columns].T.copy()
    cells[:, :X] = probability(cells[:, :X])
    cells[:, X : Y + 1] = cells[:, X : Y + 1] * OFFSET_UNIT_PX + (np.c_[columns, rows] + 0.5) * STRIDE_PX
    trust = cells[:, CARD] / (1 + np.exp(cells[:, SPREAD]) * 8)

    # Support is read from a blurred tally, so that the cost grows with the cells and not with their square.
    margin, bin_px = 64, 2
    shape = [(side * STRIDE_PX + 2 * margin) // bin_px for side in votes.shape[1:]]
    bins = tuple(((cells[:, [Y, X]] + margin) // bin_px).astype(int).clip(0, np.subtract(shape, 1)).T)
    tally = np.zeros(shape, np.float32)
    np.add.at(tally, bins, trust)
    support = cv2.GaussianBlur(tally, (9, 9), _AGREE_PX / bin_px)[bins]

    found = []
    free, centres = np.ones(len(cells), bool), cells[:, X] + 1j * cells[:, Y]
    for seed in np.argsort(-support).tolist():
        if not free[seed]:
            continue
        apart = np.abs(centres - centres[seed])
        [near] = np.nonzero(free & (apart < _CLUSTER_PX))
        # Two cards that cross on one centre are told apart by their direction.
        members = near[cells[near, COS2 : SIN2 + 1] @ cells[seed, COS2 : SIN2 + 1] > -0.15]
        free[members] = False
        if len(members) < 5:
            continue
        closeness = np.exp(-0.5 * (apart[members] / _AGREE_PX) ** 2)
        vote = np.average(cells[members], axis=0, weights=closeness * trust[members] ** 2)
        length, width = NOMINAL_LENGTH_PX * math.exp(vote[LENGTH]), NOMINAL_WIDTH_PX * math.exp(vote[WIDTH])
        visible = float(cells[members, CARD].sum()) * STRIDE_PX**2 / (length * width)
        if visible >= _LEAST_VISIBLE:
            quad = geometry.rectangle(vote[X], vote[Y], length, width, _turn(vote))
            face_down, held, covered = (float(vote[channel]) for channel in (FACE_DOWN, HELD, COVERED))
            in_picture, agreement = quad * (card_px / NOMINAL_LENGTH_PX), float(closeness.mean())
            found.append(Detection(in_picture, visible, agreement, face_down, held, covered, _is_touched(votes, quad)))
    return found
