"""What lies between a card's ink and the camera's file: foil, sleeves, dice, light and the lens."""

import cv2
import numpy as np

from .art import Stock
from .paint import Colour, Floats, Pixels, Rng, clouds, colour, pick, point, resized, stamp, through_jpeg, to_bytes

_EXPOSURES = (1, 1, 1.15, 1.35, 0.8, 0.6, 0.45, 0.3)


def _streaks(rng: Rng, width: int, height: int, tilt: float) -> Floats:
    """Bands of rainbow light: irregular ones, or the evenly ruled lines of an embossed foil."""
    y, x = np.ogrid[:height, :width]
    along = (x * np.cos(tilt) + y * np.sin(tilt) + 200).astype(int).clip(0, 499)
    steps = np.arange(500)
    if rng.random() < 0.5:
        bands = np.clip(clouds(rng, 500, 1, int(rng.integers(25, 95)), 1)[0] - rng.uniform(0, 0.5), 0, 2)
    else:
        period = rng.uniform(12, 42)
        phase = (steps + rng.uniform(0, period)) % period
        lines = rng.uniform(0.1, 0.9, rng.integers(1, 4)) * period
        bands = np.exp(-(((phase[:, None] - lines) / rng.uniform(1, 3.2)) ** 2)).max(axis=1) * 2
    rainbow = 1 + rng.uniform(0.1, 0.8) * np.sin(steps[:, None] / rng.uniform(3, 25) + np.array([0, 2.1, 4.2]))
    return np.asarray((bands[:, None] * rainbow).astype(np.float32)[along])


def foil(rng: Rng, card: Pixels) -> Pixels:
    height, width = card.shape[:2]
    values = card.astype(np.float32)
    # Ink that is backed with white hides the foil: often the art, or its main figure.
    bare = np.ones((height, width, 1), np.float32)
    kind = rng.random()
    if kind < 0.33:
        bare[int(height * 0.1) : int(height * rng.uniform(0.46, 0.56)), 8:-8] = 0
    elif kind < 0.6:
        bare = np.clip(clouds(rng, width, height, 4, 5)[..., None] + 1, 0, 1)
    # Foil mirrors the dark ceiling, and the lamps.
    mirrored = np.array(colour(rng, 0, pick(rng, [60, 90, 170])), np.float32)
    values += (mirrored - values) * bare * np.float32(rng.uniform(0.2, 0.85) if kind < 0.33 else rng.uniform(0, 0.6))
    tilt, pattern = pick(rng, [-1, 1]) * rng.uniform(0.4, 1.2), rng.random()
    if pattern < (0.55 if kind < 0.33 else 0.03):
        return to_bytes(values)
    if pattern < 0.2 or pattern > 0.93:
        sheen = np.dstack([clouds(rng, width, height, 3) for _ in range(3)])
        shine = np.maximum(sheen + clouds(rng, width, height, int(rng.integers(15, 60)))[..., None] * 0.8, 0) * 0.55
    elif pattern < 0.8:
        shine = _streaks(rng, width, height, tilt)
    else:
        lamp = np.array(colour(rng, 40), np.float32) / 190
        shine = (_streaks(rng, width, height, tilt) + _streaks(rng, width, height, -tilt)) * lamp
    return to_bytes(values + shine * bare * np.float32(rng.uniform(25, 105)))


def printed(rng: Rng, card: Pixels) -> Pixels:
    """Inks differ from a scan's colours, and from one print run to the next; some runs have another frame."""
    hue_turn = cv2.Rodrigues(np.full(3, rng.normal(0, 0.13)))[0] + rng.normal(0, 0.03, (3, 3))
    values: Floats = cv2.transform(card.astype(np.float32), hue_turn)
    height, width = card.shape[:2]
    values *= np.exp(clouds(rng, width, height, 2, 3) * np.float32(rng.uniform(0, 0.3)))[..., None]
    if rng.random() < 0.12:
        frame = np.ones((height, width, 1), np.float32)
        frame[int(height * rng.uniform(0.08, 0.14)) : int(height * rng.uniform(0.46, 0.6)), 9:-9] = 0
        ink = np.array(colour(rng, 0, pick(rng, [70, 255])), np.float32)
        values += (ink - values) * frame * np.float32(rng.uniform(0.5, 0.9))
    return to_bytes(values)


