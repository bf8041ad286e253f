"""When a game ends, and when the next begins."""

from collections import Counter
from collections.abc import Iterator

from overlay_service.games.board import board_of
from overlay_service.games.layout import centre_of
from overlay_service.games.lore import Lore
from overlay_service.games.standing import winners_by_figures
from overlay_service.match.events import Event, GameBegan, GameEnded, Withdrawn
from overlay_service.match.state import CardInPlay, MatchState, Stage

BARE_S = 4
SCORING_S = 2  # A table that is still for this long is ready to be scored.
OPENING_S = 10  # With no card taken back: players who are sideboarding pick cards up all the time.
_MOST_OPENING_CARDS = 8  # For each player.
_SAME_SPOT = 0.5
_FEWEST_TO_COME_BACK = 3


def _named(state: MatchState, lore: Lore) -> list[CardInPlay]:
    return [known for known in state.cards.values() if known.identity and not lore.pack.zone(known.zone).stays]


def _is_scooped(state: MatchState, lore: Lore, t: float) -> bool:
    """A board wipe fills the graveyards and leaves the lands; only the end of a game takes those away."""
    if not state.cleared or t - state.cleared[-1][0] < BARE_S or _named(state, lore):
        return False
    is_decided = state.course.stage is Stage.REVEAL or winners_by_figures(state, lore.pack) is not None
    return is_decided or any(lore.pack.zone(known.zone).lasting for _, known in state.cleared)


def _has_come_back(state: MatchState, lore: Lore) -> bool:
    """The same cards in the same places: the camera had only looked away."""
    scooped, named = state.course.scooped, _named(state, lore)

    def is_back(old: CardInPlay) -> bool:
        return any(
            old.identity
            and new.identity
            and old.identity.name == new.identity.name
            and abs(centre_of(old.card.corners) - centre_of(new.card.corners)) < _SAME_SPOT
            for new in named
        )

    showing = [old for old in scooped if not (old.zone and lore.pack.zone(old.zone).role == "pile")]
    return sum(map(is_back, showing)) >= max(_FEWEST_TO_COME_BACK, 0.6 * len(showing))


def _has_opened(state: MatchState, lore: Lore, t: float) -> bool:
    opening, named, since = lore.pack.signals.opening, _named(state, lore), state.course.staged_at
    is_calm = not state.cleared or t - state.cleared[-1][0] >= OPENING_S
    most = max(Counter(known.player for known in named).values(), default=0)
    if not is_calm or most > _MOST_OPENING_CARDS or any((known.shown_at or 0) <= since for known in named):
        return False
    openers = [
        known
        for known in named
        if (known.zone in opening or lore.facts(known.identity).is_any(opening)) and t - (known.shown_at or 0) >= BARE_S
    ]
    is_shared = any(lore.pack.zone(known.zone).shared for known in openers)
    return is_shared or len({known.player for known in openers}) >= min(2, len(state.players))


def _scored(state: MatchState, lore: Lore) -> Iterator[GameEnded]:
    course, rules = state.course, lore.game.rules
    is_being_cleared = bool(state.cleared) and state.cleared[-1][0] > course.staged_at
    if course.is_ruled or (
        course.stage is Stage.REVEAL and (is_being_cleared or any(k.lifted for k in state.cards.values()))
    ):
        return
    board = board_of(state, lore, with_secrets=True)
    if course.stage is Stage.PLAYING:
        yield from [GameEnded(Stage.REVEAL, ())] if rules.ask("is_over", bool, False, board) else []
        return
    scores: list[int | None] = rules.ask("scores", list[int | None], [], board)
    known = [score for score in scores if score is not None]
    best = tuple(seat for seat, score in enumerate(scores) if known and score == max(known))
    if (winners := best if len(best) == 1 and len(known) == len(state.players) else ()) != course.winners:
        yield GameEnded(Stage.REVEAL, winners)


def game_changes(lore: Lore, state: MatchState, t: float) -> Iterator[Event]:
    course = state.course
    if course.stage is Stage.BETWEEN:
        if course.inferred_by and _has_come_back(state, lore):
            yield Withdrawn(course.inferred_by)
        elif _has_opened(state, lore, t):
            yield GameBegan()
    elif _is_scooped(state, lore, t):
        yield GameEnded(Stage.BETWEEN, None if course.is_ruled else winners_by_figures(state, lore.pack))
    elif lore.pack.reveal and t - state.t >= SCORING_S:
        yield from _scored(state, lore)
