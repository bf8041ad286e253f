"""Turns a script's moves into where each piece lies, and how it is carried, over time."""

import cmath
import itertools
import math
import random
from bisect import bisect_right
from dataclasses import replace

from overlay_service.simulate import script as moves
from overlay_service.simulate.script import Script, ScriptError
from overlay_service.simulate.stage import (
    CARD_SIZE,
    OUTWARDS,
    STAGE,
    Carry,
    EventType,
    Piece,
    beyond_edge,
    on_stage,
    scale_of,
)

PILE_SPREAD = 30

CARRY_S = 0.6
TURN_S = 0.3
SLIDE_S = 0.55
GATHER_S = 0.24

_EDGE_GRIP = (10, 54)
_TUCKING_GRIPS = {"top": (38, 0), "bottom": (8, 48), "left": (-34, 34), "right": (34, 34)}


def _put(piece: Piece, spot: tuple[float, float] | None = None) -> Piece:
    """Nobody lays a card exactly straight, or exactly where they aimed. The slip repeats, so loops are seamless."""
    slip = random.Random(f"{piece.key} {spot} {piece.sideways} {piece.side}")
    x, y = (spot[0] + slip.uniform(-3, 3), spot[1] + slip.uniform(-3, 3)) if spot else (piece.x, piece.y)
    turn_deg = (-90 if piece.contrary else 90) if piece.sideways else 180 * piece.contrary
    return replace(piece, x=x, y=y, angle_deg=180 * piece.player + turn_deg + slip.uniform(-3, 3))


def _new(source: moves.Laid | moves.Play) -> Piece:
    return Piece(source.key, source.card, source.player, 0, 0, 0, source.side, source.sideways, holder=source.holder)


