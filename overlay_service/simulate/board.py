"""One player's half of the table in an improvised match: what lies where, and where there is room."""

from dataclasses import dataclass, field
from typing import TypeAlias

from overlay_service.simulate.script import Deck, Edge, Player, Spot
from overlay_service.simulate.stage import CARD_SIZE, OUTWARDS, STAGE

Area: TypeAlias = tuple[float, float, float, float]  # Centre and size, on the stage.

CARD_LENGTH = 1 / 13.5
SHOWING = 0.25
LONGEST_FAN = 2

_LENGTH = CARD_LENGTH * STAGE[0]
_WIDTH = _LENGTH * CARD_SIZE[0] / CARD_SIZE[1]
# From the middle of the stage. Neighbours can both be tapped, and a bumped camera still sees every card.
_COLUMNS = tuple(118 * (column - 4.5) for column in range(10))
_ROWS = (104, 260)


@dataclass(slots=True)
class Card:
    key: str
    name: str
    face_up: bool = True
    sideways: bool = False


@dataclass(eq=False, slots=True)
class Place:
    x: float
    y: float
    cards: list[Card] = field(default_factory=list)  # Lowest first. Only the discard pile holds several.
    tucked: int = 0
    edge: Edge = "top"
    has_die: bool = False
    quiet_from_s: float = 0  # What happened here last has been in view for long enough.

    @property
    def spot(self) -> Spot:
        return self.x / STAGE[0], self.y / STAGE[1]


def _collide(first: Area, second: Area) -> bool:
    return all(abs(first[axis] - second[axis]) < (first[axis + 2] + second[axis + 2]) / 2 + 6 for axis in (0, 1))


class Board:
    def __init__(self, player: Player) -> None:
        self._facing = -1 if player else 1
        front, back = (
            [Place(STAGE[0] / 2 + self._facing * x, STAGE[1] / 2 + self._facing * y) for x in _COLUMNS] for y in _ROWS
        )
        self.pile, self._deck = front.pop(), back.pop()
        self.deck = Deck(player, self._deck.spot)
        self.places = front + back

    def empty(self, t: float) -> list[Place]:
        return [place for place in self.places if not place.cards and place.quiet_from_s <= t]

    def loose(self, t: float) -> list[Place]:
        """Where a card lies with nothing on it or under it."""
        return [place for place in self.hosts(t) if not place.tucked]

    def hosts(self, t: float) -> list[Place]:
        return [place for place in self.places if place.cards and not place.has_die and place.quiet_from_s <= t]

    def beside(self, place: Place) -> list[Place]:
        return [other for other in self.places if other.y == place.y and 0 < abs(other.x - place.x) < 1.5 * _LENGTH]

    def has_room_to_tuck(self, host: Place, edge: Edge, opponent: "Board") -> bool:
        if host.cards[0].sideways or host.tucked >= LONGEST_FAN or (host.tucked and edge != host.edge):
            return False
        approach = self._shifted(host, edge, 1 + host.tucked * SHOWING)
        in_sight = all(_LENGTH / 2 < approach[axis] < STAGE[axis] - _LENGTH / 2 for axis in (0, 1))
        return in_sight and not any(_collide(approach, area) for area in self._taken(host) + opponent._taken(host))

    def _shifted(self, place: Place, edge: Edge, share: float) -> Area:
        across, down = (self._facing * share * step for step in OUTWARDS[edge])
        return place.x + across * _WIDTH, place.y + down * _LENGTH, _WIDTH, _LENGTH

    def _taken(self, but_for: Place) -> list[Area]:
        return [
            (place.x, place.y, _LENGTH, _WIDTH)
            if place.cards and place.cards[-1].sideways
            else self._shifted(place, place.edge, depth * SHOWING)
            for place in (*self.places, self.pile, self._deck)
            if place is not but_for and (place.cards or place is self._deck)
            for depth in range(place.tucked + 1)
        ]
