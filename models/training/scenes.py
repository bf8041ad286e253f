"""Whole generated tables, with what the detector should say about each cell."""

from dataclasses import dataclass

import cv2
import numpy as np

from . import faces, hands, wear
from .art import Stock
from .layouts import Placement, hand_of_cards, table_layout
from .mats import mat
from .paint import Floats, Pixels, Rng, clouds, colour, heading, pick, resized, stamp, to_bytes

TILE_PX = 256
STRIDE_PX = 8
OVERSAMPLE = 1.5  # Drawn large and shrunk, as a camera's picture is before the detector sees it.
CANVAS_PX = int(TILE_PX * OVERSAMPLE)
NOMINAL_LENGTH_PX, NOMINAL_WIDTH_PX, OFFSET_UNIT_PX = 60, 43, 32
EMPTY, HAND = -1, -2

# The detector's output channels. overlay_service.vision.detector reads them in this order.
CARD, FACE_DOWN, ARM, HELD, COVERED, X, Y, LENGTH, WIDTH, COS2, SIN2, COS4, SIN4, SPREAD = range(14)


@dataclass
class _Table:
    canvas: Pixels
    owners: Pixels  # For each pixel: the index of the card that shows there, EMPTY or HAND.
    lens: Floats  # The camera's tilt, as a homography.
    aspect: float
    light: Floats
    cards: list[tuple[Placement, Floats, int]]  # With its corners and its pixel count when it was laid.

    def lay(self, rng: Rng, placement: Placement, picture: Pixels) -> None:
        across = heading(placement.turn_rad) * placement.length * self.aspect / 2
        down = heading(placement.turn_rad + np.pi / 2) * placement.length / 2
        if placement.held:
            down = down * rng.uniform(0.75, 1)
        flat = placement.centre + np.array([-across - down, across - down, across + down, down - across])
        corners = cv2.perspectiveTransform(flat[None], self.lens)[0].astype(np.float32)
        left, top = np.maximum(corners.min(axis=0) - 16, 0).astype(int)
        right, bottom = np.minimum(corners.max(axis=0) + 16, CANVAS_PX).astype(int)
        if right - left < 18 or bottom - top < 18:
            return
        picture = resized(picture, placement.length * self.aspect, placement.length)
        height, width = picture.shape[:2]
        outline = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
        warp = cv2.getPerspectiveTransform(outline - 0.5, (corners - [left, top] - 0.5).astype(np.float32))
        shape = np.full((height, width), 255, np.uint8)
        for inset in range(pick(rng, [0, 1, 2])):
            shape[[inset, inset, -1 - inset, -1 - inset], [0, -1, 0, -1]] = 40
            shape[[0, 0, -1, -1], [inset, -1 - inset, inset, -1 - inset]] = 40
        size = (int(right - left), int(bottom - top))
        alpha = cv2.warpPerspective(shape, warp, size)
        ink = cv2.warpPerspective(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        lift = 6 if placement.held else 1 + placement.thickness * 0.7
        shadow = cv2.convertScaleAbs(cv2.blur(alpha, (int(lift * 2 + 1),) * 2), alpha=rng.uniform(0.1, 0.6))
        stamp(self.canvas, (0.0,) * 3, shadow, *(self.light * lift + [left, top]))
        lean = heading(rng.uniform(0, 6.28))
        for depth in range(placement.thickness, 0, -2):
            edge = tuple((picture[1, width // 2] * rng.uniform(0.55, 0.9)).tolist())
            stamp(self.canvas, edge, alpha, *(lean * depth + [left, top]))
        stamp(self.canvas, ink, alpha, left, top)
        self.owners[top:bottom, left:right][alpha > 127] = len(self.cards)
        self.cards.append((placement, corners, int((alpha > 127).sum())))

    def reach(self, rng: Rng, limbs: list[hands.Limb]) -> None:
        self.owners[hands.draw_limbs(rng, self.canvas, limbs)] = HAND


class SceneMaker:
    def __init__(self, rng: Rng, stock: Stock) -> None:
        self._rng, self._stock = rng, stock
        self._faces = [face.on_table for _ in range(300) for face in faces.family(rng, stock, 4)]

    def scene(self) -> tuple[Pixels, Floats]:
        rng, stock = self._rng, self._stock
        self._faces[rng.integers(len(self._faces))] = faces.family(rng, stock, 1)[0].on_table
        # Mostly near the nominal size, sometimes far off, so that the size search gets a true reading.
        shortest, longest = (46, 82) if rng.random() < 0.8 else (28, 140)
        card_px = OVERSAMPLE * float(np.exp(rng.uniform(np.log(shortest), np.log(longest))))
        turn = rng.normal(0, 0.05) if rng.random() < 0.75 else rng.uniform(0, np.pi)
        table = _Table(
            canvas=mat(rng, stock, CANVAS_PX, card_px, turn),
            owners=np.full((CANVAS_PX, CANVAS_PX), EMPTY, np.int16),
            lens=_tilt(rng),
            aspect=float(np.clip(rng.normal(0.72, 0.035), 0.6, 0.82)),
            light=rng.normal(0, 0.9, 2),
            cards=[],
        )
        backs = [faces.back(rng, stock) for _ in range(2)]
        bare = rng.random() < 0.3
        sleeves = [None if bare else tuple(back[0, 0].tolist()) for back in backs]
        foil_share, cased_share = pick(rng, [0, 0.15, 0.5]), 0.5 if rng.random() < 0.06 else 0.005

        def lay(placement: Placement) -> None:
            if placement.face_up:
                picture = pick(rng, self._faces)
                picture = wear.foil(rng, picture) if rng.random() < foil_share else picture
                picture = wear.sleeved(rng, picture, sleeves[placement.owner])
                if rng.random() < cased_share:  # The card is still what must be outlined.
                    self._case(table, placement)
            else:
                sheen = clouds(rng, faces.WIDTH, faces.HEIGHT, 2)[..., None] * rng.uniform(0, 10)
                picture = to_bytes(backs[placement.owner] + sheen)
            table.lay(rng, placement, picture)

        for placement in table_layout(rng, CANVAS_PX, card_px, table.aspect, turn):
            lay(placement)
        self._scatter_markers(table, card_px)
        uncovered = np.bincount(table.owners[table.owners >= 0], minlength=len(table.cards))
        for _ in range(pick(rng, [0, 0, 0, 1, 1, 2]) if rng.random() < 0.85 else 0):
            palm, pointing, tone = rng.uniform(0, CANVAS_PX, 2), rng.uniform(0, 6.28), hands.skin(rng)
            table.reach(rng, hands.arm(rng, palm, pointing, card_px, tone))
            if rng.random() < 0.35:
                grip = palm + heading(pointing) * card_px * 0.3
                for placement in hand_of_cards(rng, grip, pointing, card_px):
                    lay(placement)
                thumb = grip + heading(pointing + rng.normal(0, 0.5)) * card_px * rng.uniform(0.15, 0.45)
                root = palm + heading(pointing + np.pi + rng.normal(0, 0.6)) * card_px * 0.4
                table.reach(rng, [hands.Limb(root, thumb, card_px * 0.22, card_px * 0.11, tone)])
        picture = cv2.resize(table.canvas, (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA)
        return wear.filmed(rng, picture), _targets(table, uncovered)

    def _case(self, table: _Table, placement: Placement) -> None:
        """A toploader, or a graded slab with its label above the card."""
        rng, length, is_slab = self._rng, placement.length, self._rng.random() < 0.5

        def outline(up: float, width: float, height: float) -> Pixels:
            centre = placement.centre - heading(placement.turn_rad + np.pi / 2) * up * length
            size = (length * table.aspect * width, length * height)
            box = cv2.boxPoints((tuple(centre), size, np.degrees(placement.turn_rad)))
            return np.asarray(cv2.perspectiveTransform(box[None], table.lens), np.int32)

        case = outline(0.14, 1.28, 1.54) if is_slab else outline(rng.uniform(0, 0.05), 1.21, 1.16)
        plastic, haze = cv2.fillPoly(table.canvas.copy(), [case], (225, 225, 225)), rng.uniform(0.08, 0.45)
        cv2.addWeighted(table.canvas, 1 - haze, plastic, haze, 0, table.canvas)
        cv2.polylines(table.canvas, [case], True, colour(rng, 150), pick(rng, [1, 2]), cv2.LINE_AA)
        if is_slab:
            cv2.fillPoly(table.canvas, [outline(0.72, 1.1, 0.24)], colour(rng), cv2.LINE_AA)
            cv2.fillPoly(table.canvas, [outline(0.72, 1, 0.18)], colour(rng, 200), cv2.LINE_AA)

    def _scatter_markers(self, table: _Table, card_px: float) -> None:
        rng = self._rng
        spots = [
            corners.mean(axis=0) + rng.normal(0, card_px * 0.14, 2)
            for _, corners, _ in table.cards
            if rng.random() < 0.13
            for _ in range(pick(rng, [1, 1, 2, 3]))
        ]
        if rng.random() < 0.3:
            heap = rng.uniform(0, CANVAS_PX, 2)
            spots += [heap + rng.normal(0, card_px * 0.3, 2) for _ in range(rng.integers(2, 14))]
        for spot in spots:
            wear.drop_marker(rng, self._stock, table.canvas, spot, card_px * rng.uniform(0.15, 0.28))
        if rng.random() < 0.08:  # Captions burnt into the stream.
            left, top = (int(value) for value in rng.integers(0, CANVAS_PX - 60, 2))
            faces.write(rng, self._stock, table.canvas, (left, top, left + 250, top + 16), 15, (250.0,) * 3)


def _tilt(rng: Rng) -> Floats:
    lens = np.eye(3)
    if rng.random() < 0.3:
        axis = heading(rng.normal(np.pi / 2, 0.3))
        lens[:2, :2] -= np.outer(axis, axis) * rng.uniform(0, 0.25)
        lens[2, :2] = axis * rng.normal(0, 0.0005)
    centring = np.array([[1, 0, -CANVAS_PX / 2], [0, 1, -CANVAS_PX / 2], [0, 0, 1]])
    return np.asarray(np.linalg.inv(centring) @ lens @ centring)


def _targets(table: _Table, uncovered: Pixels) -> Floats:
    step = int(STRIDE_PX * OVERSAMPLE)
    owners = table.owners[step // 2 :: step, step // 2 :: step]
    y, x = (np.indices(owners.shape) + 0.5) * STRIDE_PX
    targets = np.zeros((SPREAD, *owners.shape), np.float32)
    targets[ARM] = owners == HAND
    for index, (placement, corners, area) in enumerate(table.cards):
        cells = owners == index
        a, b, c, d = corners / OVERSAMPLE
        centre, across, down = (a + b + c + d) / 4, (b - a + c - d) / 2, (d - a + c - b) / 2
        turn = np.arctan2(across[1] - down[0], across[0] + down[1])
        covered = not placement.held and uncovered[index] < 0.88 * area
        targets[:X, cells] = np.array([[1], [not placement.face_up], [0], [placement.held], [covered]])
        targets[X, cells] = (centre[0] - x[cells]) / OFFSET_UNIT_PX
        targets[Y, cells] = (centre[1] - y[cells]) / OFFSET_UNIT_PX
        sizes = np.log([np.hypot(*down) / NOMINAL_LENGTH_PX, np.hypot(*across) / NOMINAL_WIDTH_PX])
        targets[LENGTH:, cells] = np.array([*sizes, *heading(2 * turn), *heading(4 * turn)])[:, None]
    return targets
