"""The known cards, embedded and ready to be compared with."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from overlay_service.cards.folder import Printing, read_card_folder
from overlay_service.errors import InputError
from overlay_service.geometry import Grid
from overlay_service.pictures import Picture, open_picture, to_picture
from overlay_service.vision.cache import EmbeddingCache
from overlay_service.vision.crops import detail
from overlay_service.vision.networks import CROP_HEIGHT, CROP_WIDTH, Embedder

log = logging.getLogger(__name__)

Progress = Callable[[Sequence[Printing]], Iterable[Printing]]
_SMALLEST_PICTURE_PX = 24
_WARN_EVERY_S = 60
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|(?: -)? [Cc]opy(?: \d+)?)+$")  # As browsers and file managers add them.
_SAME_PICTURE = 0.9
_SYMMETRICAL = 0.6  # Likeness to its own half turn; pips and emblems are above it, framed art far below.


@dataclass(frozen=True, slots=True)
class Reference:
    """What a close comparison with one printing needs."""

    printing: Printing
    image: str  # The picture's hash, by which pages ask for it.
    aspect: float  # Of the picture as it is stored: width over height.
    symmetrical: bool
    detail: Grid
    fine: Grid


def _upright_crop(path: Path) -> tuple[Picture, float]:
    image = open_picture(path, enough_px=2 * CROP_HEIGHT)
    if image.mode == "RGBA":
        image = image.crop(image.getbbox())  # Renders often come with a transparent margin.
    if min(image.size) < _SMALLEST_PICTURE_PX:
        raise InputError(f"{path} is under {_SMALLEST_PICTURE_PX} px a side. Use a larger picture.")
    picture, aspect = to_picture(image), image.width / image.height
    if aspect > 1:
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
    return cv2.resize(picture, (CROP_WIDTH, CROP_HEIGHT), interpolation=cv2.INTER_AREA), aspect


class Gallery:
    def __init__(self, printings: dict[str, Printing], vectors: Grid, embedder: Embedder) -> None:
        self.printings = printings  # By the picture's hash, in the order of the vectors.
        self.vectors = vectors
        self.embedder = embedder
        self._images = list(printings)
        self._name_numbers = {printing.name: number for number, printing in enumerate(printings.values())}
        self._names = np.array([self._name_numbers[printing.name] for printing in printings.values()])
        self._cached_reference = lru_cache(maxsize=400)(self._load_reference)
        self._warned_at = -math.inf
        self.failing = False  # The last picture that was needed could not be read.

    def not_named(self, name: str) -> Grid:
        """Which of the vectors belong to other names."""
        return np.asarray(self._names != self._name_numbers[name])

    def reference(self, index: int) -> Reference | None:
        """None while its picture cannot be read, as when a memory stick is pulled out."""
        try:
            return self._cached_reference(index)
        except InputError as error:
            if time.monotonic() > self._warned_at + _WARN_EVERY_S:
                log.warning("%s Cards are named only while their pictures are in the card folder.", error)
                self._warned_at = time.monotonic()
            self.failing = True
            return None

    def _load_reference(self, index: int) -> Reference:
        image = self._images[index]
        crop, aspect = _upright_crop(self.printings[image].path)
        self.failing = False
        fine, turned = (embedding.fine for embedding in self.embedder.embed([crop, crop[::-1, ::-1]]))
        symmetrical = bool(fine @ turned > _SYMMETRICAL)
        return Reference(self.printings[image], image, aspect, symmetrical, detail(crop), fine)


def _by_picture(printings: list[Printing], cache: EmbeddingCache, problems: list[str]) -> dict[str, Printing]:
    unique: dict[str, Printing] = {}
    # The shorter name first, so that "Forest" wins over "Forest - Copy".
    for printing in sorted(printings, key=lambda printing: len(printing.name)):
        try:
            kept = unique.setdefault(cache.digest(printing.path), printing)
        except OSError as error:
            problems.append(f"{printing.path} cannot be read ({error.strerror}).")
            continue
        if kept.name != printing.name:
            problems.append(f"{printing.path} is the same file as {kept.path}. Give each card its own picture.")
    return unique


def _without_second_downloads(printings: dict[str, Printing], vectors: dict[str, Grid]) -> dict[str, Printing]:
    """Under its own name, a second copy of a picture would be a rival that the first can never lead."""
    originals = {printing.name: image for image, printing in printings.items()}

    def is_copy(image: str, name: str) -> bool:
        original = originals.get(_COPY_MARK.sub("", name), image)
        return printings[original].name != name and bool(vectors[original] @ vectors[image] > _SAME_PICTURE)

    return {image: printing for image, printing in printings.items() if not is_copy(image, printing.name)}


def load_gallery(folder: Path, data_dir: Path, embedder: Embedder, progress: Progress = iter) -> Gallery:
    """Pictures not seen before are embedded, through `progress`. A broken one is a warning."""
    listed = read_card_folder(folder)
    problems: list[str] = []
    with closing(EmbeddingCache(data_dir, embedder.digest)) as cache:
        printings = _by_picture(listed, cache, problems)
        vectors = {image: vector for image in printings if (vector := cache.get(image)) is not None}
        new = {printing: image for image, printing in printings.items() if image not in vectors}
        for printing in progress(list(new)) if new else ():
            try:
                crop, _ = _upright_crop(printing.path)
            except InputError as error:
                problems.append(str(error))
                continue
            vectors[new[printing]] = embedder.embed([crop])[0].coarse.astype(np.float16)
            cache.put(new[printing], vectors[new[printing]])
    if not vectors:
        raise InputError(f"No picture in the card folder {folder} can be read. {problems[0]}")
    for problem in problems:
        log.warning("Skipped a card: %s", problem)
    usable = _without_second_downloads({image: printings[image] for image in printings if image in vectors}, vectors)
    return Gallery(usable, np.array([vectors[image] for image in usable], np.float32), embedder)
