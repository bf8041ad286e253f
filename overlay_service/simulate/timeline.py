"""Turns a script's moves into where each piece lies, and how it is carried, over time."""

import math
import random
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from overlay_service.simulate import script as moves
from overlay_service.simulate.script import Player, Script, ScriptError, Side, Spot

EventType: TypeAlias = Literal["placed", "moved", "turned", "flipped", "removed"]

# Lengths throughout the simulator are pixels of a picture this size.
STAGE = (1280, 720)
CARD_SIZE = (84, 115)
PILE_SPREAD = 30

CARRY_S = 0.6
TURN_S = 0.3
GATHER_S = 0.24


@dataclass(frozen=True, slots=True)
class Piece:
    """A card, or a die if it has pips, at rest."""

    key: str
    card: str
    player: Player
    x: float
    y: float
    angle_deg: float  # Clockwise.
    side: Side = "front"
    sideways: bool = False
    pips: int = 0


@dataclass(frozen=True, slots=True)
class Carry:
    """A piece in a hand. `path` holds its pose at given times, off the picture where it enters or leaves."""

    type: EventType
    path: tuple[tuple[float, Piece], ...]

    @property
    def start_s(self) -> float:
        return self.path[0][0]

    @property
    def end_s(self) -> float:
        return self.path[-1][0]

    @property
    def piece(self) -> Piece:
        return self.path[0 if self.type == "removed" else -1][1]


def ease(progress: float) -> float:
    """The minimum-jerk curve, which human reaching follows closely."""
    progress = min(1.0, max(0.0, progress))
    return progress**3 * (10 - 15 * progress + 6 * progress**2)


def on_stage(spot: Spot) -> tuple[float, float]:
    return spot[0] * STAGE[0], spot[1] * STAGE[1]


def beyond_edge(player: Player, x: float) -> tuple[float, float]:
    """Where a hand that is bound for `x` waits, out of the picture."""
    return (x + STAGE[0] / 2) / 2 + (-70 if player else 70), -110 if player else STAGE[1] + 110


def _put(piece: Piece, spot: tuple[float, float] | None = None) -> Piece:
    """Nobody lays a card exactly straight, or exactly where they aimed. The slip repeats, so loops are seamless."""
    slip = random.Random(f"{piece.key} {spot} {piece.sideways} {piece.side}")
    x, y = (spot[0] + slip.uniform(-3, 3), spot[1] + slip.uniform(-3, 3)) if spot else (piece.x, piece.y)
    return replace(piece, x=x, y=y, angle_deg=180 * piece.player + 90 * piece.sideways + slip.uniform(-3, 3))


def _in_hand(piece: Piece) -> Piece:
    x, y = beyond_edge(piece.player, piece.x)
    return replace(piece, x=x, y=y, angle_deg=piece.angle_deg - 14)


class Timeline:
    def __init__(self, script: Script) -> None:
        self.opening = tuple(
            _put(Piece(laid.key, laid.card, laid.player, 0, 0, 0, laid.side, laid.sideways), on_stage(laid.at))
            for laid in script.opening
        )
        self.carries: list[Carry] = []
        self._table = {piece.key: piece for piece in self.opening}
        self._busy_until: dict[str, float] = {}
        for move in sorted(script.moves, key=lambda move: move.t):
            self._perform(move)
        self.carries.sort(key=lambda carry: carry.end_s)

    def resting(self, t: float) -> tuple[Piece, ...]:
        """What lies on the table, lowest first."""
        table = {piece.key: piece for piece in self.opening}
        for carry in self.carries:
            if carry.start_s <= t:
                table.pop(carry.piece.key, None)
                if carry.end_s <= t and carry.type != "removed":
                    table[carry.piece.key] = carry.piece
        return tuple(sorted(table.values(), key=lambda piece: piece.pips > 0))

    def carried(self, t: float) -> list[Carry]:
        """Lowest first: a hand slides each further card under those it holds."""
        return [carry for carry in reversed(self.carries) if carry.start_s <= t < carry.end_s]

    def _perform(self, move: moves.Action) -> None:
        match move:
            case moves.Play():
                if move.key in self._table:
                    raise ScriptError(f"At {move.t} s, {move.key!r} is already on the table.")
                piece = Piece(move.key, move.card, move.player, 0, 0, 0, move.side, move.sideways)
                self._bring(_put(piece, on_stage(move.to)), move.t)
            case moves.Move():
                self._change("moved", move.t, self._find(move.key, move.t), on_stage(move.to))
            case moves.Pile():
                below = self._find(move.onto, move.t)
                self._change("moved", move.t, replace(self._find(move.key, move.t), sideways=False), (below.x, below.y))
            case moves.Tap() | moves.Untap():
                piece, sideways = self._find(move.key, move.t), isinstance(move, moves.Tap)
                if piece.sideways == sideways:
                    raise ScriptError(f"At {move.t} s, {move.key!r} already lies that way round.")
                self._change("turned", move.t, replace(piece, sideways=sideways))
            case moves.Flip():
                self._change("flipped", move.t, replace(self._find(move.key, move.t), side=move.side))
            case moves.Remove():
                self._gather([self._find(move.key, move.t)], move.t)
            case moves.Sweep():
                owned = [piece for piece in self._table.values() if piece.player == move.player]
                self._gather([piece for piece in owned if piece.key not in move.keep], move.t)
            case moves.Die():
                die = Piece(f"die {len(self.carries)}", "", move.player, *on_stage(move.to), 20, pips=move.pips)
                self._bring(die, move.t)
                if move.until is not None:
                    self._gather([die], move.until)

    def _find(self, key: str, t: float) -> Piece:
        if key not in self._table:
            raise ScriptError(f"At {t} s, {key!r} is not on the table.")
        return self._table[key]

    def _record(self, carry: Carry) -> None:
        key = carry.piece.key
        if carry.start_s < self._busy_until.get(key, carry.start_s) - 1e-6:
            raise ScriptError(f"Two moves of {key!r} overlap near {carry.start_s:.1f} s. Leave {CARRY_S} s between.")
        self._busy_until[key] = carry.end_s
        self.carries.append(carry)
        self._table.pop(key, None)  # Keeps the table in the order laid, lowest first.
        if carry.type != "removed":
            self._table[key] = carry.piece

    def _bring(self, piece: Piece, t: float) -> None:
        self._record(Carry("placed", ((t - CARRY_S, _in_hand(piece)), (t, piece))))

    def _change(self, kind: EventType, t: float, after: Piece, spot: tuple[float, float] | None = None) -> None:
        start_s = t - (TURN_S if kind == "turned" else CARRY_S)
        self._record(Carry(kind, ((start_s, self._table[after.key]), (t, _put(after, spot)))))

    def _gather(self, pieces: list[Piece], t: float) -> None:
        """Each piece joins the hand, which goes on to the nearest one left and at last off the table."""
        route: list[Piece] = []
        x, y = 0.0, STAGE[1] / 2
        while pieces:
            nearest = min(pieces, key=lambda piece: math.hypot(piece.x - x, piece.y - y))
            pile = [piece for piece in pieces if math.hypot(piece.x - nearest.x, piece.y - nearest.y) < PILE_SPREAD]
            route.append(pile[-1])
            pieces.remove(route[-1])
            x, y = route[-1].x, route[-1].y
        for index, piece in enumerate(route):
            path = [
                (t + step * GATHER_S, replace(piece, x=route[step].x, y=route[step].y))
                for step in range(index, len(route))
            ]
            self._record(Carry("removed", (*path, (path[-1][0] + CARRY_S, _in_hand(path[-1][1])))))
