"""Films a script from above."""

import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from overlay_service.simulate.hand import GRIP_STEPS, hand_sprite
from overlay_service.simulate.motion import HandPose, Hands, held_at
from overlay_service.simulate.optics import Aim, Gains, Lighting, tipping
from overlay_service.simulate.props import Props
from overlay_service.simulate.script import Deck, Hold, Script
from overlay_service.simulate.sprite import Matrix, Pixels, Sprite, placing, stamp
from overlay_service.simulate.stage import STAGE, Piece, on_stage
from overlay_service.simulate.timeline import Timeline

PLAYMAT = Path(__file__).with_name("playmat.webp")
TABLE_BGR = (62, 84, 112)
LIFT_GROWTH = 0.1  # A card 7 cm up, under a camera 75 cm up.
FAN_GROWTH = 1.25
FAN_TIP_DEG = 35
FAN_STEP_DEG = 17
NOISE_LEVELS = 1.7

_SPARE_NOISE_ROWS = 97


class SimulatedCamera:
    """`render` depends on nothing but its argument, so frames may be asked for in any order."""

    def __init__(self, script: Script, cards_dir: Path, size: tuple[int, int] = STAGE, seed: int = 0) -> None:
        self.size = size
        self._seed = seed
        self._timeline = Timeline(script)
        self._hands = Hands(script, self._timeline)
        self._aim = Aim(script)
        self._lighting = Lighting(script, size)
        self._noise = _noise(size, seed)
        stretch = (size[0] / STAGE[0], size[1] / STAGE[1])
        # In a picture of another shape, places stretch but cards do not.
        self._shape = np.diag([*(self._timeline.scale * min(stretch) / along for along in stretch), 1])
        # A little oversampled, so that turning a card does not soften it.
        self._props = Props(cards_dir, 1.3 * min(stretch) * self._timeline.scale)
        held = (_fanned(card, move) for move in script.moves if isinstance(move, Hold) for card in move.cards)
        for piece in (*self._timeline.opening, *(carry.piece for carry in self._timeline.carries), *held):
            self._props.require(piece)
        with Image.open(PLAYMAT) as mat:
            self._mat: Pixels = np.asarray(mat.convert("RGB").resize(size))[..., ::-1].copy()
        for deck in script.decks:
            self._stack(deck, np.diag([*stretch, 1]))

        self._view: Matrix = np.zeros((3, 3))
        self._pieces: tuple[Piece, ...] | None = None
        self._gains: Gains | None = None
        self._bare = self._still = self._exposed = self._mat

    def stage_to_picture(self, t: float) -> Matrix:
        """The homography from the stage to this camera's pixels."""
        return self._aim.stage_to_picture(t, self.size)

    def render(self, t: float) -> Pixels:
        """The picture `t` seconds into the script, as BGR. To loop, pass `t % script.duration_s`."""
        gains = self._lighting.gains(t)
        self._redraw_still(t, gains)
        row = random.Random(f"{self._seed} {t:.4f}").randrange(_SPARE_NOISE_ROWS)
        noise = self._noise[row : row + self.size[1]]
        frame = np.asarray(cv2.add(self._exposed, noise), np.uint8)
        if moving := list(self._above_table(t)):
            scene = self._still.copy()
            boxes = [stamp(scene, sprite, self._view @ pose) for sprite, pose in moving]
            for box in filter(None, boxes):
                part = np.s_[box[1] : box[3], box[0] : box[2]]
                frame[part] = cv2.add(self._lighting.expose(scene, box, gains), noise[part])
        return frame

    def _redraw_still(self, t: float, gains: Gains) -> None:
        """The mat, the cards on it and the light are each redone only when they, or what is beneath them, change."""
        view = self.stage_to_picture(t)
        if not np.array_equal(view, self._view):
            from_mat = view @ np.diag([STAGE[0] / self.size[0], STAGE[1] / self.size[1], 1])
            self._bare = np.asarray(cv2.warpPerspective(self._mat, from_mat, self.size, borderValue=TABLE_BGR), "u1")
            self._view, self._pieces = view, None
        pieces = self._timeline.resting(t)
        if sliding := [held_at(carry, t).piece for carry in self._timeline.carried(t) if carry.touchdown_s <= t]:
            pieces = tuple(sorted((*pieces, *sliding), key=lambda piece: (piece.pips > 0, piece.layer)))
        if pieces != self._pieces:
            self._still, self._pieces, self._gains = self._bare.copy(), pieces, None
            for piece in pieces:
                stamp(self._still, self._props.sprite(piece), view @ self._pose(piece))
        if gains != self._gains:
            self._exposed, self._gains = self._lighting.expose(self._still, (0, 0, *self.size), gains), gains

    def _above_table(self, t: float) -> Iterator[tuple[Sprite, Matrix]]:
        for carry in self._timeline.carried(t):
            if t < carry.touchdown_s:
                held = held_at(carry, t)
                pose = self._pose(held.piece, 1 + LIFT_GROWTH * held.lift) @ np.diag([held.narrowing, 1, 1])
                yield self._props.sprite(held.piece), pose
        for hand in self._hands.at(t):
            pose = self._pose(hand, FAN_GROWTH if hand.fan else 1)
            for index, card in enumerate(hand.fan):
                spread = placing((0, 45), FAN_STEP_DEG * (index - (len(hand.fan) - 1) / 2)) @ placing((0, -85))
                yield self._props.sprite(_fanned(card, hand)), pose @ tipping(-FAN_TIP_DEG, 600) @ spread
            yield hand_sprite(hand.player, round(hand.grip * GRIP_STEPS)), pose

    def _stack(self, deck: Deck, onto_mat: Matrix) -> None:
        """A tall pile seems to lean away from the point under the lens."""
        x, y = on_stage(deck.at)
        slip = random.Random(f"{self._seed} {deck.at}")
        for layer in range(1 + deck.count // 6):
            lean = layer * 0.0022
            top = (x + (x - STAGE[0] / 2) * lean, y + (y - STAGE[1] / 2) * lean)
            piece = Piece("", "", deck.player, *top, 180 * deck.player + slip.uniform(-2, 2), "down")
            stamp(self._mat, self._props.sprite(piece), onto_mat @ self._pose(piece, 1 + lean))

    def _pose(self, thing: Piece | HandPose, growth: float = 1) -> Matrix:
        return placing((thing.x, thing.y)) @ self._shape @ placing((0, 0), thing.angle_deg, growth)


def _fanned(card: str, by: Hold | HandPose) -> Piece:
    return Piece("", card, by.player, 0, 0, 0)


def _noise(size: tuple[int, int], seed: int) -> Pixels:
    """Taller than a frame, which takes a window of it. Never negative, so it also lifts blacks as a lens does."""
    grain = np.random.default_rng(seed).standard_normal((size[1] + _SPARE_NOISE_ROWS, size[0], 3), np.float32)
    return np.asarray(((grain + 3) * NOISE_LEVELS).clip(0), np.uint8)
