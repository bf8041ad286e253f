"""Pokémon cards from TCGdex."""

from functools import partial
from urllib.parse import quote

from yarl import URL

from overlay_service.cards.catalogue import collector_number, spoken
from overlay_service.decks.decklist import Entry
from overlay_service.errors import InputError
from overlay_service.importing.offer import Offer, Wish
from overlay_service.importing.tcgdex_cards import PROMO_SETS, Brief, Card, CardSet, offer_of
from overlay_service.importing.web import DAY_S, Web

ADDRESS = "https://api.tcgdex.net/v2"
LANGUAGES = ("de", "es", "fr", "it", "pt")
_CARD_FRESH_S = 90 * DAY_S  # A printed card does not change, and Standard is thousands of requests.


class _Tcgdex:
    def __init__(self, web: Web, address: URL) -> None:
        self._web, self._address = web, address

    def _at(self, language: str, kind: str, key: str) -> URL:
        return self._address.joinpath(language, kind, quote(key, safe="%"), encoded=True)

    async def listed(self, kind: str, query: dict[str, str]) -> list[Brief]:
        found = await self._web.json((self._address / "en" / kind).with_query(query), list[Brief], nothing_if=404)
        return [brief for brief in found or () if "/tcgp/" not in (brief.image or "")]  # Pocket's are not on paper.

    async def card(self, key: str, language: str = "en") -> Card | None:
        return await self._web.json(self._at(language, "cards", key), Card, nothing_if=404, fresh_s=_CARD_FRESH_S)

    async def cards(self, briefs: list[Brief], label: str) -> list[Card]:
        return list(filter(None, await self._web.each(label, list({one.id: None for one in briefs}), self.card)))

    async def set_of(self, key: str) -> CardSet | None:
        return await self._web.json(self._at("en", "sets", key), CardSet, nothing_if=404)

    async def sets_called(self, code: str) -> list[CardSet]:
        """By a decklist's code, which a set shares with its gallery of secret cards; or by its id or name."""
        keys = [PROMO_SETS[code.upper()]] if code.upper() in PROMO_SETS else []
        for field in ("abbreviation.official", "tcgOnline"):
            keys = keys or [brief.id for brief in await self.listed("sets", {field: f"eq:{code.upper()}"})]
        return [found for key in keys or [code.lower()] if (found := await self.set_of(key))]

    async def of_entry(self, entry: Entry) -> list[Card]:
        """The listed card in all its printings, or all cards of that name if the list does not say which."""
        sets = await self.sets_called(entry.set) if entry.set else []
        number = collector_number(entry.number)
        listed = [one for found in sets for one in found.cards if collector_number(str(one.local_id)) == number]
        card = await self.card(listed[0].id) if listed else None
        if card and spoken(card.title) == spoken(entry.name):
            return [card, *(other for other in await self.called(card.title) if other.identity == card.identity)]
        # Either the number is wrong, or the name is in another language.
        return await self.called(entry.name) or ([card] if card else [])

    async def called(self, name: str) -> list[Card]:
        briefs = await self.listed("cards", {"name": name})
        keys = [brief.id for brief in briefs if spoken(brief.name.partition(" (")[0]) == spoken(name)]
        return [card for key in keys if (card := await self.card(key))]


async def offers(web: Web, address: URL, wish: Wish) -> list[Offer]:
    tcgdex, briefs = _Tcgdex(web, address), []
    for code in wish.sets:
        if not (sets := await tcgdex.sets_called(code)):
            raise InputError(f"TCGdex has no set {code!r}. Give --set its code in decklists, such as SVI, or its id.")
        briefs += [brief for found in sets for brief in found.cards]
    if wish.standard:
        briefs += await tcgdex.listed("cards", {"legal.standard": "true"})
    if wish.search:
        briefs += await tcgdex.listed("cards", {"name": wish.search})
    of_decks = await web.each("Listing every printing", wish.entries, tcgdex.of_entry)
    found = [*await tcgdex.cards(briefs, "Card data"), *(card for cards in of_decks for card in cards)]
    cards = {card.id: card for card in found}
    keys = sorted({card.set.id for card in found})
    card_sets = dict(zip(keys, await web.each("Set data", keys, tcgdex.set_of), strict=True))
    translated: dict[str, dict[str, Card]] = {card.identity: {} for card in found}
    for language in wish.languages:
        others = await web.each(f"Translating to {language}", list(cards), partial(tcgdex.card, language=language))
        for card, other in zip(cards.values(), others, strict=True):
            translated[card.identity] |= {language: other} if other else {}
    return [
        offer_of(one, card_sets[one.set.id] or CardSet(one.set.id), translated[one.identity]) for one in cards.values()
    ]
