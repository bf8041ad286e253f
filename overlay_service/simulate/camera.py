"""Films a script from above."""

import random
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from overlay_service.simulate.hand import GRIP_STEPS, hand_sprite
from overlay_service.simulate.motion import Hands, held_at
from overlay_service.simulate.props import Props
from overlay_service.simulate.script import Deck, Script
from overlay_service.simulate.sprite import Pixels, Sprite, stamp
from overlay_service.simulate.timeline import STAGE, Piece, Timeline, on_stage

PLAYMAT = Path(__file__).with_name("playmat.webp")
LIFT_GROWTH = 0.1  # A card 7 cm up, under a camera 75 cm up.
CORNER_DIMMING = 0.24
LENS_BLUR_PX = 0.45
NOISE_LEVELS = 1.7

_SPARE_NOISE_ROWS = 97


class SimulatedCamera:
    """`render` depends on nothing but its argument, so frames may be asked for in any order."""

    def __init__(self, script: Script, cards_dir: Path, size: tuple[int, int] = STAGE, seed: int = 0) -> None:
        self.size = size
        self._seed = seed
        self._stretch = (size[0] / STAGE[0], size[1] / STAGE[1])
        self._scale = min(self._stretch)
        self._timeline = Timeline(script)
        self._hands = Hands(script, self._timeline)
        # A little oversampled, so that turning a card does not soften it.
        self._props = Props(cards_dir, 1.3 * self._scale)
        for piece in (*self._timeline.opening, *(carry.piece for carry in self._timeline.carries)):
            self._props.require(piece)
        with Image.open(PLAYMAT) as mat:
            self._mat: Pixels = np.asarray(mat.convert("RGB").resize(size))[..., ::-1].copy()
        for deck in script.decks:
            self._stack(deck)
        self._still: tuple[tuple[Piece, ...], Pixels] = ((), self._mat)
        self._vignette = _vignette(size)
        self._noise = _noise(size, seed)

    def render(self, t: float) -> Pixels:
        """The picture `t` seconds into the script, as BGR. To loop, pass `t % script.duration_s`."""
        frame = self._still_table(self._timeline.resting(t)).copy()
        for carry in self._timeline.carried(t):
            held = held_at(carry, t)
            self._draw_piece(frame, held.piece, 1 + LIFT_GROWTH * held.lift, held.narrowing)
        for hand in self._hands.at(t):
            sprite = hand_sprite(hand.player, round(hand.grip * GRIP_STEPS))
            self._draw(frame, sprite, hand.x, hand.y, hand.angle_deg)
        cv2.GaussianBlur(frame, (3, 3), LENS_BLUR_PX, dst=frame)
        cv2.multiply(frame, self._vignette, dst=frame, scale=1 / 255)
        row = random.Random(f"{self._seed} {t:.4f}").randrange(_SPARE_NOISE_ROWS)
        cv2.add(frame, self._noise[row : row + self.size[1]], dst=frame)
        return frame

    def _still_table(self, pieces: tuple[Piece, ...]) -> Pixels:
        drawn, picture = self._still
        if pieces != drawn:
            picture = self._mat.copy()
            for piece in pieces:
                self._draw_piece(picture, piece)
            self._still = pieces, picture
        return picture

    def _stack(self, deck: Deck) -> None:
        """A tall pile seems to lean away from the point under the lens."""
        x, y = on_stage(deck.at)
        slip = random.Random(f"{self._seed} {deck.at}")
        for layer in range(1 + deck.count // 6):
            lean = layer * 0.0022
            top = (x + (x - STAGE[0] / 2) * lean, y + (y - STAGE[1] / 2) * lean)
            angle_deg = 180 * deck.player + slip.uniform(-2, 2)
            self._draw_piece(self._mat, Piece("", "", deck.player, *top, angle_deg, "down"), 1 + lean)

    def _draw_piece(self, frame: Pixels, piece: Piece, growth: float = 1, narrowing: float = 1) -> None:
        self._draw(frame, self._props.sprite(piece), piece.x, piece.y, piece.angle_deg, growth, narrowing)

    def _draw(
        self, frame: Pixels, sprite: Sprite, x: float, y: float, angle: float, growth: float = 1, narrowing: float = 1
    ) -> None:
        stamp(frame, sprite, (x * self._stretch[0], y * self._stretch[1]), angle, self._scale * growth, narrowing)


def _vignette(size: tuple[int, int]) -> Pixels:
    x, y = (np.linspace(-1, 1, length, dtype=np.float32) for length in size)
    gain = (255 * (1 - CORNER_DIMMING * (0.65 * x**2 + 0.35 * y[:, None] ** 2))).astype(np.uint8)
    return np.dstack([gain] * 3)


def _noise(size: tuple[int, int], seed: int) -> Pixels:
    """Taller than a frame, which takes a window of it. Never negative, so it also lifts blacks as a lens does."""
    grain = np.random.default_rng(seed).standard_normal((size[1] + _SPARE_NOISE_ROWS, size[0], 3), np.float32)
    return np.asarray(((grain + 3) * NOISE_LEVELS).clip(0), np.uint8)
