"""Pokémon: what is attached to each, and its decks."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from overlay_service.games.board import Board, Card
from overlay_service.games.legality import Listed, over_the_limit, size_problem
from overlay_service.games.lore import Facts

_TOOL = re.compile(r"\b(?:tool|outil)\b", re.IGNORECASE)


def read_card(card: Facts) -> dict[str, str]:
    """A "Pokémon Tool" is no Pokémon, and the oldest Trainers are Items that do not say so."""
    kind = f"{card.fields.get('type', '')} {card.fields.get('subtype', '')}".strip()
    subtype = "Tool" if _TOOL.search(kind) else "Item" if kind.casefold() == "trainer" else None
    return {"type": "Trainer", "subtype": subtype} if subtype else {}


def notes(board: Board, card: Card) -> dict[str, Any]:
    hp = card.number("hp")
    may_have_more = any("HP" in one.text for one in (*board.attached(card), *board.find("stadium")))
    is_out = hp is not None and card.counters.get("damage", 0) >= hp and not may_have_more
    return {"states": ["Knocked Out"] * is_out}


def layer(board: Board) -> dict[str, Any]:
    def described(pokemon: Card) -> dict[str, Any]:
        attached = board.attached(pokemon)
        return {
            "instance": pokemon.instance,
            "energy": Counter(one.name for one in attached if "energy" in one.kinds),
            "tools": [one.name for one in attached if "tool" in one.kinds],
            "evolved_from": [one.name for one in attached if "pokemon" in one.kinds],
        }

    in_play = board.find("active") + board.find("bench")
    alone = [card for card in in_play if card.name and card.attached_to is None]
    return {"pokemon": [described(card) for card in alone if not card.is_any(("energy", "tool"))]}


def check_deck(cards: Sequence[Listed]) -> list[str]:
    def is_basic_energy(card: Listed) -> bool:
        return "energy" in card.kinds and card.fields.get("subtype") != "Special"

    return [
        *size_problem("The deck", cards, 60, 60),
        *over_the_limit((one for one in cards if not is_basic_energy(one)), 4),
    ]
