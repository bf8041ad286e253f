"""The reducer's part for turns, games and the round."""

from dataclasses import replace

from overlay_service.match.events import (
    Author,
    ClockSet,
    CourseEvent,
    Entry,
    GameBegan,
    GameEnded,
    PhaseSet,
    ScoreSet,
    TurnBegan,
)
from overlay_service.match.state import Course, MatchState, Pile, Stage, Turn


def reduce_course(state: MatchState, event: CourseEvent, entry: Entry) -> MatchState:
    match event:
        case TurnBegan(player, number, phase):
            if state.course.stage is Stage.BETWEEN:
                state = _next_game(state, keeps_figures=not _is_anyone_dead(state))
            turn, is_inferred = state.course.turn, entry.author is Author.RULES
            began_at = turn.began_at if turn and not is_inferred and goes_on(turn, player, number) else entry.t
            turn = Turn(player, number, began_at, is_inferred)
            return replace(state, course=replace(state.course, turn=turn, phase=phase))
        case PhaseSet(phase):
            return replace(state, course=replace(state.course, phase=phase))
        case GameEnded():
            return _ended(state, event, entry)
        case GameBegan(winners, keeps_figures):
            wins = tuple(won + (seat in winners) for seat, won in enumerate(state.wins))
            return _next_game(replace(state, wins=wins), keeps_figures, is_inferred=entry.author is Author.RULES)
        case ScoreSet(wins, best_of):
            return replace(state, wins=wins, best_of=best_of)
        case ClockSet(clock):
            return replace(state, clock=clock)


def goes_on(turn: Turn, player: int, number: int | None) -> bool:
    """The operator confirms the turn, or gives it its number. The very next number is an extra turn."""
    if player != turn.player or number == turn.number:
        return player == turn.player and (turn.is_inferred or number is not None)
    return number is not None and number - 1 != turn.number


def _is_anyone_dead(state: MatchState) -> bool:
    """Then the last game's final blow was entered late."""
    lives = zip(state.players, state.starting_life, strict=True)
    return any(start and (player.life or 0) <= 0 for player, start in lives)


def _ended(state: MatchState, event: GameEnded, entry: Entry) -> MatchState:
    course, is_inferred = replace(state.course, turn=None, phase=None), entry.author is Author.RULES
    if event.winners is not None:
        wins = (won - (seat in course.winners) + (seat in event.winners) for seat, won in enumerate(state.wins))
        state = replace(state, wins=tuple(max(0, won) for won in wins))
        course = replace(course, winners=event.winners, is_ruled=not is_inferred)
    if event.stage is not course.stage:
        scooped, inferred_by = tuple(one for _, one in state.cleared), entry.id if is_inferred else None
        course = replace(course, stage=event.stage, staged_at=entry.t, inferred_by=inferred_by, scooped=scooped)
        course = replace(course, is_false_start=is_inferred and _is_untouched(state))
        state = _reset(state) if event.stage is Stage.BETWEEN else state
    return replace(state, course=course)


def with_scores_kept(before: MatchState, now: MatchState) -> MatchState:
    """The final scores must not fall as the players pick up their cards."""

    def named(state: MatchState) -> int:
        return sum(known.identity is not None and not known.lifted for known in state.cards.values())

    if now.course.stage is not Stage.REVEAL:
        return now
    fullest = now.course.as_scored or before
    return replace(now, course=replace(now.course, as_scored=fullest if named(now) < named(fullest) else None))


def _is_untouched(state: MatchState) -> bool:
    is_even = tuple(one.life for one in state.players) == state.starting_life and not state.counters
    return is_even and not (state.plays or state.course.turn) and state.course.stage is Stage.PLAYING


def _reset(state: MatchState) -> MatchState:
    """Done as a game ends, so that life which is lost before the next is noticed counts in that one."""
    return replace(
        state,
        players=tuple(replace(one, life=life) for one, life in zip(state.players, state.starting_life, strict=True)),
        counters={},
        cards={instance: replace(known, counters={}) for instance, known in state.cards.items()},
        plays=(),
    )


def _next_game(state: MatchState, keeps_figures: bool, is_inferred: bool = False) -> MatchState:
    state = state if keeps_figures else _reset(state)
    piles = {place: Pile(tuple(one for one in pile.cards if one.instance)) for place, pile in state.piles.items()}
    number = state.course.number + (state.course.is_ruled or not state.course.is_false_start)
    return replace(
        state, course=Course(number, staged_at=state.t, is_noticed_late=is_inferred), piles=piles, cleared=()
    )
