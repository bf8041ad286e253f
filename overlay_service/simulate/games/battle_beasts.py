"""A game of Battle Beasts between two computer players. The starting values are our own."""

from itertools import cycle, islice, product
from pathlib import Path

from overlay_service.games.battle_beasts.lines import Target
from overlay_service.simulate.games.beast_players import LEVELS
from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Tabletop

_FIELD = [(0.1 + 0.13 * column, 0.44) for column in (3, 2, 4, 1, 5, 0)]
_CAST, _DISCARD, _DECK = (0.49, 0.81), (0.925, 0.27), (0.925, 0.73)
_LUNGE = 0.075
_OPENING_HAND, _DRAWN, _MOST_POINTS = 3, 2, 6
_MOST_TURNS = 20  # Two walls of defenders can face each other for ever.


class _Game:
    def __init__(self, cards: Path, seed: int, levels: tuple[str, ...]) -> None:
        self.table = table = Tabletop(cards, seed, 2, 13.5)
        self.levels = [LEVELS[level] for level in levels]
        pool = [table.card(name, 0) for name in table.printings]
        self.decks = [table.shuffled(level.deck(pool, table.random), seat) for seat, level in enumerate(self.levels)]
        self.hands = [[deck.pop() for _ in range(_OPENING_HAND)] for deck in self.decks]
        self.life, self.seat = [20, 20], 0

    def play(self) -> Match:
        table = self.table
        for seat in table.seats:
            table.deck(seat, table.spot(seat, _DECK), 20)
        for number, self.seat in enumerate(islice(cycle(table.random.sample(table.seats, 2)), _MOST_TURNS)):
            table.begin_turn(self.seat)
            table.enter("phase", to="place")
            self._place(min(2 + (number + 1) // 2, _MOST_POINTS))
            if min(self.life) > 0:
                table.enter("phase", to="attack")
                self._attack()
            table.end_turn(self._stats, life=list(self.life))
            if min(self.life) <= 0:
                break
        return table.finish()

    def _stats(self, beast: Card) -> dict[str, int]:
        cards = (beast, *self.table.attached(beast))
        attack, defence = (sum(card.number(stat) for card in cards) for stat in ("attack", "defence"))
        return {"attack": attack + beast.counts.get("boost", 0), "defence": defence}

    def _wearers(self, equipment: Card) -> list[Card]:
        own = self.table.lying("field", self.seat)
        return [one for one in own if one.says("family") == equipment.says("family") and not self.table.attached(one)]

    def _has_use(self, card: Card) -> bool:
        if card.is_a("Beast"):
            return bool(self.table.free(self.seat, _FIELD))
        if card.is_a("Equipment"):
            return bool(self._wearers(card))
        needs_beast_of = {"return": 1 - self.seat, "boost": self.seat}.get(card.says("effect"))
        return needs_beast_of is None or bool(self.table.lying("field", needs_beast_of))

    def _place(self, points: int) -> None:
        table, seat, hand, deck = self.table, self.seat, self.hands[self.seat], self.decks[self.seat]
        hand += [deck.pop() for _ in range(min(_DRAWN, len(deck)))]
        for beast in table.lying("field", seat):
            beast.counts = {}
        for card in self.levels[seat].spend([card for card in hand if self._has_use(card)], points, table.random):
            if not self._has_use(card) or min(self.life) <= 0:
                continue
            hand.remove(card)
            if card.is_a("Beast"):
                defends = card.number("defence") > card.number("attack")
                table.play(card, "field", table.free(seat, _FIELD)[0], sideways=defends)
            elif card.is_a("Equipment"):
                table.turn(wearer := self._wearers(card)[0], 0)
                table.tuck(card, wearer)
            else:
                self._cast(card)
        is_safe = len(table.lying("field", seat)) > len(table.lying("field", 1 - seat))
        for beast in table.lying("field", seat):
            stats = self._stats(beast)
            table.turn(beast, 1 if stats["defence"] > stats["attack"] and not is_safe else 0)

    def _cast(self, spell: Card) -> None:
        table, seat, amount = self.table, self.seat, spell.number("amount")
        table.play(spell, "cast", table.spot(seat, _CAST))
        table.wait(0.8)
        match spell.says("effect"):
            case "heal":
                self._change_life(seat, amount)
            case "damage":
                self._change_life(1 - seat, -amount)
            case "boost":
                beast = table.lying("field", seat)[0]
                beast.counts["boost"] = beast.counts.get("boost", 0) + amount
                table.enter("counter", beast, counter="boost", change=amount)
            case _:
                beast = max(table.lying("field", 1 - seat), key=lambda beast: beast.number("cost"))
                self.hands[1 - seat] += [beast, *table.attached(beast)]
                table.take(beast)
        self._discard(spell)

    def _attack(self) -> None:
        table, seat = self.table, self.seat
        own, enemies = [one for one in table.lying("field", seat) if not one.tapped], table.lying("field", 1 - seat)
        attacks = [self._stats(beast)["attack"] for beast in own]
        targets = [Target(self._stats(one)["defence" if one.tapped else "attack"] + 1, one.tapped) for one in enemies]
        line = self.levels[seat].attack(attacks, targets, self.life[1 - seat], table.random)
        for target, team in line.strikes:
            for attacker in team:
                table.lunge(own[attacker], _LUNGE)
            for card in (enemies[target], *table.attached(enemies[target])):
                self._discard(card)
        for attacker in line.at_player:
            if self.life[1 - seat] > 0:
                table.lunge(own[attacker], _LUNGE)
                self._change_life(1 - seat, -attacks[attacker])

    def _change_life(self, seat: int, change: int) -> None:
        self.life[seat] += change
        self.table.enter("life", player=seat, change=change)

    def _discard(self, card: Card) -> None:
        self.table.discard(card, "discard", self.table.spot(card.owner, _DISCARD))


def play(cards: Path, seed: int, levels: tuple[str, ...] = ()) -> Match:
    """Without `levels`, nine seeds in a row give every pairing."""
    pairings = list(product(LEVELS, repeat=2))
    return _Game(cards, seed, levels or pairings[seed % len(pairings)]).play()
