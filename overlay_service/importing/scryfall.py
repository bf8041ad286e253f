"""Magic cards from Scryfall."""

import logging
import re
from collections.abc import Iterable
from functools import partial

import msgspec
from yarl import URL

from overlay_service.cards.catalogue import spoken
from overlay_service.errors import InputError
from overlay_service.importing.manners import SCRYFALL
from overlay_service.importing.offer import Offer, Wish, batches
from overlay_service.importing.scryfall_cards import Card, Page, offers_of, read_bulk
from overlay_service.importing.web import Order, Web

log = logging.getLogger(__name__)

ADDRESS = "https://api.scryfall.com"
LANGUAGES = ("de", "es", "fr", "it", "ja", "ko", "pt", "ru", "zhs", "zht")
_A_COLLECTION = 75
_A_SEARCH = 18  # Ids: a query may be 1,000 characters long.
_A_WHOLE_LANGUAGE = 3000  # With more cards than this, listing all of a language takes fewer requests.
_MOST_PAGES = 1000
_MOST_GUESSES = 20


class _Bulk(msgspec.Struct):
    type: str
    jsonl_download_uri: str | None = None
    download_uri: str | None = None


class _Listing(msgspec.Struct):
    data: list[_Bulk]


def _front(name: str) -> str:
    """Scryfall finds a card by its front face, and not by "Front // Back"."""
    return name.partition(" // ")[0]


def _names_of(cards: Iterable[Card]) -> set[str]:
    faces = (face for card in cards for face in (card, *(card.card_faces or ())))
    return {spoken(known or "") for one in faces for known in (one.name, one.flavor_name)}


def _is_missing(name: str, found: set[str]) -> bool:
    return spoken(_front(name)) not in found


class _Scryfall:
    def __init__(self, web: Web, address: URL) -> None:
        self._web, self._address = web, address
        self._ask = partial(web.json, manners=SCRYFALL)

    async def search(self, query: str, unique: str = "prints", label: str = "") -> list[Card]:
        options = {"q": query, "unique": unique, "include_extras": "true", "include_variations": "true"}
        cards: list[Card] = []
        show = self._web.show(label) if label else lambda *_: None
        for number in range(1, _MOST_PAGES):
            address = (self._address / "cards/search").with_query(options | {"page": str(number)})
            page = await self._ask(address, Page, nothing_if=404)
            cards += page.data if page else []
            show(len(cards), page.total_cards if page else None)
            if not (page and page.has_more and page.data):
                break
        return [card for card in cards if not card.digital]

    async def collection(self, key: str, values: Iterable[str]) -> list[Card]:
        address, cards = self._address / "cards/collection", []
        for batch in batches(sorted(set(values)), _A_COLLECTION):
            page = await self._ask(address, Page, body={"identifiers": [{key: value} for value in batch]})
            cards += page.data if page else []
        return cards

    async def printings(self, cards: Iterable[Card], label: str, more: str = "", unique: str = "prints") -> list[Card]:
        groups = batches(sorted({card.identity for card in cards}), _A_SEARCH)
        queries = [f"({' or '.join(f'oracleid:{identity}' for identity in group)}){more}" for group in groups]
        return [
            card
            for found in await self._web.each(label, queries, partial(self.search, unique=unique))
            for card in found
        ]

    async def named(self, names: list[str]) -> list[Card]:
        cards = await self.collection("name", map(_front, names))
        found = _names_of(cards)
        halved = [name.partition("/")[0] for name in names if "/" in _front(name) and _is_missing(name, found)]
        cards += await self.collection("name", halved)  # MTGO's "Fire/Ice".
        found = _names_of(cards)
        missing = [name for name in names if _is_missing(name, found) and _is_missing(name.partition("/")[0], found)]
        for name in missing[:_MOST_GUESSES]:
            address = (self._address / "cards/named").with_query(fuzzy=name)
            if meant := await self._ask(address, Card, nothing_if=404):
                log.warning("Scryfall has no card called %r. Did you mean %r?", name, meant.name)
        return cards

    async def of_set(self, code: str) -> list[Card]:
        is_a_code = re.fullmatch(r"[a-z0-9]{2,6}", code := code.lower())
        if not (cards := await self.search(f"e:{code}", label=f"Listing {code.upper()}") if is_a_code else []):
            raise InputError(f"Scryfall has no paper set {code!r}. Give --set a set's code, such as KHM.")
        return cards

    async def everything(self) -> list[Card]:
        listing = await self._ask(self._address / "bulk-data", _Listing)
        files = (one for one in (listing.data if listing else ()) if one.type == "unique_artwork")
        if not (address := next((one.jsonl_download_uri or one.download_uri for one in files), None)):
            raise InputError("Scryfall lists no bulk file that Tablecast knows. Upgrade Tablecast, or import by --set.")
        read = partial(read_bulk, source="Scryfall's bulk file")
        return list((await self._web.file(Order(address, read, most_mb=1000, label="Bulk file (MB)"))).content)

    async def translated(self, cards: list[Card], language: str) -> dict[str, Card]:
        label = f"Translating to {language}"
        if len({card.identity for card in cards}) > _A_WHOLE_LANGUAGE:
            found = await self.search(f"lang:{language}", "cards", label)
        else:
            found = await self.printings(cards, label, f" lang:{language}", "cards")
        return {card.identity: card for card in found if card.lang == language}


async def offers(web: Web, address: URL, wish: Wish) -> list[Offer]:
    scryfall = _Scryfall(web, address)
    cards = [card for code in wish.sets for card in await scryfall.of_set(code)]
    if wish.search:
        if not (found := await scryfall.search(wish.search, label="Searching")):
            raise InputError(f"Scryfall has no paper card that matches {wish.search!r}. Try the search on its site.")
        cards += found
    known = {card.id for card in cards}
    cards += await scryfall.collection("id", (part for card in cards for part in card.helpers if part not in known))
    if listed := await scryfall.named(list(dict.fromkeys(entry.name for entry in wish.entries))):
        listed += await scryfall.collection("id", (part for card in listed for part in card.helpers))
        cards += await scryfall.printings(listed, "Listing every printing")
    cards += await scryfall.everything() if wish.everything else []
    return offers_of(cards, {language: await scryfall.translated(cards, language) for language in wish.languages})
