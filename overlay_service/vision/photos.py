"""Telling a phone's photo of a card on a table from a scan, and finding the card in it."""

import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture, open_picture, portrait, scaled, to_picture
from overlay_service.vision.cutting import cut_out, snapped, upright
from overlay_service.vision.detector import Detection, Detector
from overlay_service.vision.networks import CROP_HEIGHT, CROP_WIDTH, CropNetwork
from overlay_service.vision.providers import Provider

A_FACE = 0.5
_SEARCHED_PX, _CUT_FROM_PX = 500, 1400
_SCAN_SHAPES = (0.68, 0.735)  # Short side over long, from Yu-Gi-Oh! to Magic with a little to spare.
_CAMERA_SHAPES = (3 / 4, 9 / 16, 1)
_CARD_SHAPES = (0.56, 0.86)
_GUESSES = (0.72, 0.45, 0.27)  # The card's length, as a share of the photo's.
_SURE_QUALITY = 0.6
_MOST_OF_A_PHOTO = 0.72  # What a scan's border leaves is more.
_PLAIN_TABLE = 55  # Of 255: how far its grain strays from an even fall of light.


@cache
def _embedder() -> CropNetwork:
    """These two are on the CPU, where any thread may use them."""
    return CropNetwork("embedder", 1, Provider.CPU)


@cache
def _detector() -> Detector:
    return Detector(threads=1)


def _slenderness(width: float, height: float) -> float:
    return min(width, height) / max(width, height)


def _lies_on_a_plain_table(picture: Picture, fractions: Quad) -> bool:
    side = 48
    if geometry.width(fractions) * geometry.length(fractions) > _MOST_OF_A_PHOTO:
        return False
    card = np.rint(geometry.grown(fractions, 1.08) * side).astype(np.int32)
    y, x = np.nonzero(cv2.fillConvexPoly(np.ones((side, side), np.uint8), card, (0,)))
    colours, light = scaled(picture, side, side)[y, x], np.column_stack([x**0, x, y, x * x, x * y, y * y])
    grain = colours - light @ np.linalg.lstsq(light, colours)[0]
    return bool(np.percentile(np.abs(grain).max(axis=1), 98) < _PLAIN_TABLE)


def _is_part_of_the_design(quad: Quad, width: int, height: int) -> bool:
    """A scan's frame or art window is squarely in its middle, as no hand holds a phone."""
    is_square_on = abs(math.remainder(geometry.angle(quad), math.pi / 2)) < 0.012
    is_in_the_middle = abs(geometry.centre(quad)[0] / width - 0.5) < 0.012
    fills_its_width = np.ptp(quad[:, 0]) > 0.6 * width
    is_from_a_camera = any(abs(_slenderness(width, height) - shape) < 0.004 for shape in _CAMERA_SHAPES)
    return bool(is_square_on and is_in_the_middle and fills_its_width and not is_from_a_camera)


def _lone_card(picture: Picture, detector: Detector) -> Detection | None:
    for share in _GUESSES:
        guess = share * max(picture.shape[:2])
        found = [one for one in detector.detect(picture, guess) if one.quality > _SURE_QUALITY]
        if found:
            again = detector.detect(picture, geometry.length(found[0].quad))
            sure = [one for one in again if one.quality > _SURE_QUALITY]
            return sure[0] if len(sure) == 1 else None
    return None


def may_be_a_photo(image: Image.Image) -> bool:
    return not _SCAN_SHAPES[0] < _slenderness(*image.size) < _SCAN_SHAPES[1] or ExifTags.Base.Make in image.getexif()


def card_in_photo(picture: Picture, may_be_a_scan: bool) -> Quad | None:
    """Its corners, as fractions of the picture, from the top left as it lies. None for a picture that is all card."""
    height, width = picture.shape[:2]
    if not (found := _lone_card(picture, _detector())):
        return None
    if may_be_a_scan and not _lies_on_a_plain_table(picture, found.quad / (width, height)):
        return None
    quad, sharpness = snapped(picture, found.quad, is_alone=True)
    fractions, sides = upright(quad) / (width, height), (geometry.width(quad), geometry.length(quad))
    is_whole = bool(sharpness and fractions.min() > 0 and fractions.max() < 1)
    is_card_shaped = _CARD_SHAPES[0] < _slenderness(*sides) < _CARD_SHAPES[1]
    is_a_frame = may_be_a_scan and _is_part_of_the_design(quad, width, height)
    is_a_card = is_whole and is_card_shaped and math.prod(sides) < _MOST_OF_A_PHOTO * width * height and not is_a_frame
    return fractions if is_a_card else None


def whole_crop(image: Image.Image) -> Picture:
    """The whole picture as the networks take a card."""
    return cv2.resize(portrait(to_picture(image)), (CROP_WIDTH, CROP_HEIGHT), interpolation=cv2.INTER_AREA)


def without_margin(image: Image.Image) -> Image.Image:
    """Renders often come with a transparent one."""
    return image.crop(image.getbbox()) if image.mode == "RGBA" else image


def cut_from_photo(path: Path) -> Image.Image | None:
    """The card alone, squared up. None if the picture is all card already."""
    image = open_picture(path, enough_px=_SEARCHED_PX)
    if without_margin(image).size != image.size:
        return None
    passes_for_a_face = _embedder().embed([whole_crop(image)])[0].face > A_FACE
    if passes_for_a_face and not may_be_a_photo(image):
        return None
    if (fractions := card_in_photo(to_picture(image), passes_for_a_face or not may_be_a_photo(image))) is None:
        return None
    image = open_picture(path, enough_px=_CUT_FROM_PX)
    return Image.fromarray(cut_out(to_picture(image), (fractions * image.size).astype(np.float32))[..., ::-1])
