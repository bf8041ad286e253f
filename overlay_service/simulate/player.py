"""The things an improvising player can do. Each gives a move, or None if the table does not allow it just then."""

import itertools
import random
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from overlay_service.simulate import script as moves
from overlay_service.simulate.board import SHOWING, Board, Card, Place
from overlay_service.simulate.script import Action, Edge, Player
from overlay_service.simulate.stage import OUTWARDS, STAGE

T = TypeVar("T")

# Were a spot used again sooner, or a copy played sooner after a card left, no watcher could tell what had happened.
SETTLE_S = 3.5
FORGET_S = 8

_KEPT_IN_HAND = 6


class Improviser:
    def __init__(self, seat: Player, names: Sequence[str], chance: random.Random) -> None:
        self.board = Board(seat)
        self.opponent = Board(0 if seat else 1)
        self.dice_put: dict[moves.Die, float | None] = {}  # With the time at which each was taken back.
        self._seat = seat
        self._chance = chance
        # Cards that are held up are never played, so that naming one is always a mistake.
        self._hand, self._library = names[:_KEPT_IN_HAND], itertools.cycle(names[_KEPT_IN_HAND:])
        self._keys = (f"{'ab'[seat]}{number}" for number in itertools.count(1))
        self._left_at: dict[str, float] = {}
        self._dice: dict[Place, moves.Die] = {}

    def set_up(self, count: int) -> list[moves.Laid]:
        """One card starts the discard pile, and the others include copies side by side."""
        places = [
            self.board.pile,
            *sorted(self._chance.sample(self.board.places, count - 1), key=lambda at: at.spot[::-1]),
        ]
        for place in places:
            copied = [other for other in self.board.beside(place) if other.cards and self._chance.random() < 0.3]
            place.cards.append(self._draw(copied[0].cards[0].name if copied and place is not self.board.pile else None))
        return [moves.Laid(place.cards[0].key, place.cards[0].name, self._seat, place.spot) for place in places]

    def dice(self) -> list[moves.Die]:
        return [replace(die, until=until) for die, until in self.dice_put.items()]

    def play(self, t: float) -> Action | None:
        place = self._any(self.board.empty(t))
        return self._lay(t, place, self._draw()) if place else None

    def play_face_down(self, t: float) -> Action | None:
        if not (place := self._any(self.board.empty(t))):
            return None
        card = self._draw()
        card.face_up = False
        return self._lay(t, place, card)

    def play_copy(self, t: float) -> Action | None:
        choices = [
            (place, card.name)
            for place in self.board.empty(t)
            for neighbour in self.board.beside(place)
            for card in neighbour.cards
            if card.face_up and t > self._left_at.get(card.name, -FORGET_S) + FORGET_S
        ]
        choice = self._any(choices)
        return self._lay(t, choice[0], self._draw(choice[1])) if choice else None

    def cast_away(self, t: float) -> moves.Cast | None:
        if not (place := self._any(self.board.empty(t))):
            return None
        card, place.quiet_from_s = self._draw(), t + 2 * SETTLE_S
        return moves.Cast(t, card.key, card.name, self._seat, place.spot, lets_go=self._chance.random() < 0.5)

    def cast_to_pile(self, t: float) -> Action | None:
        if self.board.pile.quiet_from_s > t or not (cast := self.cast_away(t)):
            return None
        return replace(cast, onto=self._onto_pile(t + 1, Card(cast.key, cast.card)))

    def discard(self, t: float) -> Action | None:
        if self.board.pile.quiet_from_s > t:
            return None
        card = self._draw()
        return moves.Discard(t, card.key, card.name, self._onto_pile(t, card))

    def destroy(self, t: float) -> Action | None:
        pile = self.board.pile
        piled = {card.name for card in pile.cards}
        place = self._any([place for place in self._plain(t) if place.cards[0].name not in piled])
        if not place or pile.quiet_from_s > t:
            return None
        card = self._lift(t, place)
        return moves.Pile(t, card.key, self._onto_pile(t, card))

    def lift_to_hand(self, t: float) -> Action | None:
        return moves.Remove(t, self._lift(t, self.board.pile).key) if self._can_lift(t) else None

    def lift_to_table(self, t: float) -> Action | None:
        place = self._any(self.board.empty(t))
        return self._shift(t, self.board.pile, place) if place and self._can_lift(t) else None

    def take_back(self, t: float) -> Action | None:
        place = self._any(self.board.loose(t))
        return moves.Remove(t, self._lift(t, place).key) if place else None

    def move(self, t: float) -> Action | None:
        origin, target = self._any(self.board.loose(t)), self._any(self.board.empty(t))
        return self._shift(t, origin, target) if origin and target else None

    def tap(self, t: float) -> Action | None:
        place = self._any(self._plain(t))
        return moves.Tap(t, self._turn(t, place).key) if place else None

    def untap(self, t: float) -> Action | None:
        place = self._any([place for place in self.board.loose(t) if place.cards[0].sideways])
        return moves.Untap(t, self._turn(t, place).key) if place else None

    def flip(self, t: float) -> Action | None:
        loose = self.board.loose(t)
        if not (place := self._any([place for place in loose if not place.cards[0].face_up] or loose)):
            return None
        card, place.quiet_from_s = place.cards[0], t + SETTLE_S
        card.face_up = not card.face_up
        return moves.Flip(t, card.key, "front" if card.face_up else "down")

    def tuck_from_hand(self, t: float) -> Action | None:
        if not (room := self._room_to_tuck(t)):
            return None
        card = self._draw()
        return moves.Tuck(t, card.key, self._put_under(t, *room), card.name, room[1], SHOWING)

    def tuck_from_table(self, t: float) -> Action | None:
        room = self._room_to_tuck(t)
        if not room or not (origin := self._any([place for place in self._plain(t) if place is not room[0]])):
            return None
        return moves.Tuck(t, self._lift(t, origin).key, self._put_under(t, *room), None, room[1], SHOWING)

    def put_die(self, t: float) -> Action | None:
        if not (place := self._any(self.board.loose(t))):
            return None
        x, y = (along + self._chance.uniform(-15, 15) for along in (place.x, place.y))
        die = moves.Die(t, self._seat, (x / STAGE[0], y / STAGE[1]), self._chance.choice((1, 2, 3, 4, 5, 6)))
        self._dice[place], self.dice_put[die] = die, None
        place.has_die, place.quiet_from_s = True, t + SETTLE_S
        return die

    def take_die(self, t: float) -> Action | None:
        if not (place := self._any([place for place in self._dice if place.quiet_from_s <= t])):
            return None
        die = self._dice.pop(place)
        self.dice_put[die], place.has_die, place.quiet_from_s = t, False, t + SETTLE_S
        return die

    def rest(self, t: float, until: float) -> Action:
        x, y = (self._any([place for place in self.board.places if place.cards]) or self.board.pile).spot
        # Back from the middle, so that the fingers stay clear of the other player's moves.
        return moves.Rest(t, self._seat, (x, min(y, 0.28) if self._seat else max(y, 0.72)), until)

    def hold(self, t: float, until: float) -> Action:
        cards = tuple(self._chance.sample(self._hand, self._chance.randint(2, _KEPT_IN_HAND)))
        return moves.Hold(t, self._seat, cards, until, self._chance.uniform(0.3, 0.7))

    def _any(self, choices: Sequence[T]) -> T | None:
        return self._chance.choice(choices) if choices else None

    def _draw(self, name: str | None = None) -> Card:
        return Card(next(self._keys), name or next(self._library))

    def _plain(self, t: float) -> list[Place]:
        return [place for place in self.board.loose(t) if place.cards[0].face_up and not place.cards[0].sideways]

    def _lay(self, t: float, place: Place, card: Card) -> Action:
        place.cards, place.quiet_from_s = [card], t + SETTLE_S
        return moves.Play(t, card.key, card.name, self._seat, place.spot, "front" if card.face_up else "down")

    def _lift(self, t: float, place: Place) -> Card:
        self._left_at[place.cards[-1].name], place.quiet_from_s = t, t + 1.5 * SETTLE_S
        return place.cards.pop()

    def _can_lift(self, t: float) -> bool:
        return len(self.board.pile.cards) > 1 and self.board.pile.quiet_from_s <= t

    def _shift(self, t: float, origin: Place, target: Place) -> Action:
        target.cards, target.quiet_from_s = [self._lift(t, origin)], t + SETTLE_S
        return moves.Move(t, target.cards[0].key, target.spot)

    def _turn(self, t: float, place: Place) -> Card:
        place.cards[0].sideways, place.quiet_from_s = not place.cards[0].sideways, t + SETTLE_S
        return place.cards[0]

    def _onto_pile(self, t: float, card: Card) -> str:
        """Returns the key of the card beneath."""
        pile = self.board.pile
        pile.cards, pile.quiet_from_s = [*pile.cards, card], t + SETTLE_S
        return pile.cards[-2].key

    def _room_to_tuck(self, t: float) -> tuple[Place, Edge] | None:
        rooms = [
            (host, edge)
            for host in self.board.hosts(t)
            for edge in OUTWARDS
            if host.cards[0].face_up and self.board.has_room_to_tuck(host, edge, self.opponent)
        ]
        fans = [room for room in rooms if room[0].tucked]
        if fans and self._chance.random() < 0.4:
            return self._any(fans)
        # There is more often room at the sides, but players would rather leave the name showing.
        edge = self._chance.choice(("top", "top", "top", "bottom", "left", "right"))
        return self._any([room for room in rooms if room[1] == edge] or rooms)

    def _put_under(self, t: float, host: Place, edge: Edge) -> str:
        host.tucked, host.edge, host.quiet_from_s = host.tucked + 1, edge, t + SETTLE_S
        return host.cards[0].key
