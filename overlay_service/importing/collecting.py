"""From offers to pictures in the card folder."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from overlay_service.cards.writing import Addition
from overlay_service.errors import InputError
from overlay_service.geometry import Grid
from overlay_service.importing.addresses import UnavailableError
from overlay_service.importing.offer import MAX_PICTURES, Offer
from overlay_service.importing.sprites import cut_cell, is_unique, thumbnail
from overlay_service.importing.web import Order, UnreachableError, Web
from overlay_service.parallel import CORES, in_parallel
from overlay_service.pictures import open_picture, to_jpeg, to_picture
from overlay_service.vision.photos import cut_from_photo, without_margin

_MOST_PICTURE_MB = 60


@dataclass(slots=True)
class Collected:
    offers: list[Offer] = field(default_factory=list)  # Those that the folder now holds.
    skipped: list[str] = field(default_factory=list)
    cropped: int = 0


@dataclass(frozen=True, slots=True)
class _Picture:
    offer: Offer
    saved: bytes
    suffix: str = ".jpg"
    was_cropped: bool = False
    thumbnail: Grid | None = None


def _check_picture(address: str, file: Path) -> None:
    try:
        open_picture(file, enough_px=1)
    except InputError as error:
        raise UnavailableError(str(error).replace(str(file), address[:150]).partition(". ")[0] + ".") from None


async def _download(web: Web, offers: list[Offer], skips_unreachable: bool) -> dict[str | Path, Path | str]:
    """For each source, its file or why there is none."""

    async def fetch(offer: Offer) -> Path | str:
        address = str(offer.source)
        try:
            order = Order(address, partial(_check_picture, address), offer.manners, most_mb=_MOST_PICTURE_MB)
            return (await web.file(order)).path
        except UnavailableError as error:
            return str(error)
        except UnreachableError as error:
            if skips_unreachable:
                return str(error)
            raise UnreachableError(f"{error} Or add --skip-unreachable, to do without those pictures.") from None

    remote = {offer.source: offer for offer in offers if isinstance(offer.source, str)}
    files = await web.each("Downloading pictures", list(remote.values()), fetch)
    local: dict[str | Path, Path | str] = {
        offer.source: offer.source for offer in offers if isinstance(offer.source, Path)
    }
    return {**local, **dict(zip(remote, files, strict=True))}


def _jpeg(card: Image.Image) -> bytes:
    return to_jpeg(to_picture(without_margin(card)), quality=93)


def _pictures(file: Path, offers: list[Offer]) -> list[_Picture]:
    """A picture that needs nothing done to it is copied byte for byte."""
    if any(offer.cell for offer in offers):
        sheet = open_picture(file)
        cards = [cut_cell(sheet, offer.cell) if offer.cell else sheet for offer in offers]
        return [
            _Picture(offer, _jpeg(card), thumbnail=thumbnail(card)) for offer, card in zip(offers, cards, strict=True)
        ]
    if isinstance(offers[0].source, Path) and (card := cut_from_photo(file)):
        return [_Picture(offer, _jpeg(card), was_cropped=True) for offer in offers]
    saved = file.read_bytes()
    return [_Picture(offer, saved, PurePosixPath(offer.printing.file).suffix) for offer in offers]


def _prepared(by_file: dict[Path, list[Offer]], web: Web, skipped: list[str]) -> Iterator[_Picture]:
    def attempt(file: Path) -> list[_Picture] | InputError:
        try:
            return _pictures(file, by_file[file])
        except InputError as error:
            return error

    show, files, backs, seen = web.show("Adding pictures"), list(by_file), [], []
    has_sheets = any(offers[0].cell for offers in by_file.values())  # One can take hundreds of megabytes.
    for done, made in enumerate(in_parallel(attempt, by_file, 1 if has_sheets else CORES), 1):
        if isinstance(made, InputError):
            skipped.append(f"{by_file[files[done - 1]][0].printing.name}: {made}")
        else:
            backs += [one for one in made if one.offer.only_if_unique]
            seen += [one.thumbnail for one in made if one.thumbnail is not None]
            yield from (one for one in made if not one.offer.only_if_unique)
        show(done, len(by_file))
    # Naming a back that several cards share would put a face-down card on air, and most likely the wrong one.
    if len(backs) > 1:
        thumbnails = np.array(seen)
        yield from (one for one in backs if one.thumbnail is not None and is_unique(one.thumbnail, thumbnails))


async def collect(
    offers: list[Offer], addition: Addition, web: Web, skips_unreachable: bool, from_service: bool
) -> Collected:
    """A service's file names stand for one picture for ever, so those that the folder has are not fetched."""
    if len(offers) > MAX_PICTURES:
        raise InputError(f"That is {len(offers)} pictures, and the limit is {MAX_PICTURES}. Import fewer sets.")
    collected, wanted = Collected(), []
    sources = Counter(offer.printing.file for offer in offers)
    for offer in offers:
        file = offer.printing.file
        if from_service and sources[file] == 1 and addition.holds(file):
            addition.describe(offer.printing.as_row(file))
            collected.offers.append(offer)
        elif offer.source:
            wanted.append(offer)
        else:
            collected.skipped.append(f"{offer.printing.name}: {offer.problem}")
    files, by_file = await _download(web, wanted, skips_unreachable), defaultdict(list)
    for offer in wanted:
        if isinstance(found := files[offer.source or ""], Path):
            by_file[found].append(offer)
        else:
            collected.skipped.append(f"{offer.printing.name}: {found}")
    for picture in _prepared(by_file, web, collected.skipped):
        printing = picture.offer.printing
        addition.add(printing.as_row(str(PurePosixPath(printing.file).with_suffix(picture.suffix))), picture.saved)
        collected.offers.append(picture.offer)
        collected.cropped += picture.was_cropped
        await asyncio.sleep(0)  # Ctrl-C arrives as a cancellation.
    return collected
