"""All that recognition needs of one card's picture, small enough to keep for 100,000 of them."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from overlay_service.errors import InputError
from overlay_service.geometry import Grid
from overlay_service.pictures import open_picture
from overlay_service.vision.alignment import THUMBNAIL_SIZE
from overlay_service.vision.networks import CROP_HEIGHT, Embedders
from overlay_service.vision.photos import A_FACE, cut_from_photo, may_be_a_photo, whole_crop, without_margin

_SMALLEST_PICTURE_PX = 24
_ENOUGH_PX, _ENOUGH_IN_HASTE_PX = 2 * CROP_HEIGHT, 120  # A JPEG is decoded no larger than it need be.
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 93, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


@dataclass(frozen=True, slots=True)
class Description:
    """Embeddings are signed bytes."""

    coarse: bytes  # Upright and then turned round, so that a crop need be embedded only one way up.
    fine: bytes  # Empty if it was described in haste, until the card is first a candidate.
    thumbnail: bytes  # A JPEG, upright, or after a clockwise quarter turn for a landscape card.
    aspect: float  # Of the picture as it is stored: width over height.


def _packed(grids: list[Grid]) -> bytes:
    return b"".join(np.rint(grid * (127 / max(np.abs(grid).max(), 1e-9))).astype(np.int8).tobytes() for grid in grids)


def unit_rows(packed: Grid) -> Grid:
    rows = packed.astype(np.float32)
    rows *= (1 / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-9))[:, None]
    return rows


def unpacked(packed: bytes) -> Grid:
    vector = np.frombuffer(packed, np.int8).astype(np.float32)
    return np.asarray(vector * (1 / math.sqrt(vector @ vector + 1e-9)))


def _embedded(image: Image.Image, embedders: Embedders, in_haste: bool) -> tuple[Description, float]:
    crop = whole_crop(image)
    ways = embedders.coarse.embed([crop, cv2.flip(crop, -1)])
    thumbnail = cv2.imencode(".jpg", cv2.resize(crop, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA), _JPEG)[1]
    coarse, fine = (
        _packed([way.grid for way in ways]),
        b"" if in_haste else _packed([embedders.fine.embed([crop])[0].grid]),
    )
    return Description(coarse, fine, thumbnail.tobytes(), image.width / image.height), ways[0].face


def describe(path: Path, embedders: Embedders, in_haste: bool = False) -> Description:
    image = without_margin(open_picture(path, enough_px=_ENOUGH_IN_HASTE_PX if in_haste else _ENOUGH_PX))
    if min(image.size) < _SMALLEST_PICTURE_PX:
        raise InputError(f"{path} is under {_SMALLEST_PICTURE_PX} px a side. Use a larger picture.")
    description, face = _embedded(image, embedders, in_haste)
    card = cut_from_photo(path) if face <= A_FACE or may_be_a_photo(image) else None
    return _embedded(card, embedders, in_haste)[0] if card else description
