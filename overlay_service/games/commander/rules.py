"""Commander's decks. The rest is as in Magic."""

from collections.abc import Sequence

from overlay_service.games.legality import Listed, over_the_limit, size_problem
from overlay_service.games.magic.rules import is_limited


def check_deck(cards: Sequence[Listed]) -> list[str]:
    # Some sites export the commander as a sideboard of one or two cards.
    is_led_from_the_side = sum(card.count for card in cards if card.section in ("side", "commander")) <= 2
    deck = [card for card in cards if card.section in ("main", "commander", "side" * is_led_from_the_side)]
    return [
        *size_problem("The deck, with its commander,", deck, 100, 100),
        *over_the_limit(filter(is_limited, deck), 1),
    ]
