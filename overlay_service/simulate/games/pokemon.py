"""A scripted table of Pokémon. It keeps the game's conventions, not all its rules."""

import re
from itertools import cycle, islice
from pathlib import Path

from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Tabletop
from overlay_service.simulate.script import Quarters

_ACTIVE, _PLAYED, _STADIUM, _DECK, _DISCARD = (0.5, 0.25), (0.7, 0.25), (0.27, 0.2), (0.9, 0.27), (0.9, 0.74)
_BENCH = [(0.3 + 0.14 * column, 0.77) for column in (1, 2, 0, 3)]
_PRIZES = (0.1, 0.5)
_LISTS = (
    {"Embercub": 4, "Blazehound": 3, "Pyrelion": 2, "Zapwing": 3, "Windy Arena": 1},
    {"Dewfin": 4, "Tidemaw": 2, "Sporeling": 4, "Capshade": 2},
)
_TRAINERS = {"Herbal Tonic": 2, "Field Notes": 2, "Lucky Charm": 1}
_POSES: dict[str, Quarters] = {"Asleep": -1, "Paralyzed": 1, "Confused": 2}
_MOST_ENERGY = 2
_TURNS = 14


class _Game:
    def __init__(self, cards: Path, seed: int) -> None:
        self.table = table = Tabletop(cards, seed, 2, 13.5)
        lists = table.random.sample(_LISTS, 2)
        self.decks = [table.shuffled(counts | _TRAINERS, seat) for seat, counts in enumerate(lists)]
        self.hands: list[list[Card]] = [[], []]
        self.prizes, self.seat = [6, 6], 0

    def play(self) -> Match:
        table = self.table
        for seat, deck in enumerate(self.decks):
            table.deck(seat, table.spot(seat, _DECK))
            table.deck(seat, table.spot(seat, _PRIZES), 6)
            for zone, own in (("active", _ACTIVE), ("bench", _BENCH[0])):
                deck.remove(basic := next(card for card in deck if card.is_a("Basic")))
                table.play(basic, zone, table.spot(seat, own), face_up=False)
            self._draw(seat, 3)
        table.begin_turn(0)
        for card in table.lying("active") + table.lying("bench"):
            table.turn_up(card)
        for number, self.seat in enumerate(islice(cycle(table.seats), _TURNS)):
            if number:
                table.begin_turn(self.seat)
            self._turn(may_attack=number > 0)
            table.end_turn(self._stats)
            if not all(table.lying("active", seat) for seat in table.seats) or min(self.prizes) == 0:
                break
        return table.finish()

    def _stats(self, card: Card) -> dict[str, int]:
        return {"hp": card.number("hp") - card.counts.get("damage", 0)} if card.is_a("Pokemon") else {}

    def _draw(self, seat: int, count: int) -> None:
        self.hands[seat] += [self.decks[seat].pop() for _ in range(min(count, len(self.decks[seat])))]

    def _team(self) -> list[Card]:
        return self.table.lying("active", self.seat) + self.table.lying("bench", self.seat)

    def _energy(self, pokemon: Card) -> int:
        return sum(card.is_a("Energy") for card in self.table.attached(pokemon))

    def _turn(self, may_attack: bool) -> None:
        table, seat = self.table, self.seat
        self._draw(seat, 1)
        settled = self._team() if may_attack else []
        was_held = settled and settled[0].tapped
        table.turn(self._team()[0], 0)
        for card in list(self.hands[seat]):
            if self._use(card, settled):
                self.hands[seat].remove(card)
        hungry = [one for one in self._team() if self._energy(one) < (_MOST_ENERGY if one.zone == "active" else 1)]
        if hungry:
            table.tuck(table.card(f"{hungry[0].says('element')} Energy", seat), hungry[0], "left")
        if may_attack and not was_held:
            self._attack()

    def _use(self, card: Card, settled: list[Card]) -> bool:
        table, seat, active = self.table, self.seat, self._team()[0]
        below = next((one for one in settled if one.name == card.says("evolves_from") and not one.host), None)
        if card.is_a("Basic") and (room := table.free(seat, _BENCH)):
            table.play(card, "bench", room[0])
        elif below:
            table.cover(below, card)
            card.counts = {"damage": below.counts.get("damage", 0)}
        elif card.is_a("Tool"):
            table.tuck(card, active, "right")
        elif card.is_a("Stadium"):
            table.play(card, "stadium", table.spot(seat, _STADIUM))
        elif card.is_a("Supporter") or (card.is_a("Item") and active.counts.get("damage")):
            table.play(card, "played", table.spot(seat, _PLAYED))
            table.wait(0.8)
            self._draw(seat, 3) if card.is_a("Supporter") else self._damage(active, -min(30, active.counts["damage"]))
            self._discard(card)
        return bool(card.zone)

    def _attack(self) -> None:
        table, rival, text = self.table, 1 - self.seat, self._team()[0].printing.text
        [defender] = table.lying("active", rival)
        self._damage(defender, int(re.findall(r"\d+", text)[0]))
        condition = text.rstrip(".").split()[-1]
        if self._stats(defender)["hp"] <= 0:
            self._knock_out(defender)
        elif condition in _POSES:
            table.turn(defender, _POSES[condition])
        elif condition in ("Poisoned", "Burned"):
            table.enter("counter", defender, counter=condition.lower(), to=1)

    def _damage(self, pokemon: Card, change: int) -> None:
        pokemon.counts["damage"] = pokemon.counts.get("damage", 0) + change
        self.table.enter("damage", pokemon, change=change)

    def _knock_out(self, pokemon: Card) -> None:
        table, rival = self.table, pokemon.owner
        table.wait(0.8)
        under = sorted(table.attached(pokemon), key=lambda card: -card.number("hp"))
        for card in (pokemon, *under):
            self._discard(card)
        self.prizes[self.seat] -= 1
        table.enter("counter", player=self.seat, counter="prizes", change=-1)
        if bench := table.lying("bench", rival):
            table.move(max(bench, key=self._energy), "active", table.spot(rival, _ACTIVE))

    def _discard(self, card: Card) -> None:
        self.table.discard(card, "discard", self.table.spot(card.owner, _DISCARD))


def play(cards: Path, seed: int) -> Match:
    return _Game(cards, seed).play()
