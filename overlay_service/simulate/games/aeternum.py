"""Two simple players with the Bongar deck. They use every effect that they must, and a few that they may."""

from itertools import cycle
from pathlib import Path

from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Tabletop

_COLUMNS = [0.085 + 0.092 * column for column in range(10)]
_FIELD = [(_COLUMNS[column], 0.29) for column in (4, 5, 3, 6, 2, 7, 1, 8)]
_ASTROS = [(x, 0.73) for x in _COLUMNS[2:8]]
_CHAIN, _GRAVEYARD = (_COLUMNS[0], 0.29), (0.925, 0.27)
_ASTRO_DECK, _LEADER, _DECK = (0.075, 0.73), (_COLUMNS[1], 0.73), (0.925, 0.73)

_RECRUITER, _ASCENDED = "Bongar, the Recruiter", "Bongar, the Leader"
_KIRE, _OSVAK, _OIRAM = "Bomb Supervisor Kire", "Bomber Osvak", "Admirer Oiram"
_OREOL, _BRITO, _MARK = "Sprinting Oreol", "Bri'to the Assistant", "Bongar's Mark"
_EXPLOSION, _SLAP, _SACRIFICE = "Accidental Explosion", "Monkey Slap", "Sacrifice to Amade"
_HAND_LIMIT = 7


