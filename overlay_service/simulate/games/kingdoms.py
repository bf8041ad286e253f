"""Two to four simple players of Kingdoms, who lay their cards no straighter than people do."""

from itertools import cycle
from pathlib import Path

from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Tabletop
from overlay_service.simulate.script import Spot

_SUITS = ("spades", "hearts", "diamonds", "clubs")
_SIDES = (1, -1, 1j, -1j)  # A cell is column + row j, from the draw pile.
_CELLS = [complex(column, row) for column in range(-5, 6) for row in range(-2, 3) if column or row]
_PITCH, _SLIP = (0.062, 0.145), (0.003, 0.006)
_GRAVEYARD = (0.935, 0.5)
_ACES = {2: [(0.06, 0.8)] * 2, 3: [(0.88, 0.8), (0.12, 0.8), (0.06, 0.8)], 4: [(0.88, 0.8), (0.12, 0.8)] * 2}


def best_group(suit: str, realm: dict[complex, Card]) -> int:
    shown = {cell: card for cell, card in realm.items() if card.face_up}
    towns = {cell for cell, card in shown.items() if card.is_a("Town") and card.says("suit") == suit}
    unvisited = towns | {cell for cell, card in shown.items() if card.is_a("Castle")}

    def flood(cell: complex) -> int:
        if cell not in unvisited:
            return 0
        unvisited.remove(cell)
        points = 1
        if cell not in towns and shown[cell].says("suit") == suit:
            points = 7 if shown[cell].says("rank") == "K" and all(cell + side in towns for side in _SIDES) else 2
        return points + sum(flood(cell + side) for side in _SIDES)

    return max(map(flood, shown), default=0)


class _Game:
    def __init__(self, cards: Path, seed: int) -> None:
        self.table = table = Tabletop(cards, seed, 2 + seed % 3, 15, shared=("realm", "graveyard"))
        deck = table.shuffled(dict.fromkeys(table.printings, 1))
        self.aces = [card for card in deck if card.is_a("Ace")][: len(table.seats)]
        self.deck = [card for card in deck if not card.is_a("Ace")]
        self.hands = [[self.deck.pop(), self.deck.pop()] for _ in table.seats]
        self.realm: dict[complex, Card] = {}

    def play(self) -> Match:
        table = self.table
        table.deck(0, (0.5, 0.5), 20)
        for seat, ace in enumerate(self.aces):
            ace.owner = seat
            table.play(ace, "ace", table.spot(seat, _ACES[len(self.aces)][seat]), face_up=False)
        for seat in cycle(table.seats):
            if not (hand := self.hands[seat]):
                break
            table.begin_turn(seat)
            while hand:
                hand[-1].owner = seat
                self._use(hand.pop())
            hand += [self.deck.pop() for _ in range(min(2, len(self.deck)))]
            self._end_turn([None] * len(self.aces))
        for card in (*self._hidden(), *self.aces):
            table.turn_up(card)
        table.wait(4)
        self._end_turn([best_group(ace.says("suit"), self.realm) for ace in self.aces])
        return table.finish()

    def _end_turn(self, scores: list[int | None]) -> None:
        self.table.end_turn(players=scores, suits={suit: best_group(suit, self.realm) for suit in _SUITS})

    def _hidden(self) -> list[Card]:
        return [card for card in self.realm.values() if not card.face_up]

    def _use(self, card: Card) -> None:
        table, suit, hidden = self.table, self.aces[card.owner].says("suit"), self._hidden()
        helps = card.is_a("Castle") or card.says("suit") == suit
        if not hidden or table.random.random() > (0.2 if helps else 0.35):
            self._place(card, suit, helps)
            return
        table.discard(card, "graveyard", _GRAVEYARD)
        if card.is_a("Town"):
            table.reach(card.owner, table.random.choice(hidden).spot)
        elif len(hidden) >= 3:
            for other in table.random.sample(hidden, 3):
                table.turn_up(other)
        else:
            table.discard(self.realm.pop(table.random.choice(list(self.realm))), "graveyard", _GRAVEYARD)

    def _place(self, card: Card, suit: str, helps: bool) -> None:
        random, taken = self.table.random, {0j, *self.realm}
        room = [cell for cell in _CELLS if cell not in taken and any(cell + side in taken for side in _SIDES)]
        random.shuffle(room)
        cell = max(room, key=lambda cell: best_group(suit, self.realm | {cell: card})) if helps else room[0]
        self.realm[cell] = card
        self.table.play(card, "realm", self._spot(cell), face_up=random.random() > 0.25)

    def _spot(self, cell: complex) -> Spot:
        x, y = (
            0.5 + steps * pitch + self.table.random.uniform(-slip, slip)
            for steps, pitch, slip in zip((cell.real, cell.imag), _PITCH, _SLIP, strict=True)
        )
        return x, y


def play(cards: Path, seed: int) -> Match:
    return _Game(cards, seed).play()
