"""Yu-Gi-Oh! cards from YGOPRODeck. It asks that its data be kept locally, so all of it is fetched at once."""

from collections.abc import Iterator, Mapping

import msgspec
from yarl import URL

from overlay_service.cards.catalogue import spoken
from overlay_service.cards.writing import file_name
from overlay_service.errors import InputError
from overlay_service.importing.manners import YGOPRODECK
from overlay_service.importing.offer import Offer, Wish, printing_of
from overlay_service.importing.web import Web

ADDRESS = "https://db.ygoprodeck.com/api/v7"
LANGUAGES = ("de", "fr", "it", "pt")


class _Artwork(msgspec.Struct):
    id: int
    image_url: str | None = None


class _Release(msgspec.Struct):
    set_name: str = ""
    set_code: str = ""


class Card(msgspec.Struct):
    id: int
    name: str
    type: str | None = None
    desc: str | None = None
    race: str | None = None
    attribute: str | None = None
    archetype: str | None = None
    atk: int | None = None
    defence: int | None = msgspec.field(default=None, name="def")
    level: int | None = None
    linkval: int | None = None
    card_images: list[_Artwork] = []
    card_sets: list[_Release] | None = None

    @property
    def passcodes(self) -> list[str]:
        """A deck file may use that of any artwork."""
        return list(dict.fromkeys(map(str, (self.id, *(artwork.id for artwork in self.card_images)))))

    def is_in(self, wanted: str) -> bool:
        releases = self.card_sets or ()
        return any(wanted in (spoken(one.set_name), spoken(one.set_code.partition("-")[0])) for one in releases)


class _Paging(msgspec.Struct):
    current_rows: int = 0
    next_page_offset: int | None = None


class Page(msgspec.Struct):
    data: list[Card]
    meta: _Paging = msgspec.field(default_factory=_Paging)


def offers_of(card: Card, translated: Mapping[str, Mapping[int, Card]]) -> Iterator[Offer]:
    details = {"type": card.type, "race": card.race, "attribute": card.attribute, "atk": card.atk, "def": card.defence}
    details |= {"level": card.level or card.linkval, "aliases": "|".join(card.passcodes[1:])}
    for language, known in translated.items():
        if other := next((known[int(code)] for code in card.passcodes if int(code) in known), None):
            details |= {f"name_{language}": other.name, f"text_{language}": (other.desc or "").replace("\r\n", "\n")}
    for artwork in card.card_images or [_Artwork(card.id)]:
        file = file_name(f"{artwork.id} {card.name}", suffix=".jpg")
        yield Offer(
            printing_of(file, str(card.id), card.name, "", card.desc or "", **details), artwork.image_url, YGOPRODECK
        )


async def _all_cards(web: Web, address: URL, **query: str) -> list[Card]:
    cards: list[Card] = []
    address, offset = (address / "cardinfo.php").with_query(query), 0
    while page := await web.json(address, Page, manners=YGOPRODECK, label="" if offset else "Card data (MB)"):
        cards += page.data
        if not page.data or (page.meta.next_page_offset or 0) <= offset:
            break
        offset = page.meta.next_page_offset or 0
        address = address.update_query(num=page.meta.current_rows, offset=offset)
    return cards


def _chosen(cards: list[Card], wish: Wish) -> Iterator[Card]:
    for name in wish.sets:
        wanted = spoken(name)
        if not (found := [card for card in cards if card.is_in(wanted)]):
            raise InputError(f"YGOPRODeck has no set {name!r}. Give --set a set's code or name, such as LOB.")
        yield from found
    if wish.search:
        words = spoken(wish.search)
        if not (found := [one for one in cards if words in spoken(one.name) or words == spoken(one.archetype or "")]):
            raise InputError(f"YGOPRODeck has no name or archetype like {wish.search!r}. Check its spelling.")
        yield from found
    listed = {spoken(entry.name) for entry in wish.entries}
    yield from (card for card in cards if wish.everything or listed & {spoken(card.name), *card.passcodes})


async def offers(web: Web, address: URL, wish: Wish) -> list[Offer]:
    chosen = {card.id: card for card in _chosen(await _all_cards(web, address), wish)}
    translated = {
        language: {card.id: card for card in await _all_cards(web, address, language=language)}
        for language in wish.languages
    }
    return [offer for card in chosen.values() for offer in offers_of(card, translated)]
