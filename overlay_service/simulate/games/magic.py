"""A scripted table of Magic, for two or as Commander for four. It keeps the game's conventions, not all its rules."""

import re
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Own, Tabletop

_DECKS = (  # A commander, a land, and the spells.
    ("Orla, Root Mother", "Mossy Glade", "Glade Tender", "Thornback Stag", "Blight Adder", "Oaken Vigour"),
    ("Kesh, the Kindler", "Cinder Peak", "Ash Runner", "Furnace Wyrm", "Spark Shower", "Wanderer's Blade"),
    ("Maren of the Dawn", "Sunlit Meadow", "Gate Sentry", "Dawn Falcon", "Wanderer's Blade", "Last Light"),
    ("Ixil, Tide Reader", "Quiet Atoll", "Reef Lurker", "Mist Djinn", "Ebb Away", "Wanderer's Blade"),
)
_BONUS = re.compile(r"\+(\d)/\+(\d)")


@dataclass(frozen=True, slots=True)
class _Format:
    players: int
    life: int
    turns: int
    cards_across: float
    columns: tuple[float, ...]
    graveyard: Own
    library: Own
    command: Own | None = None


_DUEL = _Format(2, 20, 14, 13.5, (0.43, 0.55, 0.31, 0.67, 0.19, 0.79, 0.07), (0.935, 0.27), (0.935, 0.73))
_COMMANDER = _Format(4, 40, 20, 17, (0.43, 0.28, 0.58, 0.13, 0.73), (0.89, 0.18), (0.89, 0.5), (0.89, 0.81))


def _cost(card: Card) -> int:
    symbols = re.findall(r"\w+", card.says("cost"))
    return sum(int(symbol) if symbol.isdecimal() else 1 for symbol in symbols)


