"""The three levels of computer player in Battle Beasts: how each builds a deck, spends its points and attacks."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from overlay_service.games.battle_beasts.lines import Line, Target, best_line
from overlay_service.simulate.games.tabletop import Card

DECK_SIZE, MOST_COPIES = 24, 3

_QUOTAS = {"attacker": 10, "defender": 6, "equipment": 4, "spell": 4}
_COST_BANDS = ((1,), (2, 3), (4, 5))


def _strength(card: Card) -> int:
    return max(card.number("attack"), card.number("defence"), card.number("amount"))


def _value(card: Card) -> float:
    return _strength(card) / card.number("cost")


def _role(card: Card) -> str:
    if not card.is_a("Beast"):
        return card.says("type").lower()
    return "attacker" if card.number("attack") >= card.number("defence") else "defender"


def _random_deck(pool: Sequence[Card], random: Random) -> list[Card]:
    return random.sample([*pool] * MOST_COPIES, DECK_SIZE)


def _deck_by_quota(pool: Sequence[Card], random: Random) -> list[Card]:
    by_role = {role: [card for card in pool if _role(card) == role] * MOST_COPIES for role in _QUOTAS}
    return [card for role, quota in _QUOTAS.items() for card in random.sample(by_role[role], quota)]


def _deck_by_value(pool: Sequence[Card], random: Random) -> list[Card]:
    ranked = sorted(random.sample(pool, len(pool)), key=lambda card: (-_value(card), not card.is_a("Beast")))
    bands = ([card for card in ranked if card.number("cost") in band for _ in range(2)] for band in _COST_BANDS)
    return [card for band in bands for card in band[: DECK_SIZE // len(_COST_BANDS)]]


def _in_order(cards: Sequence[Card], points: int) -> list[Card]:
    chosen = []
    for card in cards:
        if card.number("cost") <= points:
            points -= card.number("cost")
            chosen.append(card)
    return chosen


def _knapsack(hand: Sequence[Card], points: int, _: Random) -> list[Card]:
    sets = (cards for size in range(min(points, len(hand)) + 1) for cards in combinations(hand, size))
    affordable = (cards for cards in sets if sum(card.number("cost") for card in cards) <= points)
    return list(max(affordable, key=lambda cards: sum(map(_value, cards))))


def _one_by_one(
    order: Sequence[int], attacks: Sequence[int], targets: Sequence[Target], pick: Callable[[list[int]], int]
) -> Line:
    standing = list(range(len(targets)))
    strikes: list[tuple[int, tuple[int, ...]]] = []
    at_player: list[int] = []
    for attacker in order:
        if attacker in at_player or any(attacker in team for _, team in strikes):
            continue
        if beatable := [target for target in standing if targets[target].needs <= attacks[attacker]]:
            standing.remove(target := pick(beatable))
            strikes.append((target, (attacker,)))
        elif not any(targets[target].defends for target in standing):
            at_player.append(attacker)
    return Line(tuple(strikes), tuple(at_player), sum(attacks[one] for one in at_player))


def _at_random(attacks: Sequence[int], targets: Sequence[Target], _: int, random: Random) -> Line:
    return _one_by_one(range(len(attacks)), attacks, targets, random.choice)


def _weakest_first(attacks: Sequence[int], targets: Sequence[Target], _life: int, _random: Random) -> Line:
    """The second pass finds a use for those that had none before the defenders fell."""
    order = sorted(range(len(attacks)), key=attacks.__getitem__)
    return _one_by_one(order * 2, attacks, targets, lambda beatable: max(beatable, key=lambda one: targets[one].needs))


@dataclass(frozen=True, slots=True)
class Level:
    pick_deck: Callable[[Sequence[Card], Random], list[Card]]
    spend: Callable[[Sequence[Card], int, Random], list[Card]]
    attack: Callable[[Sequence[int], Sequence[Target], int, Random], Line]

    def deck(self, pool: Sequence[Card], random: Random) -> Counter[str]:
        return Counter(card.name for card in self.pick_deck(pool, random))


LEVELS = {
    "easy": Level(
        _random_deck, lambda hand, points, random: _in_order(random.sample(hand, len(hand)), points), _at_random
    ),
    "medium": Level(
        _deck_by_quota,
        lambda hand, points, _: _in_order(sorted(hand, key=_value, reverse=True), points),
        _weakest_first,
    ),
    "hard": Level(_deck_by_value, _knapsack, lambda attacks, targets, life, _: best_line(attacks, targets, life)),
}
