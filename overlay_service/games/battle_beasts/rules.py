"""Battle Beasts: stances, what equipment adds, and the best attack."""

from typing import Any

from overlay_service.games.battle_beasts.lines import Target, best_line
from overlay_service.games.board import Board, Card
from overlay_service.games.lore import Facts


def read_card(card: Facts) -> dict[str, str]:
    return {} if (cost := card.number("cost")) is None else {"cost": f"{{{cost}}}"}


def _defends(board: Board, beast: Card) -> bool:
    return bool(beast.tapped == board.settings["defenders_lie_sideways"])


def _equipped(board: Board, beast: Card, stat: str) -> int:
    fitting = (one for one in board.attached(beast) if one.fields.get("family") == beast.fields.get("family"))
    return sum(one.number(stat) or 0 for one in fitting)


def _value(board: Board, beast: Card) -> int:
    stat = "defence" if _defends(board, beast) else "attack"
    boost = beast.counters.get("boost", 0) if stat == "attack" else 0
    return (beast.number(stat) or 0) + _equipped(board, beast, stat) + boost


def _can_attack(board: Board, beast: Card) -> bool:
    return board.turn in (None, beast.owner) and not (_defends(board, beast) or beast.has_attacked)


def notes(board: Board, card: Card) -> dict[str, Any] | None:
    if "beast" not in card.kinds:
        return None
    return {
        "bonus": {stat: _equipped(board, card, stat) for stat in ("attack", "defence")},
        "states": ["defence stance" if _defends(board, card) else "attack stance"],
        "can_attack": _can_attack(board, card),
    }


def _hint(board: Board, player: int) -> dict[str, Any] | None:
    beasts = [card for card in board.find("field") if "beast" in card.kinds]
    own = [beast for beast in beasts if beast.owner == player and _can_attack(board, beast)]
    enemies, edge = [beast for beast in beasts if beast.owner != player], int(not board.settings["ties_destroy"])
    targets = [Target(_value(board, enemy) + edge, _defends(board, enemy)) for enemy in enemies]
    life = board.players[1 - player].life
    line = best_line([_value(board, beast) for beast in own], targets, life)
    strikes = [(enemies[target], team) for target, team in line.strikes] + [(None, line.at_player)] * bool(line.damage)
    player_hit = f"the player for {line.damage}"
    steps = [
        f"{' and '.join(str(own[one].name) for one in team)} on {enemy.name if enemy else player_hit}"
        for enemy, team in strikes
    ]
    attacks = [
        {"attackers": [own[one].instance for one in team], "target": enemy.instance if enemy else None}
        for enemy, team in strikes
    ]
    text = f"Best attack for {board.players[player].name}: {'; '.join(steps)}."
    return {"player": player, "text": text, "rating": line.rating, "attacks": attacks} if steps else None


def hints(board: Board) -> list[dict[str, Any]]:
    return list(filter(None, (_hint(board, player) for player in (0, 1) if len(board.players) == 2)))
