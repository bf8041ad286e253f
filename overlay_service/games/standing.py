"""Who is winning, who is out, and whose turn comes next."""

from collections.abc import Iterator
from dataclasses import dataclass

from overlay_service.games.pack import Pack
from overlay_service.match.events import TurnBegan
from overlay_service.match.state import LIFE, MatchState
from overlay_service.vision.seats import clockwise


@dataclass(frozen=True, slots=True)
class Margin:
    """How far a figure is from ending the game."""

    left: int
    whole: int
    name: str
    singular: str = ""
    source: int | None = None

    def __str__(self) -> str:
        return f"{self.left} {self.singular if self.left == 1 and self.singular else self.name}"


def count_of(state: MatchState, pack: Pack, player: int, counter: str, source: int | None = None) -> int:
    return state.counters.get((player, counter, source), pack.counters[counter].start)


def kept_counts(state: MatchState, pack: Pack, player: int) -> Iterator[tuple[str, int | None, int]]:
    """Each counter that somebody keeps, with the opponent that it is from, and its figure."""
    opponents: list[int | None] = [other for other in range(len(state.players)) if other != player]
    for name in filter(state.kept.__contains__, pack.counters):
        for source in opponents if pack.counters[name].per_opponent else [None]:
            yield name, source, count_of(state, pack, player, name, source)


def counters_of(state: MatchState, pack: Pack, player: int) -> dict[str, int]:
    """Of a count for each opponent, the highest."""
    return {name: count for name, _, count in sorted(kept_counts(state, pack, player), key=lambda one: one[2])}


def margins(state: MatchState, pack: Pack, player: int, to_win: bool) -> Iterator[Margin]:
    life = state.players[player].life
    if not to_win and pack.life and life is not None and LIFE in state.kept:
        yield Margin(life, pack.life, pack.life_name)
    for name, source, count in kept_counts(state, pack, player):
        counter = pack.counters[name]
        if (end := counter.wins_at if to_win else counter.loses_at) is not None:
            left = end - count if end > counter.start else count - end
            yield Margin(left, abs(end - counter.start), counter.name, counter.singular, source)


def is_out(state: MatchState, pack: Pack, player: int) -> bool:
    return any(margin.left <= 0 for margin in margins(state, pack, player, to_win=False))


def winners_by_figures(state: MatchState, pack: Pack) -> tuple[int, ...] | None:
    """None while the figures say that the game goes on. Nobody wins a draw."""
    seats = range(len(state.players))
    if arrived := [seat for seat in seats if any(one.left <= 0 for one in margins(state, pack, seat, to_win=True))]:
        return tuple(arrived) if len(arrived) == 1 else ()
    left = tuple(seat for seat in seats if not is_out(state, pack, seat))
    return left if len(left) <= 1 and len(left) < len(seats) else None


def turn_order(state: MatchState, pack: Pack, after: int) -> list[int]:
    """Those still in the game, beginning with the next."""
    order = clockwise(state.sides)[:: 1 if pack.direction == "clockwise" else -1]
    split = order.index(after) + 1
    order = order[split:] + order[:split]
    return [seat for seat in order if not is_out(state, pack, seat)] or order


def turn_for(state: MatchState, pack: Pack, player: int, phase: str | None = None) -> TurnBegan:
    """It counts the turns that went by unseen."""
    if turn := state.course.turn:
        order = turn_order(state, pack, turn.player)
        return TurnBegan(
            player, turn.number and turn.number + 1 + (order.index(player) if player in order else 0), phase
        )
    course = state.course
    was_under_way = any(
        course.number == 1 if known.shown_at is None else course.is_noticed_late and known.shown_at < course.staged_at
        for known in state.cards.values()
        if known.identity and not (known.is_flipped or pack.zone(known.zone).stays)
    )
    return TurnBegan(player, None if was_under_way else 1, phase)