class _Game:
    def __init__(self, cards: Path, seed: int) -> None:
        self.table = table = Tabletop(cards, seed, 2, 13.5)
        main = {name: 4 for name, one in table.printings.items() if one.details["type"] in ("Creature", "Chant")}
        self.decks = [table.shuffled(main, seat) for seat in table.seats]
        self.astros = [table.shuffled({"Fire Astro": 8, "Slow Burn Rock": 2}, seat) for seat in table.seats]
        self.hands = [[deck.pop() for _ in range(5)] for deck in self.decks]
        self.leaders = [table.card(_RECRUITER, seat) for seat in table.seats]
        self.life, self.has_ascended = [40, 40], [False, False]
        self.seat = self.dealt = 0

    def play(self) -> Match:
        table = self.table
        for seat, leader in enumerate(self.leaders):
            table.deck(seat, table.spot(seat, _DECK))
            table.deck(seat, table.spot(seat, _ASTRO_DECK), 10)
            table.play(leader, "leader", table.spot(seat, _LEADER))
        for number, self.seat in enumerate(cycle(table.random.sample(table.seats, 2))):
            self._turn(draws=number > 0)
            if min(self.life) <= 0 or not self.decks[1 - self.seat]:
                break
        return table.finish()

    def _turn(self, draws: bool) -> None:
        table, seat, hand = self.table, self.seat, self.hands[self.seat]
        table.begin_turn(seat)
        self.dealt = 0
        for card in table.lying("field"):
            card.counts = {}
        hand += [self.decks[seat].pop()] if draws else []
        table.enter("phase", to="untap")
        for zone in ("leader", "astros", "field"):
            for card in table.lying(zone, seat):
                table.turn(card, 0)
        table.enter("phase", to="main")
        self._use_leader()
        for card in sorted(hand, key=lambda card: (card.is_a("Chant"), -self._cost(card))):
            if self._cost(card) <= len(self._untapped()) and min(self.life) > 0:
                self._field(card) if card.is_a("Creature") else self._chant(card)
        while min(self.life) > 0 and (ready := [card for card in table.lying("field", seat) if self._is_ready(card)]):
            self._battle(ready[0], is_last=len(ready) == 1)
        self._end()

    def _end(self) -> None:
        table, seat, hand = self.table, self.seat, self.hands[self.seat]
        table.enter("phase", to="end")
        for card in table.lying("field", seat) if self._count(_OIRAM, seat) else ():
            table.turn(card, 0 if "Simian" in card.says("race") else card.quarters)
        while len(hand) > _HAND_LIMIT:
            self._bury(hand.pop(0))
        for card in table.lying("field"):
            card.counts.pop("damage", None)
        table.end_turn(lambda card: self._stats(card) if card.zone == "field" else {}, life=list(self.life))

    def _count(self, name: str, seat: int) -> int:
        return sum(card.name == name for card in self.table.lying("field", seat))

    def _sprints(self, card: Card) -> bool:
        return card.name == _OREOL and len(self.table.lying("astros", card.owner)) >= 4

    def _stats(self, card: Card) -> dict[str, int]:
        inspired, sprints = card.counts.get("inspired", 0), self._sprints(card)
        return {
            "atk": card.number("atk") + inspired + 2 * sprints + card.counts.get("marked", 0),
            "hp": card.number("hp") + inspired + sprints - card.counts.get("damage", 0),
        }

    def _is_ready(self, card: Card) -> bool:
        is_swift = card.name == _KIRE or self._sprints(card) or "swift" in card.counts
        return not card.tapped and (is_swift or "new" not in card.counts)

    def _cost(self, card: Card) -> int:
        cost = sum(int(symbol) if symbol.isdecimal() else 1 for symbol in card.says("cost"))
        return cost - min(2, self.dealt // 4) * (card.name == _OIRAM)

    def _untapped(self) -> list[Card]:
        return [astro for astro in self.table.lying("astros", self.seat) if not astro.tapped]

    def _pay(self, cost: int) -> None:
        for astro in self._untapped()[:cost]:
            self.table.turn(astro, 1)

    def _use_leader(self) -> None:
        table, seat, leader = self.table, self.seat, self.leaders[self.seat]
        room, field = table.free(seat, _ASTROS), table.free(seat, _FIELD)
        if leader.zone != "leader":
            return
        if len(self._untapped()) >= 4 and field and not self.has_ascended[seat]:
            self._pay(1)
            table.move(leader, "field", field[0], as_face=_ASCENDED)
            leader.counts, self.has_ascended[seat] = {"new": 1}, True
        elif room:
            table.turn(leader, 1)
            table.play(self.astros[seat].pop(), "astros", room[0])

    def _field(self, card: Card) -> None:
        table = self.table
        if room := table.free(self.seat, _FIELD):
            self._pay(self._cost(card))
            self.hands[self.seat].remove(card)
            table.play(card, "field", room[0])
            card.counts["new"] = 1
            for other in table.lying("field", self.seat) if card.name == _OIRAM else ():
                other.counts["inspired"] = other.counts.get("inspired", 0) + 2 * ("Simian" in other.says("race"))

    def _cast(self, chant: Card) -> None:
        self._pay(self._cost(chant))
        self.hands[self.seat].remove(chant)
        self.table.play(chant, "chain", self.table.spot(self.seat, _CHAIN))
        self.table.wait(0.8)
        self._bury(chant)

    def _chant(self, chant: Card) -> None:
        own, enemies = (self.table.lying("field", seat) for seat in (self.seat, 1 - self.seat))
        target = next((card for card in enemies if card.is_a("Creature")), None)
        simian = next((card for card in own if card.is_a("Creature") and "Simian" in card.says("race")), None)
        if chant.name == _EXPLOSION:
            self._cast(chant)
            self._hurt([(target or 1 - self.seat, 5, self.seat)])
        elif target and simian and (chant.name == _SLAP or (chant.name == _SACRIFICE and len(own) > len(enemies))):
            self._cast(chant)
            damage = self._stats(simian)["atk"]
            if chant.name == _SACRIFICE:
                self._destroy(simian)
            self._hurt([(target, damage, self.seat)])

    def _battle(self, attacker: Card, is_last: bool) -> None:
        table, seat = self.table, self.seat
        table.enter("phase", to="battle")
        table.turn(attacker, 1)
        blockers = [card for card in table.lying("field", 1 - seat) if self._is_ready(card)]
        mark = next((card for card in self.hands[seat] if card.name == _MARK), None)
        if blockers and table.random.random() < 0.4:
            table.turn(blocker := table.random.choice(blockers), 1)
            self._hurt(
                [(blocker, self._stats(attacker)["atk"], seat), (attacker, self._stats(blocker)["atk"], 1 - seat)]
            )
        else:
            if mark and is_last and attacker.is_a("Creature") and self._cost(mark) <= len(self._untapped()):
                self._cast(mark)
                attacker.counts["marked"] = 4
                table.enter("counter", attacker, counter="atk", change=4)
            self._hurt([(1 - seat, self._stats(attacker)["atk"], seat)])
        table.wait(0.5)
        table.enter("phase", to="main")

    def _hurt(self, blows: list[tuple[Card | int, int, int]]) -> None:
        """Each is a card or a player, the damage, and who deals it. They all land at once."""
        table, hit = self.table, []
        for target, plain, by in blows:
            damage = plain + self._count(_BRITO, by)
            if isinstance(target, int):
                self.life[target] -= damage
                self.dealt += damage * (target != self.seat)
                table.enter("life", player=target, change=-damage)
            else:
                target.counts["damage"] = target.counts.get("damage", 0) + damage
                table.enter("damage", target, change=damage)
                hit.append(target)
        dead = [card for card in hit if self._stats(card)["hp"] <= 0 or card.name == _OSVAK]
        for card in dead:
            self._destroy(card)
        for bomb in (card for card in dead if card.name == _OSVAK):
            everyone: list[Card | int] = [*table.seats, *table.lying("field")]
            self._hurt([(target, 2, bomb.owner) for target in everyone])

    def _destroy(self, card: Card) -> None:
        table, seat = self.table, card.owner
        if card.name == _ASCENDED:
            table.move(card, "leader", table.spot(seat, _LEADER), 0, _RECRUITER)
            return
        self._bury(card)
        osvak = next((one for one in self.decks[seat] if one.name == _OSVAK), None)
        if card.name == _KIRE and osvak:
            self.decks[seat].remove(osvak)
            table.random.shuffle(self.decks[seat])
            table.play(osvak, "field", table.free(seat, _FIELD)[0])
            osvak.counts = {"new": 1, "swift": 1}
            table.enter("counter", osvak, counter="swiftness", to=1)

    def _bury(self, card: Card) -> None:
        self.table.discard(card, "graveyard", self.table.spot(card.owner, _GRAVEYARD))


def play(cards: Path, seed: int) -> Match:
    return _Game(cards, seed).play()
