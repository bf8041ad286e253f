"""Yu-Gi-Oh!: which monsters tell whose turn it is, and its decks."""

import re
from collections.abc import Sequence

from overlay_service.games.legality import Listed, over_the_limit, size_problem
from overlay_service.games.lore import Facts

_EXTRA_DECK_OR_TOKEN = re.compile(r"xyz|link|synchro|fusion|token", re.IGNORECASE)
_FROM_THE_HAND = re.compile(r"\(Quick Effect\): You can (?:discard this card|send this card from your hand)")


def read_card(card: Facts) -> dict[str, str]:
    kind = f"{card.fields.get('type', '')} {card.fields.get('subtype', '')}"
    read = {stat: "?" for stat in ("atk", "def") if card.number(stat) == -1}  # As YGOPRODeck writes it.
    if "monster" not in kind.casefold() or _EXTRA_DECK_OR_TOKEN.search(kind):
        return read
    if _FROM_THE_HAND.search(card.text):
        return read | {"subtype": f"{kind} Answer"}
    return read if "Quick Effect" in card.text else read | {"subtype": f"{kind} Summoned"}


def check_deck(cards: Sequence[Listed]) -> list[str]:
    return [
        *size_problem("The Main Deck", (card for card in cards if card.section == "main"), 40, 60),
        *size_problem("The Extra Deck", (card for card in cards if card.section == "extra"), 0, 15),
        *size_problem("The Side Deck", (card for card in cards if card.section == "side"), 0, 15),
        *over_the_limit(cards, 3),
    ]