def sleeved(rng: Rng, card: Pixels, sleeve: Colour | None) -> Pixels:
    if rng.random() < 0.3:
        haze = rng.uniform(0, 0.4)
        card = cv2.convertScaleAbs(card, alpha=1 - haze, beta=haze * 215)
    if sleeve is None:
        return card
    top, bottom, left, right = (int(margin) for margin in rng.integers(2, [8, 5, 6, 6]))
    return cv2.copyMakeBorder(card, top, bottom, left, right, cv2.BORDER_CONSTANT, value=sleeve)


def drop_marker(rng: Rng, stock: Stock, canvas: Pixels, at: Floats, size: float) -> None:
    """A die, a bead or a coin, `size` pixels across for a die."""
    body, kind = colour(rng), rng.random()
    shade = tuple(channel * 0.5 for channel in body)
    spots = (240.0,) * 3 if sum(body) < 480 else (20.0,) * 3
    if kind < 0.35:
        radius = int(size * rng.uniform(0.5, 1.15))
        cv2.circle(canvas, point(at + size * 0.08), radius, shade, -1, cv2.LINE_AA)
        cv2.circle(canvas, point(at), radius, body, -1, cv2.LINE_AA)
        if kind < 0.2:
            crest = resized(stock.cutout(rng), radius * 1.5, radius * 1.5)
            stamp(canvas, crest[..., :3], crest[..., 3], at[0] - radius * 0.75, at[1] - radius * 0.75)
        return
    square = cv2.boxPoints((point(at), (size, size), rng.uniform(0, 90)))
    cv2.fillConvexPoly(canvas, (square + rng.normal(0, size * 0.14, 2)).astype(np.int32), shade, cv2.LINE_AA)
    cv2.fillConvexPoly(canvas, square.astype(np.int32), body, cv2.LINE_AA)
    for spot in rng.choice(9, rng.integers(1, 7), replace=False):
        offset = (spot % 3 - 1) * (square[1] - square[0]) + (spot // 3 - 1) * (square[3] - square[0])
        cv2.circle(canvas, point(at + offset * 0.27), max(1, round(size * 0.09)), spots, -1, cv2.LINE_AA)


def filmed(rng: Rng, picture: Pixels) -> Pixels:
    """The picture under a venue's light, through a cheap lens and a lossy stream."""
    height, width = picture.shape[:2]
    cast = np.exp(rng.normal(0, pick(rng, [0.03, 0.08, 0.2]), 3))
    saturation = rng.uniform(0.55, 1.45)
    mixing = (np.eye(3) * saturation + (1 - saturation) / 3) * cast[:, None] * pick(rng, _EXPOSURES)
    curve = to_bytes(255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25)))
    values: Floats = cv2.transform(cv2.LUT(picture, curve).astype(np.float32), mixing * rng.uniform(0.85, 1.15))
    values *= 1 + clouds(rng, width, height, int(rng.integers(2, 5)))[..., None] * np.float32(rng.uniform(0, 0.17))
    values += np.float32(rng.uniform(-12, 28))
    if rng.random() < 0.25:
        glare = np.clip(clouds(rng, width, height, int(rng.integers(3, 6))) - 0.6, 0, 1.5)
        values += (255 - values) * (glare[..., None] * np.float32(rng.uniform(0.15, 0.6)))
    soft = cv2.GaussianBlur(values, (0, 0), rng.uniform(0.4, 1.1))
    if rng.random() < 0.08:  # A card or a camera that moves.
        values = soft = cv2.blur(soft, pick(rng, [(3, 1), (1, 3)]))
    sharpness = pick(rng, [0, 0, 0.5, 1, 1.6])
    values = np.asarray(cv2.addWeighted(values, sharpness, soft, 1 - sharpness, 0), np.float32)
    values += rng.standard_normal((height, width, 1), dtype=np.float32) * np.float32(rng.uniform(0, 2.4) ** 2)
    return through_jpeg(rng, to_bytes(values)) if rng.random() < 0.7 else to_bytes(values)
