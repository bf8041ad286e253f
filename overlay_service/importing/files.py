"""What a file or a folder on this computer offers."""

import re
from dataclasses import replace
from pathlib import Path

import msgspec

from overlay_service.cards.folder import printings_in
from overlay_service.cards.printing import Printing
from overlay_service.cards.sheet import SHEET_NAME
from overlay_service.cards.writing import file_name
from overlay_service.errors import InputError
from overlay_service.importing import cockatrice, tabletop, ygoprodeck
from overlay_service.importing.archive import unpack
from overlay_service.importing.offer import Offer
from overlay_service.importing.scryfall_cards import offers_of, read_bulk
from overlay_service.pictures import PICTURE_SUFFIXES
from overlay_service.text import decoded, plain, read_limited

MAX_JSON_MB = 200
_KINDS = "a folder, a zip, a picture, Cockatrice XML, a Tabletop Simulator save or a Scryfall bulk file"
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".bz2", ".xz")


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(16_384).replace(b"\0", b"")  # So that UTF-16 looks like the rest.


def _picture_offer(printing: Printing, root: Path) -> Offer:
    *folders, name = (within := printing.path.relative_to(root)).parts
    file = file_name(*folders, Path(name).stem, suffix=within.suffix.lower())
    return Offer(replace(printing, file=file), printing.path)


def _of_folder(folder: Path, shown_as: Path, into: Path) -> list[Offer]:
    own = into.resolve()
    printings = printings_in(folder)
    if own != folder.resolve() and own.is_relative_to(folder.resolve()):
        inner = folder / own.relative_to(folder.resolve())
        printings = [printing for printing in printings if not printing.path.is_relative_to(inner)]
    others = sorted(file for pattern in ("[!.]*", "[!._]*/[!.]*") for file in folder.glob(pattern) if file.is_file())
    sheets = [file for file in others if file.name.lower() == SHEET_NAME]
    if len(sheets) == 1 and sheets[0].parent != folder and sheets[0].parent.resolve() != own:
        inside = [one for one in printings if one.path.is_relative_to(sheets[0].parent)]
        printings = [*printings_in(sheets[0].parent), *(set(printings) - set(inside))]
    databases = [one for one in others if one.suffix.lower() == ".xml" and cockatrice.ROOT.encode() in _start_of(one)]
    if databases and not sheets:
        return [offer for file in databases for offer in cockatrice.offers(file, [one.path for one in printings])]
    saves = [one for one in others if one.suffix.lower() == ".json" and b'"ObjectStates"' in _start_of(one)]
    if saves and not sheets and len(printings) <= len(saves):  # Each has a thumbnail beside it.
        return [offer for file in saves for offer in _of_json(file)]
    if not printings:
        raise InputError(f"{shown_as} has no pictures. Put a JPEG, PNG or WebP of each card in it.")
    return [_picture_offer(printing, folder) for printing in printings]


def _of_json(path: Path) -> list[Offer]:
    text = decoded(read_limited(path, MAX_JSON_MB, "Save the deck by itself."), path, "JSON")
    if '"card_images"' not in text[:100_000]:
        return tabletop.offers(text, path)
    try:
        cards = msgspec.json.decode(text, type=ygoprodeck.Page).data
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not YGOPRODeck's card data ({error}). Use `cards import ygoprodeck`.") from None
    return [offer for card in cards for offer in ygoprodeck.offers_of(card, {})]


def offers(path: Path, into: Path, scratch: Path) -> list[Offer]:
    if path.is_dir():
        return _of_folder(path, path, into)
    start, suffix = _start_of(path).lstrip(b"\xef\xbb\xbf\xff\xfe \r\n\t"), path.suffix.lower()
    if start.startswith(b"PK") or suffix == ".zip":
        return _of_folder(unpack(path, scratch), path, into)
    if suffix in PICTURE_SUFFIXES:
        return [_picture_offer(Printing(str(path), plain(path.stem), plain(path.stem)), path.parent)]
    if path.name.lower() == SHEET_NAME:
        return _of_folder(path.parent, path.parent, into)
    if suffix in _OTHER_ARCHIVES or ".tar" in path.suffixes:
        raise InputError(f"{path} is not a zip. Unpack it, and import the folder.")
    if start.startswith(b"<"):
        return cockatrice.offers(path)
    if start.startswith(b"\x1f\x8b") or re.search(rb'"object"\s*:\s*"card"', start):
        return offers_of(read_bulk(path, path), {})
    if start.startswith((b"{", b"[")):
        return _of_json(path)
    raise InputError(f"{path} is not {_KINDS}. If it is a decklist, name a service and add --deck.")
