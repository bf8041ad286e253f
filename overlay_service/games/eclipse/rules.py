"""Eclipse: the cards that nobody has seen, and the hands as they are laid down."""

from collections import Counter
from typing import Any

from overlay_service.games.board import Board


def _hand(board: Board, player: int) -> list[dict[str, Any]]:
    cards = [card for card in board.find("hand", player) if card.name]
    counts, multipliers, lines = Counter(card.name for card in cards), board.settings["multipliers"], []
    for name, card in {card.name: card for card in cards}.items():
        count, each, is_item = counts[name], card.number("points") or 0, "item" in card.kinds
        multiplier = multipliers[min(count, len(multipliers)) - 1] if is_item else 1
        points = each * multiplier * (count if board.settings["joint_points"] or not is_item else 1)
        lines.append({"name": name, "count": count, "each": each, "multiplier": multiplier, "points": points})
    return sorted(lines, key=lambda line: (-line["points"], line["name"]))


def scores(board: Board) -> list[int | None]:
    hands = (_hand(board, player) for player in range(len(board.players)))
    return [sum(line["points"] for line in hand) if hand else None for hand in hands]


def layer(board: Board) -> dict[str, Any]:
    seen = Counter(card.name for card in (*board.find("hand"), *board.piles.get(("discard", None), ())))
    left = {card.name: (card.number("copies") or 0) - seen[card.name] for card in board.library}
    return {
        "unseen": [{"name": name, "count": count} for name, count in left.items() if count > 0],
        "hands": [_hand(board, player) for player in range(len(board.players))],
    }


def is_over(board: Board) -> bool:
    """One hand alone may have been shown to a Succubus, and a lone monster may be a spell that is being cast."""
    hands = [[card for card in board.find("hand", player) if card.name] for player in range(len(board.players))]
    is_a_spell = any(len(hand) == 1 and "monster" in hand[0].kinds for hand in hands)
    return all(hands) and not (is_a_spell and layer(board)["unseen"])
