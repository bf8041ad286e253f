"""A scripted table of Yu-Gi-Oh!. It keeps the game's conventions, not all its rules."""

from itertools import cycle, islice
from pathlib import Path

from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Tabletop

_MONSTERS, _SPELLS = ([((column + 0.5) / 7, y) for column in (3, 2, 4, 1, 5)] for y in (0.33, 0.78))
_FIELD_ZONE, _EXTRA_DECK, _GRAVEYARD, _DECK = (0.07, 0.3), (0.07, 0.78), (0.93, 0.3), (0.93, 0.78)
_XYZ = "Twin-Gear Colossus"
_LUNGE = 0.07
_TURNS = 12


def _stats(card: Card) -> dict[str, int]:
    return {stat: card.number(stat) for stat in ("atk", "def") if card.is_a("Monster")}


class _Game:
    def __init__(self, cards: Path, seed: int) -> None:
        self.table = table = Tabletop(cards, seed, 2, 13.5)
        counts = {name: 3 if one.details.get("level") else 2 for name, one in table.printings.items() if name != _XYZ}
        self.decks = [table.shuffled(counts, seat) for seat in table.seats]
        self.hands = [[deck.pop() for _ in range(5)] for deck in self.decks]
        self.life, self.seat = [8000, 8000], 0

    def play(self) -> Match:
        table = self.table
        for seat in table.seats:
            table.deck(seat, table.spot(seat, _DECK))
            table.deck(seat, table.spot(seat, _EXTRA_DECK), 10)
        for number, self.seat in enumerate(islice(cycle(table.seats), _TURNS)):
            table.begin_turn(self.seat)
            self.hands[self.seat].append(self.decks[self.seat].pop())
            table.enter("phase", to="main")
            self._summon()
            for card in [card for card in self.hands[self.seat] if not card.is_a("Monster")][:2]:
                self._activate(card)
            table.enter("phase", to="battle" if number else "end")
            for monster in table.lying("monsters", self.seat) if number else ():
                if not monster.tapped and min(self.life) > 0:
                    self._attack(monster)
            table.end_turn(_stats, life=list(self.life))
            if min(self.life) <= 0:
                break
        return table.finish()

    def _summon(self) -> None:
        table, seat, hand = self.table, self.seat, self.hands[self.seat]
        own = table.lying("monsters", seat)
        for monster in (one for one in own if one.face_up):
            table.turn(monster, 1 if monster.number("def") > monster.number("atk") else 0)
        able = [card for card in hand if card.is_a("Monster") and (card.number("level") <= 4 or own)]
        if able and table.free(seat, _MONSTERS):
            hand.remove(monster := table.random.choice(able))
            if monster.number("level") > 4:
                self._bury(min(own, key=lambda one: one.number("atk")))
            is_set = monster.number("def") > monster.number("atk")
            table.play(monster, "monsters", table.free(seat, _MONSTERS)[0], sideways=is_set, face_up=not is_set)
        fours = [one for one in table.lying("monsters", seat) if one.face_up and one.number("level") == 4]
        materials, room = [one for one in fours if one.name != _XYZ][:2], table.free(seat, _MONSTERS)
        if len(materials) == 2 and room:
            table.play(xyz := table.card(_XYZ, seat), "monsters", room[0])
            for material in materials:
                table.tuck(material, xyz, "left")

    def _activate(self, card: Card) -> None:
        table, seat = self.table, self.seat
        room = table.free(seat, [_FIELD_ZONE] if card.is_a("Field") else _SPELLS)
        enemies = table.lying("monsters", 1 - seat)
        if not room or (card.name == "Falling Star" and not enemies):
            return
        self.hands[seat].remove(card)
        table.play(card, "field_spell" if card.is_a("Field") else "spells", room[0], face_up=not card.is_a("Trap"))
        if not card.is_a("Field", "Trap"):
            table.wait(0.8)
            self._bury(enemies[0]) if card.name == "Falling Star" else self._change_life(seat, 1000)
            self._bury(card)

    def _attack(self, attacker: Card) -> None:
        table, seat, attack = self.table, self.seat, attacker.number("atk")
        enemies, traps = table.lying("monsters", 1 - seat), table.lying("spells", 1 - seat)
        targets = [one for one in enemies if not one.face_up or one.number("def" if one.tapped else "atk") < attack]
        if enemies and not targets:
            return
        table.lunge(attacker, _LUNGE)
        if traps and table.random.random() < 0.6:
            table.turn_up(traps[0])
            table.wait(0.8)
            if traps[0].name == "Hidden Pit":
                self._bury(attacker)
            self._bury(traps[0])
        elif not targets:
            self._change_life(1 - seat, -attack)
        else:
            if not (target := targets[0]).face_up:
                table.turn_up(target)
            margin = attack - target.number("def" if target.tapped else "atk")
            if margin < 0 or not target.tapped:
                self._change_life(seat if margin < 0 else 1 - seat, -abs(margin))
            if margin > 0:
                self._bury(target)

    def _change_life(self, seat: int, change: int) -> None:
        self.life[seat] += change
        self.table.enter("life", player=seat, change=change)

    def _bury(self, monster: Card) -> None:
        for card in (monster, *self.table.attached(monster)):
            self.table.discard(card, "graveyard", self.table.spot(card.owner, _GRAVEYARD))


def play(cards: Path, seed: int) -> Match:
    return _Game(cards, seed).play()
