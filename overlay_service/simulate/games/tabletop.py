"""The table at which simulated players sit. It turns what they do into timed moves, and remembers the truth."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, TypeAlias

from overlay_service.cards.folder import printings_in
from overlay_service.cards.printing import Printing
from overlay_service.simulate import script as moves
from overlay_service.simulate.games.match import Enterable, Entered, Lying, Match, TurnEnd
from overlay_service.simulate.script import Edge, Player, Quarters, Script, Spot
from overlay_service.simulate.timeline import GATHER_S
from overlay_service.vision.seats import Side, shares

Own: TypeAlias = tuple[float, float]  # In a player's part of the table: left to right, and far to near.

SEATINGS = {
    2: (Side.BOTTOM, Side.TOP),
    3: (Side.BOTTOM, Side.BOTTOM, Side.TOP),
    4: (Side.BOTTOM, Side.BOTTOM, Side.TOP, Side.TOP),
}

_CARRYING_S, _TURNING_S, _TUCKING_S = 1.15, 0.5, 1.9
_READING_S = 0.7  # Before a player enters something about a card that they have just handled.
_TURN_END_S = 1.6
_BETWEEN_GAMES_S = 9


@dataclass(eq=False, slots=True)
class Card:
    key: str
    printing: Printing
    owner: int
    zone: str = ""  # None at all in a hand or a deck.
    spot: Spot = (0, 0)
    face_up: bool = True
    quarters: Quarters = 0
    host: "Card | None" = None
    counts: dict[str, int] = field(default_factory=dict)  # Whatever its game keeps about it while it is in play.

    @property
    def name(self) -> str:
        return self.printing.name

    @property
    def tapped(self) -> bool:
        return bool(self.quarters % 2)

    def says(self, column: str) -> str:
        return self.printing.details.get(column, "")

    def number(self, column: str) -> int:
        return int(self.says(column) or 0)

    def is_a(self, *words: str) -> bool:
        return any(word in f"{self.says('type')} {self.says('subtype')}" for word in words)


class Tabletop:
    def __init__(self, cards: Path, seed: int, players: int, cards_across: float, shared: Sequence[str] = ()) -> None:
        """With `shared` zones, the players share one deck too."""
        self.random, self.sides, self.seats = Random(seed), SEATINGS[players], range(players)
        self.printings = {printing.name: printing for printing in printings_in(cards)}
        self.piles: dict[tuple[str, int | None], list[Card]] = {}
        self._card_length, self._shared = 1 / cards_across, shared
        self._t, self._handled_at, self._turns = 0.5, 0.0, 0
        self._cards: list[Card] = []
        self._decks: list[moves.Deck] = []
        self._moves: list[moves.Action] = []
        self._entered: list[Entered] = []
        self._turn_ends: list[TurnEnd] = []

    def card(self, name: str, owner: int) -> Card:
        self._cards.append(Card(f"c{len(self._cards)}", self.printings[name], owner))
        return self._cards[-1]

    def shuffled(self, counts: Mapping[str, int], owner: int = 0) -> list[Card]:
        cards = [self.card(name, owner) for name, count in counts.items() for _ in range(count)]
        return self.random.sample(cards, len(cards))

    def spot(self, seat: int, own: Own) -> Spot:
        point = shares(self.sides)[seat].to_table(complex(*own))
        return point.real, point.imag

    def lying(self, zone: str, owner: int | None = None) -> list[Card]:
        """Without those that are attached."""
        return [card for card in self._cards if card.zone == zone and owner in (None, card.owner) and not card.host]

    def attached(self, host: Card) -> list[Card]:
        return [card for card in self._cards if card.host is host]

    def free(self, seat: int, places: Sequence[Own]) -> list[Spot]:
        taken = {card.spot for card in self._cards if card.zone}
        return [spot for own in places if (spot := self.spot(seat, own)) not in taken]

    def deck(self, seat: int, spot: Spot, count: int = 30) -> None:
        self._decks.append(moves.Deck(self._edge(seat), spot, count))

    def play(self, card: Card, zone: str, spot: Spot, sideways: bool = False, face_up: bool = True) -> None:
        card.zone, card.spot, card.quarters, card.face_up = zone, spot, 1 if sideways else 0, face_up
        t, edge, holder = self._after(_CARRYING_S), self._edge(card.owner), self._holder
        self._moves.append(
            moves.Play(t, card.key, card.printing.card, edge, spot, "front" if face_up else "down", sideways, holder)
        )

    def move(self, card: Card, zone: str, spot: Spot, quarters: Quarters | None = None, as_face: str = "") -> None:
        """With what is attached to it. `as_face` is the name on the side that it is turned over to."""
        card.printing = self.printings.get(as_face, card.printing)
        for one in (card, *self.attached(card)):
            one.zone, one.spot, one.quarters = zone, spot, one.quarters if quarters is None else quarters
        side: moves.Side = "back" if card.printing.face == "back" else "front"
        self._moves.append(moves.Shift(self._after(_CARRYING_S), card.key, spot, quarters, side if as_face else None))

    def lunge(self, card: Card, reach: float) -> None:
        """Pushes it towards the middle by a share of the picture's height, and draws it back."""
        home = card.spot
        self.move(card, card.zone, (home[0], home[1] + (reach if self._edge(card.owner) else -reach)))
        self.wait(0.3)
        self.move(card, card.zone, home)

    def turn(self, card: Card, quarters: Quarters) -> None:
        if quarters != card.quarters:
            for one in (card, *self.attached(card)):
                one.quarters = quarters
            self._moves.append(moves.Shift(self._after(_TURNING_S), card.key, quarters=quarters))

    def turn_up(self, card: Card) -> None:
        card.face_up = True
        self._moves.append(moves.Flip(self._after(_CARRYING_S), card.key))

    def tuck(self, card: Card, host: Card, edge: Edge = "top") -> None:
        from_hand = None if card.zone else card.printing.card
        card.zone, card.spot, card.quarters, card.host = host.zone, host.spot, host.quarters, host
        self._moves.append(moves.Tuck(self._after(_TUCKING_S), card.key, host.key, from_hand, edge))

    def cover(self, below: Card, card: Card) -> None:
        card.zone, card.spot, card.quarters = below.zone, below.spot, below.quarters
        for one in (below, *self.attached(below)):
            one.host = card
        self._moves.append(moves.Cover(self._after(_CARRYING_S), card.key, card.printing.card, below.key))

    def part(self, card: Card, zone: str, spot: Spot) -> None:
        """Lays it upright and face up elsewhere. Whatever was attached to it stays where it lies."""
        self._moves.append(moves.Shift(self._after(_CARRYING_S), card.key, spot, 0, "front", alone=True))
        self._release(card)
        card.zone, card.spot, card.face_up = zone, spot, True

    def discard(self, card: Card, zone: str, spot: Spot) -> None:
        """From the hand, or from the table."""
        if card.zone:
            self.part(card, zone, spot)
        else:
            self.play(card, zone, spot)
        self.piles.setdefault((zone, None if zone in self._shared else card.owner), []).append(card)

    def take(self, card: Card) -> None:
        """Into the hand, with what is attached to it."""
        self._moves.append(moves.Remove(self._after(_CARRYING_S), card.key))
        under = self.attached(card)
        self._release(card)
        for one in under:
            self.take(one)

    def reach(self, seat: int, spot: Spot) -> None:
        """To draw a card, or to peek at one."""
        t = self._after(_TURNING_S + 0.2)
        self._moves.append(moves.Rest(t - 0.15, self._edge(seat), spot, t))

    def wait(self, seconds: float) -> None:
        self._t += seconds

    def enter(self, action: Enterable, card: Card | None = None, **fields: object) -> None:
        if card:
            self._t = max(self._t, self._handled_at + _READING_S)
        self._entered.append(Entered(self._t, action, fields, card.spot if card else None))

    def begin_turn(self, seat: int) -> None:
        self._turns += 1
        self.enter("pass_turn", player=seat, number=self._turns)

    def end_turn(self, stats: Callable[[Card], Mapping[str, int]] = lambda _: {}, **scores: Any) -> None:
        self._t = max(self._t + 0.2, self._handled_at + _TURN_END_S)
        piled = {card for pile in self.piles.values() for card in pile}
        buried = {card for pile in self.piles.values() for card in pile[:-1]}
        cards = tuple(
            Lying(
                card.key,
                card.name,
                None if card.zone in self._shared else card.owner,
                card.zone,
                card.tapped,
                card.host.key if card.host else None,
                {} if card.host or card in piled else stats(card),
            )
            for card in self._cards
            if card.zone and card.face_up and card not in buried
        )
        piles = {place: tuple(card.name for card in pile) for place, pile in self.piles.items()}
        self._turn_ends.append(TurnEnd(self._t, cards, piles, scores))
        self.wait(0.2)

    def finish(self) -> Match:
        """The players look at the result, and gather their cards."""
        self.wait(5)
        edges: tuple[Player, ...] = (0, 1)
        self._moves += (moves.Sweep(self._t, edge) for edge in edges)
        self.wait(GATHER_S * len({card.spot for card in self._cards if card.zone}) + _BETWEEN_GAMES_S)
        script = Script(self._t, tuple(self._moves), decks=tuple(self._decks), card_length=self._card_length)
        return Match(self.sides, script, tuple(self._entered), tuple(self._turn_ends))

    @property
    def _holder(self) -> moves.Holder:
        return "shared" if self._shared else "sleeve"

    def _edge(self, seat: int) -> Player:
        return 0 if self.sides[seat] is Side.BOTTOM else 1

    def _after(self, seconds: float) -> float:
        self._t = self._handled_at = self._t + seconds * self.random.uniform(1, 1.15)
        return self._t

    def _release(self, card: Card) -> None:
        for one in (card, *self.attached(card)):
            one.host = None
        card.zone, card.quarters, card.counts = "", 0, {}
