"""Two to four simple players of Eclipse. They cast no spell that takes a card out of the discard pile."""

from collections import Counter
from itertools import cycle
from pathlib import Path

from overlay_service.simulate.games.match import Match
from overlay_service.simulate.games.tabletop import Card, Tabletop

_DECK, _DISCARD = (0.45, 0.5), (0.55, 0.5)
_HAND_LIMIT = 8
_PITCH = 0.056  # Of the picture's width.
_AIMED = ("Cthulhu", "Soul-Stealer", "Succubus", "Medusa", "Pixie", "Vampire")


def hand_score(hand: list[Card]) -> int:
    copies = Counter(card.name for card in hand if card.is_a("Item"))
    return sum(card.number("points") * (1, 1, 2, 3, 5)[copies[card.name]] for card in hand)


class _Game:
    def __init__(self, cards: Path, seed: int) -> None:
        self.table = table = Tabletop(cards, seed, 2 + seed % 3, 15, shared=("discard",))
        self.unseen = Counter({name: int(one.details["copies"]) for name, one in table.printings.items()})
        self.deck = table.shuffled(self.unseen)
        self.hands = [[self.deck.pop() for _ in range(4)] for _ in table.seats]
        self.petrified: set[int] = set()

    def play(self) -> Match:
        table = self.table
        table.deck(0, _DECK, 40)
        for seat in cycle(reversed(table.seats)):
            if not self.deck:
                break
            if seat in self.petrified:
                self.petrified.remove(seat)
                continue
            table.begin_turn(seat)
            self._act(seat)
            table.end_turn(players=[None] * len(self.hands), unseen=dict(+self.unseen))
        for seat, hand in enumerate(self.hands):
            x, y = table.spot(seat, (0.5, 0.68))
            for index, card in enumerate(sorted(hand, key=lambda card: card.name)):
                card.owner = seat
                self.unseen[card.name] -= 1
                table.play(card, "hand", (x + _PITCH * (index - (len(hand) - 1) / 2), y))
        table.end_turn(players=[hand_score(hand) or None for hand in self.hands], unseen=dict(+self.unseen))
        return table.finish()

    def _act(self, seat: int) -> None:
        table, hand = self.table, self.hands[seat]
        spells = [card for card in hand if card.name in (*_AIMED, "Re-Animator", "Oracle", "Devil")]
        if spells and table.random.random() < 0.3:
            self._cast(seat, table.random.choice(spells))
        elif len(hand) < _HAND_LIMIT:
            self._draw(seat, 1)
        else:
            self._discard(seat, max(hand, key=lambda card: hand_score([one for one in hand if one is not card])))

    def _draw(self, seat: int, count: int) -> None:
        self.table.reach(seat, _DECK)
        self.hands[seat] += [self.deck.pop() for _ in range(min(count, len(self.deck)))]

    def _discard(self, seat: int, card: Card) -> None:
        self.hands[seat].remove(card)
        card.owner = seat
        self.unseen[card.name] -= 1
        self.table.discard(card, "discard", _DISCARD)

    def _cast(self, seat: int, monster: Card) -> None:
        random, hands = self.table.random, self.hands
        self._discard(seat, monster)
        rival = random.choice([other for other in self.table.seats if other != seat])
        ghost = next((card for card in hands[rival] if card.name == "Ghost"), None)
        match monster.name:
            case name if ghost and name in _AIMED:
                self._discard(rival, ghost)
            case "Cthulhu" | "Re-Animator":
                victim, count = (rival, 5) if monster.name == "Cthulhu" else (seat, 6)
                for card in list(hands[victim]):
                    self._discard(victim, card)
                self._draw(victim, count)
            case "Soul-Stealer":
                hands[seat], hands[rival] = hands[rival], hands[seat]
            case "Succubus" if hands[rival]:
                self._discard(rival, max(hands[rival], key=lambda card: card.number("points")))
            case "Vampire" if hands[rival]:
                self._discard(rival, random.choice(hands[rival]))
            case "Pixie" if hands[rival]:
                hands[seat].append(hands[rival].pop(random.randrange(len(hands[rival]))))
            case "Medusa":
                self.petrified.add(rival)
            case "Devil":
                self.deck.append(self.deck.pop(self.deck.index(max(self.deck, key=lambda card: card.number("points")))))
                self._draw(seat, 1)


def play(cards: Path, seed: int) -> Match:
    return _Game(cards, seed).play()
