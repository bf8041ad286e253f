"""A game that is played by hand: cards are put down and moved, and the match is told what a tracker would tell it."""

import math
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from overlay_service import geometry, simulate
from overlay_service.cards.folder import printings_in
from overlay_service.cards.printing import Printing
from overlay_service.games.board import board_of
from overlay_service.games.lore import Lore
from overlay_service.games.registry import find_game
from overlay_service.games.standing import turn_for
from overlay_service.match.events import Author
from overlay_service.table.record import MatchRecord, seated
from overlay_service.tracking.events import Calibrated, Change, TableCard, TableEvent
from overlay_service.view.public import public_view
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.seats import Side, shares
from overlay_service.vision.sighting import Identity

STAND_INS = Path(simulate.__file__).parent / "stand_ins"
WIDTH, HEIGHT = 16, 9  # In card lengths.
GRAVEYARD = (0.94, 0.25)
FOUR_SEATS = "bottom bottom top top"

game_called = cache(find_game)


@cache
def cards_of(game):
    folder = game_called(game).cards or STAND_INS / {"commander": "magic", "generic": "magic"}.get(game, game)
    return {one.name: one for one in printings_in(folder)}


def printed(name, text="", **details):
    return Printing("", name, name, text=text, details=details)


class Mat:
    """A place is across and inwards on a player's own part of the table, or one complex number in card lengths."""

    def __init__(self, game, seats="bottom top", more=(), shelf=None):
        self.sides = tuple(map(Side, seats.split()))
        is_built_in = isinstance(game, str)
        self.printings = (cards_of(game) if is_built_in else {}) | {one.name: one for one in more}
        game = game_called(game, None, len(self.sides)) if is_built_in else game
        self.match = MatchRecord(seated(*self.sides, life=game.pack.life), shelf, game=game)
        self.match.lore = Lore(game, self.printings)
        self.t, self._lying, self._players = 0, {}, {}
        self.match.add(0, Author.CAMERA, [Calibrated(0, Calibration(100 * WIDTH, 100 * HEIGHT, 100))])

    def spot(self, at, player=0):
        if isinstance(at, complex):
            return at
        point = shares(self.sides)[player].to_table(complex(*at))
        return complex(point.real * WIDTH, point.imag * HEIGHT)

    def place_of(self, instance):
        return geometry.place(np.array(self._lying[instance].corners))

    def put(self, name, player=0, at=None, deg=0, up=True, opening=False, beneath=False):
        """With no place, it goes in the next free one of the player's row."""
        instance = len(self._players) + 1
        count = list(self._players.values()).count(player)
        at = at or (0.25 + 0.075 * (count % 8), 0.85 - 0.27 * (count // 8 % 3))
        self._players[instance] = player
        card = TableCard(instance, self._corners(instance, self.spot(at, player), deg), up, self._identity(name))
        self._lying = {instance: card} | self._lying if beneath else self._lying
        self._see(Change.PLACED, card, opening)
        return instance

    def row(self, *names, player=0, **how):
        return [self.put(name, player, **how) for name in names]

    def tuck(self, name, host, player=0):
        return self.put(name, player, self.place_of(host) + 0.1 + 0.2j, beneath=True)

    def move(self, instance, at, player=None):
        spot = self.spot(at, self._players[instance] if player is None else player)
        self._see(Change.MOVED, replace(self._lying.pop(instance), corners=self._corners(instance, spot, 0)))

    def turn(self, instance, deg=90):
        corners = self._corners(instance, self.place_of(instance), deg)
        self._see(Change.TURNED, replace(self._lying[instance], corners=corners))

    def flip(self, instance, name=None):
        """Face down, or to show that name, which is read a moment later."""
        self._see(Change.FLIPPED, replace(self._lying[instance], face_up=bool(name), identity=None))
        if name:
            self.read(instance, name)

    def read(self, instance, name):
        self._see(Change.NAMED, replace(self._lying[instance], identity=self._identity(name)))

    def take(self, *instances):
        for change in (Change.LIFTED, Change.REMOVED):
            self._tell([TableEvent(self.t + 1, change, self._lying[one]) for one in instances])
        self._lying = {instance: card for instance, card in self._lying.items() if instance not in instances}
        self._tell(self._restacked())

    def scoop(self):
        self.take(*self._lying)
        self.wait(5)

    def wait(self, seconds):
        self.t += seconds
        for _ in range(2):  # A game's end, and then its winner.
            self.match.wait_until(self.t)
            self.t += 2

    def do(self, *events):
        self.t += 1
        self.match.add(self.t, Author.OPERATOR, events)

    def pass_to(self, player, phase=None):
        self.do(turn_for(self.match.state, self.match.lore.pack, player, phase))
        self.t += 3

    def withdraw(self, kind):
        self.match.withdraw(self.t, [one.id for one in self.view.events if one.type == kind][-1])

    @property
    def lying(self):
        return list(self._lying)

    @property
    def view(self):
        return public_view(self.match.state, "match", self.match.lore)

    @property
    def hints(self):
        return self.match.lore.game.rules.ask("hints", list[dict], [], board_of(self.match.state, self.match.lore))

    @property
    def public(self):
        return msgspec.json.encode([self.view, self.hints]).decode()

    @property
    def plays(self):
        return [play.name for play in self.view.plays]

    @property
    def sentence(self):
        return self.view.plays[-1].sentence

    @property
    def whose_turn(self):
        return (turn := self.view.turn) and (turn.player, turn.number)

    @property
    def standing(self):
        view = self.view
        return view.game.stage, view.game.number, [player.wins for player in view.players]

    def card(self, instance):
        return next(card for card in self.view.cards if card.instance == instance)

    def pile(self, player=0):
        return [card.name for pile in self.view.piles if pile.player == player for card in pile.cards]

    def _identity(self, name):
        return name and Identity(self.printings.get(name, printed(name)).card, name, name)

    def _corners(self, instance, spot, deg):
        angle = self.sides[self._players[instance]].facing_rad + math.radians(deg)
        return geometry.to_corners(geometry.rectangle(spot.real, spot.imag, 1, 0.72, angle))

    def _restacked(self):
        cards, events = list(self._lying.values()), []
        quads = [np.array(card.corners) for card in cards]
        for index, card in enumerate(cards):
            above = (at for at in range(index + 1, len(cards)) if geometry.overlap(quads[index], quads[at]) > 0.1)
            if (under := next((cards[at].instance for at in above), None)) != card.under:
                self._lying[card.instance] = replace(card, under=under)
                events.append(TableEvent(self.t + 1, Change.ADJUSTED, self._lying[card.instance]))
        return events

    def _see(self, change, card, opening=False):
        self._lying[card.instance] = card
        others = self._restacked()
        self._tell([TableEvent(self.t + 1, change, self._lying[card.instance], opening), *others])

    def _tell(self, events):
        self.t += 1
        self.match.add(self.t, Author.CAMERA, events)