class _Game:
    def __init__(self, cards: Path, seed: int, form: _Format) -> None:
        self.table = table = Tabletop(cards, seed, form.players, form.cards_across)
        lists = table.random.sample(_DECKS, form.players)
        self.form, self.seat, self.life = form, 0, [form.life] * form.players
        self.tax = [0] * form.players
        self.lands = [land for _, land, *_ in lists]
        self.decks = [table.shuffled(dict.fromkeys(names[2:], 4), seat) for seat, names in enumerate(lists)]
        self.hands = [[deck.pop() for _ in range(3)] for deck in self.decks]
        self.commanders = [table.card(names[0], seat) for seat, names in enumerate(lists)] if form.command else []
        self.front, self.back = ([(x, y) for x in form.columns] for y in (0.34, 0.79))

    def play(self) -> Match:
        table = self.table
        for seat in table.seats:
            table.deck(seat, table.spot(seat, self.form.library))
            if self.form.command:
                table.play(self.commanders[seat], "command", table.spot(seat, self.form.command))
        for seat in islice(cycle(table.seats), self.form.turns):
            self.seat = seat
            self._turn()
            table.end_turn(self._stats, life=list(self.life))
            if min(self.life) <= 0:
                break
        return table.finish()

    def _stats(self, card: Card) -> dict[str, int]:
        if not (card.is_a("Creature") and card.zone == "battlefield"):
            return {}
        bonuses = [found for one in self.table.attached(card) if (found := _BONUS.search(one.printing.text))]
        return {
            stat: card.number(stat) + sum(int(bonus[index]) for bonus in bonuses)
            for index, stat in enumerate(("power", "toughness"), 1)
        }

    def _creatures(self, seat: int | None) -> list[Card]:
        return [card for card in self.table.lying("battlefield", seat) if card.is_a("Creature")]

    def _turn(self) -> None:
        """Two players enter nothing but life and poison, so their turns are inferred."""
        table, seat, hand = self.table, self.seat, self.hands[self.seat]
        if self.commanders:
            table.begin_turn(seat)
        for card in table.lying("lands", seat) + self._creatures(seat):
            table.turn(card, 0)
        seasoned = self._creatures(seat)
        hand.append(self.decks[seat].pop())
        if room := table.free(seat, self.back):
            table.play(table.card(self.lands[seat], seat), "lands", room[0])
        for card in (*table.lying("command", seat), *sorted(hand, key=_cost, reverse=True)):
            self._cast(card)
        for blade in (card for card in table.lying("battlefield", seat) if card.is_a("Equipment")):
            if (bare := self._bare()) and self._pay(1):
                table.tuck(blade, bare[0])
        for creature in self._creatures(seat):
            if (creature in seasoned or "aste" in creature.printing.text) and table.random.random() < 0.75:
                self._attack(creature)

    def _bare(self) -> list[Card]:
        return [card for card in self._creatures(self.seat) if not self.table.attached(card)]

    def _pay(self, cost: int) -> bool:
        lands = [land for land in self.table.lying("lands", self.seat) if not land.tapped]
        for land in lands[:cost] if cost <= len(lands) else ():
            self.table.turn(land, 1)
        return cost <= len(lands)

    def _cast(self, card: Card) -> None:
        table, seat, room = self.table, self.seat, self.table.free(self.seat, self.front)
        enemies = [one for one in self._creatures(None) if one.owner != seat]
        has_use = self._bare() if card.is_a("Aura") else room and (enemies or not card.is_a("Instant", "Sorcery"))
        if not (has_use and self._pay(_cost(card) + (self.tax[seat] if card.zone else 0))):
            return
        if card.zone:
            table.move(card, "battlefield", room[0])
            return
        self.hands[seat].remove(card)
        if card.is_a("Aura"):
            table.tuck(card, self._bare()[0])
        elif card.is_a("Instant", "Sorcery"):
            table.play(card, "stack", room[0])
            table.wait(0.8)
            target = min(enemies, key=lambda one: self._stats(one)["toughness"])
            for victim in self._creatures(None) if card.is_a("Sorcery") else [target]:
                if card.name != "Spark Shower" or self._stats(victim)["toughness"] <= 3:
                    self._remove(victim, to_hand=card.name == "Ebb Away")
            self._bury(card)
        else:
            table.play(card, "battlefield", room[0])

    def _attack(self, attacker: Card) -> None:
        table, seat = self.table, self.seat
        rival = table.random.choice([other for other in table.seats if other != seat])
        table.turn(attacker, 1)
        table.wait(0.4)
        blockers, power = [one for one in self._creatures(rival) if not one.tapped], self._stats(attacker)["power"]
        if blockers and "Flying" not in attacker.printing.text and table.random.random() < 0.35:
            duel = ((attacker, self._stats(blockers[0])["power"]), (blockers[0], power))
            for fallen in [card for card, damage in duel if damage >= self._stats(card)["toughness"]]:
                self._remove(fallen)
            return
        self.life[rival] -= power
        if attacker in self.commanders:
            table.enter("counter", player=rival, counter="commander_damage", source=seat, change=power)
        else:
            table.enter("life", player=rival, change=-power)
        if "toxic" in attacker.printing.text:
            table.enter("counter", player=rival, counter="poison", change=2)

    def _remove(self, creature: Card, to_hand: bool = False) -> None:
        """Its Aura goes to the graveyard, and its Equipment stays on the battlefield."""
        table, seat, home = self.table, creature.owner, creature.spot
        under = table.attached(creature)
        if self.form.command and creature in self.commanders:
            table.part(creature, "command", table.spot(seat, self.form.command))
            self.tax[seat] += 2
            table.enter("counter", player=seat, counter="commander_tax", change=2)
        elif to_hand and not under:
            table.take(creature)
            self.hands[seat].append(creature)
        else:
            self._bury(creature)
        for card in under:
            self._bury(card) if card.is_a("Aura") else table.move(card, "battlefield", home, 0)

    def _bury(self, card: Card) -> None:
        self.table.discard(card, "graveyard", self.table.spot(card.owner, self.form.graveyard))


def play(cards: Path, seed: int) -> Match:
    return _Game(cards, seed, _DUEL).play()


def play_commander(cards: Path, seed: int) -> Match:
    return _Game(cards, seed, _COMMANDER).play()