class Timeline:
    def __init__(self, script: Script) -> None:
        self.scale = scale_of(script)
        # A tilted or bumped camera sees past the edge of the stage.
        bumped = any(isinstance(move, moves.Bump) for move in script.moves)
        self.out_of_sight = 110 + 6 * script.tilt_deg + 60 * bumped
        self._layers = itertools.count()
        self.opening = tuple(self._on_top(_put(_new(laid), on_stage(laid.at))) for laid in script.opening)
        self.carries: list[Carry] = []
        self._table = {piece.key: piece for piece in self.opening}
        self._busy_until: dict[str, float] = {}
        for move in sorted(script.moves, key=lambda move: move.t):
            self._perform(move)
        self.carries.sort(key=lambda carry: carry.end_s)
        self._changes_at = sorted({t for carry in self.carries for t in (carry.start_s, carry.end_s)})
        self._tables: dict[int, tuple[Piece, ...]] = {}

    def resting(self, t: float) -> tuple[Piece, ...]:
        """What lies on the table, lowest first."""
        period = bisect_right(self._changes_at, t)
        if period not in self._tables:
            table = {piece.key: piece for piece in self.opening}
            for carry in self.carries:
                if carry.start_s <= t:
                    table.pop(carry.piece.key, None)
                    if carry.end_s <= t and carry.type != "removed":
                        table[carry.piece.key] = carry.piece
            self._tables[period] = tuple(sorted(table.values(), key=lambda piece: (piece.pips > 0, piece.layer)))
        return self._tables[period]

    def carried(self, t: float) -> list[Carry]:
        """Lowest first: a hand slides each further card under those it holds."""
        return [carry for carry in reversed(self.carries) if carry.start_s <= t < carry.end_s]

    def _perform(self, move: moves.Action) -> None:
        match move:
            case moves.Play():
                self._record(self._bringing(_put(_new(move), on_stage(move.to)), move.t))
            case moves.Cast():
                self._cast(move)
            case moves.Discard():
                below = self._find(move.onto, move.t)
                piece = _put(Piece(move.key, move.card, below.player, 0, 0, 0), (below.x, below.y))
                self._record(replace(self._bringing(piece, move.t), spell=True))
            case moves.Tuck():
                self._tuck(move)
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
            case moves.Shift():
                self._shift(move)
            case moves.Cover():
                below = self._find(move.onto, move.t)
                piece = _put(replace(below, key=move.key, card=move.card), (below.x, below.y))
                self._record(self._bringing(piece, move.t))
                self._table |= {one.key: replace(one, host=move.key) for one in (below, *self._under(below))}
            case moves.Remove():
                self._gather([self._find(move.key, move.t)], move.t)
            case moves.Sweep():
                owned = [piece for piece in self._table.values() if piece.player == move.player]
                self._gather([piece for piece in owned if piece.key not in move.keep], move.t)
            case moves.Die():
                die = Piece(f"die {len(self.carries)}", "", move.player, *on_stage(move.to), 20, pips=move.pips)
                self._record(self._bringing(die, move.t))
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
        self._table.pop(key, None)
        if carry.type != "removed":
            self._table[key] = carry.piece

    def _on_top(self, piece: Piece) -> Piece:
        return replace(piece, layer=next(self._layers), host="")

    def _in_hand(self, piece: Piece) -> Piece:
        x, y = beyond_edge(piece.player, piece.x, self.out_of_sight)
        return replace(piece, x=x, y=y, angle_deg=piece.angle_deg - 14)

    def _bringing(self, piece: Piece, t: float) -> Carry:
        if piece.key in self._table:
            raise ScriptError(f"At {t} s, {piece.key!r} is already on the table.")
        return Carry("placed", ((t - CARRY_S, self._in_hand(piece)), (t, self._on_top(piece))))

    def _change(self, kind: EventType, t: float, after: Piece, spot: tuple[float, float] | None = None) -> None:
        start_s = t - (TURN_S if kind == "turned" else CARRY_S)
        self._record(Carry(kind, ((start_s, self._table[after.key]), (t, self._on_top(_put(after, spot))))))

    def _under(self, host: Piece) -> list[Piece]:
        """Highest first."""
        return sorted((piece for piece in self._table.values() if piece.host == host.key), key=lambda one: -one.layer)

    def _shift(self, shift: moves.Shift) -> None:
        before = self._find(shift.key, shift.t)
        after = replace(before, side=shift.side or before.side)
        if shift.quarters is not None:
            after = replace(after, sideways=bool(shift.quarters % 2), contrary=shift.quarters in (-1, 2))
        kind: EventType = "flipped" if after.side != before.side else "moved" if shift.to else "turned"
        self._change(kind, shift.t, after, shift.to and on_stage(shift.to))
        lead = self.carries[-1]
        after, turn_deg = lead.piece, lead.piece.angle_deg - before.angle_deg
        for depth, piece in enumerate(self._under(before), 1):
            if shift.alone:
                self._table[piece.key] = replace(piece, host="")
                continue
            offset = complex(piece.x - before.x, piece.y - before.y) * cmath.rect(1, math.radians(turn_deg))
            rider = replace(piece, x=after.x + offset.real, y=after.y + offset.imag, layer=after.layer - depth / 100)
            rider = replace(
                rider, angle_deg=piece.angle_deg + turn_deg, sideways=after.sideways, contrary=after.contrary
            )
            self._record(Carry(kind, ((lead.start_s, piece), (lead.end_s, rider)), rides=True))

    def _cast(self, cast: moves.Cast) -> None:
        piece = _put(Piece(cast.key, cast.card, cast.player, 0, 0, 0), on_stage(cast.to))
        self._record(replace(self._bringing(piece, cast.t), grip=_EDGE_GRIP, lets_go=cast.lets_go, spell=True))
        if cast.onto:
            self._perform(moves.Pile(cast.t + cast.rest_s + CARRY_S, cast.key, cast.onto))
        else:
            self._perform(moves.Remove(cast.t + cast.rest_s, cast.key))
        self.carries[-1] = replace(self.carries[-1], grip=_EDGE_GRIP)

    def _tuck(self, tuck: moves.Tuck) -> None:
        host = self._find(tuck.under, tuck.t)
        if tuck.key == host.key:
            raise ScriptError(f"At {tuck.t} s, {tuck.key!r} cannot go under itself.")
        fan = [piece for piece in self._under(host) if piece.key != tuck.key]
        across, down = OUTWARDS[tuck.edge]
        span = complex(across * CARD_SIZE[0], down * CARD_SIZE[1]) * self.scale
        span *= complex(math.cos(math.radians(host.angle_deg)), math.sin(math.radians(host.angle_deg)))
        outermost = max((host, *fan), key=lambda piece: (complex(piece.x, piece.y) / span).real)
        slip = random.Random(f"{tuck.key} {host.key}")

        def pushed(piece: Piece, showing: float) -> Piece:
            at = complex(outermost.x, outermost.y) + span * complex(showing, slip.uniform(-0.02, 0.02))
            angle_deg = host.angle_deg + slip.uniform(-2, 2)
            layer = min(above.layer for above in (host, *fan)) - 0.01
            return replace(
                piece, x=at.real, y=at.imag, angle_deg=angle_deg, sideways=host.sideways, layer=layer, host=host.key
            )

        touchdown_s = tuck.t - SLIDE_S
        if tuck.card:
            piece = Piece(tuck.key, tuck.card, host.player, 0, 0, 0)
            coming = self._bringing(pushed(piece, 1), touchdown_s)
        else:
            piece = self._find(tuck.key, tuck.t)
            coming = Carry("moved", ((touchdown_s - CARRY_S, piece),))
        path = (coming.path[0], (touchdown_s, pushed(piece, 1.03)), (tuck.t, pushed(piece, tuck.showing)))
        self._record(Carry(coming.type, path, _TUCKING_GRIPS[tuck.edge], slides=True))

    def _gather(self, pieces: list[Piece], t: float) -> None:
        """Each piece joins the hand, which goes on to the nearest one left and at last off the table."""
        route: list[Piece] = []
        x, y = 0.0, STAGE[1] / 2
        while pieces:
            nearest = min(pieces, key=lambda piece: math.hypot(piece.x - x, piece.y - y))
            pile = [
                piece
                for piece in pieces
                if math.hypot(piece.x - nearest.x, piece.y - nearest.y) < PILE_SPREAD
                or (piece.host or piece.key) == (nearest.host or nearest.key)
            ]
            route.append(max(pile, key=lambda piece: piece.layer))
            pieces.remove(route[-1])
            x, y = route[-1].x, route[-1].y
        for index, piece in enumerate(route):
            path = [
                (t + step * GATHER_S, replace(piece, x=route[step].x, y=route[step].y))
                for step in range(index, len(route))
            ]
            self._record(Carry("removed", (*path, (path[-1][0] + CARRY_S, self._in_hand(path[-1][1])))))
