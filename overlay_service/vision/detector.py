"""Finding cards: every cell that shows a card votes for its whole rectangle, and clustered votes are cards."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad
from overlay_service.pictures import Picture, scaled
from overlay_service.vision.networks import Network, probability
from overlay_service.vision.providers import Provider

# The model's output channels and units, as models/training/scenes.py defines them.
CARD, FACE_DOWN, ARM, HELD, COVERED, X, Y, LENGTH, WIDTH, COS2, SIN2, COS4, SIN4, SPREAD = range(14)
NOMINAL_LENGTH_PX, NOMINAL_WIDTH_PX, OFFSET_UNIT_PX = 60, 43, 32
STRIDE_PX, SIDE_MULTIPLE_PX = 8, 32

_AGREE_PX = 4.0  # Votes this close support one another.
_CLUSTER_PX = 10.0
_BIN_PX = 2
_LEAST_VISIBLE = 0.13
_LEAST_VOTERS = 4
_LEAST_SUPPORT = 0.02  # About what two sure votes on one spot give each other.
_LEAST_LOG_ODDS = -2.2  # Generous: a faint outline counts only if it can be named.


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    quad: Quad  # In the picture's pixels, either way up.
    visible: float  # The share of the card whose cells voted for it.
    agreement: float  # Near 1 when the votes fall on one spot, as they do for a real card.
    face_down: float
    held: float
    covered: float  # By another card.
    touched: bool  # A hand is on it or at its edge.
    voters: Grid  # The centres of the cells that show it.

    @property
    def quality(self) -> float:
        return min(self.visible, 1) * self.agreement

    def lies_on(self, other: "Detection") -> bool:
        """Where two outlines overlap, the upper card gets the votes."""
        if other is self or geometry.distance(self.quad, other.quad) > 1.2 * geometry.length(self.quad):
            return False
        mine, theirs = geometry.contains(other.quad, self.voters), geometry.contains(self.quad, other.voters)
        return bool(mine.sum() > max(2, theirs.sum()))


class Detector(Network):
    def __init__(self, threads: int, provider: Provider = Provider.CPU) -> None:
        super().__init__("detector-int8" if provider is Provider.CPU else "detector", threads, provider)

    def votes(self, small: Picture) -> Grid:
        """Channels, rows and columns, for a picture in which cards are about the nominal length."""
        below, beside = (-side % SIDE_MULTIPLE_PX for side in small.shape[:2])
        padded = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=cv2.mean(small[-1:]))
        rows, columns = (math.ceil(side / STRIDE_PX) for side in small.shape[:2])
        return self.run([padded])[0][0, :, :rows, :columns]

    def detect(self, picture: Picture, card_px: float) -> list[Detection]:
        return cluster(self.votes(to_nominal(picture, card_px)), card_px)


def nominal_size(picture: Picture, card_px: float) -> tuple[int, int]:
    height, width = (max(1, round(side * NOMINAL_LENGTH_PX / card_px)) for side in picture.shape[:2])
    return width, height


def to_nominal(picture: Picture, card_px: float) -> Picture:
    return scaled(picture, *nominal_size(picture, card_px))


def _turn(vote: list[float]) -> float:
    """Four times the angle is learnt precisely; twice the angle only tells the long side from the short."""
    turn = math.atan2(vote[SIN4], vote[COS4]) / 4
    return turn if math.cos(2 * turn) * vote[COS2] + math.sin(2 * turn) * vote[SIN2] > 0 else turn + math.pi / 2


def _is_touched(arms: Grid, quad: Quad) -> bool:
    cells = geometry.spots_on(geometry.grown(quad, 1.3), 9, 7) / STRIDE_PX - 0.5
    beneath = cv2.remap(arms, cells, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    return bool(cv2.countNonZero(beneath) > 0.04 * beneath.size)


def _support(centres: Grid, trust: Grid) -> Grid:
    """Read from a blurred tally, so that the cost grows with the cells and not with their square."""
    bins = ((centres - centres.min(axis=0)) / _BIN_PX).astype(int) + 4
    columns, rows = (bins.max(axis=0) + 5).tolist()
    places = bins[:, 1] * columns + bins[:, 0]
    tally = np.zeros(rows * columns, np.float32)
    np.add.at(tally, places, trust)
    return np.asarray(cv2.GaussianBlur(tally.reshape(rows, columns), (9, 9), _AGREE_PX / _BIN_PX).ravel()[places])


def cluster(votes: Grid, card_px: float, wanted: Callable[[Grid], Grid] | None = None) -> list[Detection]:
    """The cards that the votes agree on, best supported first. `wanted` picks among the centres that are voted for."""
    rows, columns = np.nonzero(votes[CARD] > _LEAST_LOG_ODDS)
    cells, voters = votes[:, rows, columns].T, ((np.column_stack([columns, rows]) + 0.5) * STRIDE_PX).astype(np.float32)
    cells[:, X : Y + 1] = cells[:, X : Y + 1].clip(-4, 4) * OFFSET_UNIT_PX + voters
    if wanted:
        chosen = wanted(cells[:, X : Y + 1])
        cells, voters = cells[chosen], voters[chosen]
    if not len(cells):
        return []
    cells[:, :X] = probability(cells[:, :X])
    trust = cells[:, CARD] / (1 + np.exp(cells[:, SPREAD]) * 8)
    arms, to_picture = (votes[ARM] > 0).view(np.uint8), card_px / NOMINAL_LENGTH_PX

    found = []
    free, centres = np.ones(len(cells), bool), cells[:, X] + 1j * cells[:, Y]
    support = _support(cells[:, X : Y + 1], trust)
    for seed in np.argsort(-support)[: np.count_nonzero(support > _LEAST_SUPPORT)].tolist():
        if not free[seed]:
            continue
        apart = np.abs(centres - centres[seed])
        [members] = np.nonzero(free & (apart < _CLUSTER_PX))
        if len(members) >= _LEAST_VOTERS:  # Two cards that cross on one centre are told apart by their direction.
            members = members[cells[members, COS2 : SIN2 + 1] @ cells[seed, COS2 : SIN2 + 1] > -0.15]
        free[members] = False
        if len(members) < _LEAST_VOTERS:
            continue
        closeness, own = np.exp(-0.5 * (apart[members] / _AGREE_PX) ** 2), cells[members]
        weights = closeness * trust[members] ** 2
        vote = (weights @ own / weights.sum()).tolist()
        length, width = NOMINAL_LENGTH_PX * math.exp(vote[LENGTH]), NOMINAL_WIDTH_PX * math.exp(vote[WIDTH])
        visible = float(own[:, CARD].sum()) * STRIDE_PX**2 / (length * width)
        if visible >= _LEAST_VISIBLE:
            quad = geometry.rectangle(vote[X], vote[Y], length, width, _turn(vote))
            flags = vote[FACE_DOWN], vote[HELD], vote[COVERED], _is_touched(arms, quad)
            agreement = float(closeness.sum()) / len(members)
            found.append(Detection(quad * to_picture, visible, agreement, *flags, voters[members] * to_picture))
    return found
