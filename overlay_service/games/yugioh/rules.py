"""Yu-Gi-Oh!'s decks."""

from collections.abc import Sequence

from overlay_service.games.legality import Listed, over_the_limit, size_problem


def check_deck(cards: Sequence[Listed]) -> list[str]:
    return [
        *size_problem("The Main Deck", (card for card in cards if card.section == "main"), 40, 60),
        *size_problem("The Extra Deck", (card for card in cards if card.section == "extra"), 0, 15),
        *size_problem("The Side Deck", (card for card in cards if card.section == "side"), 0, 15),
        *over_the_limit(cards, 3),
    ]
