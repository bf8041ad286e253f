"""Whether a decklist is legal, as far as the game's rules say."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from overlay_service.cards.catalogue import Catalogue
from overlay_service.cards.printing import Printing
from overlay_service.decks.decklist import Decklist
from overlay_service.games.lore import Facts, Lore


@dataclass(frozen=True, slots=True, kw_only=True)
class Listed(Facts):
    count: int
    section: str


def problems_with(deck: Decklist, catalogue: Catalogue | None, lore: Lore) -> list[str]:
    cards = []
    for entry in deck.played if lore.game.rules.has("check_deck") else ():
        found = catalogue.find(entry.name, entry.set, entry.number) if catalogue else None
        facts = lore.read(found or Printing("", entry.name, entry.name))
        cards.append(
            Listed(
                name=facts.name,
                text=facts.text,
                kinds=facts.kinds,
                fields=facts.fields,
                count=entry.count,
                section=entry.section,
            )
        )
    return lore.game.rules.ask("check_deck", list[str], [], cards)


def size_problem(part: str, cards: Iterable[Listed], fewest: int, most: int | None = None) -> list[str]:
    size = sum(card.count for card in cards)
    allowed = f"exactly {most}" if fewest == most else f"{fewest} or more" if most is None else f"{fewest} to {most}"
    is_fine = size >= fewest and (most is None or size <= most)
    return [] if is_fine else [f"{part} has {size} card(s), and must have {allowed}."]


def over_the_limit(cards: Iterable[Listed], most: int) -> list[str]:
    copies: Counter[str | None] = Counter()
    for card in cards:
        copies[card.name] += card.count
    return [f"There are {count} of {name}, and the limit is {most}." for name, count in copies.items() if count > most]
