"""When a game ends, and when the next begins."""

from collections import Counter
from collections.abc import Iterator

from overlay_service.games.board import board_of
from overlay_service.games.layout import is_same_spot
from overlay_service.games.lore import Lore
from overlay_service.games.standing import winners_by_figures
from overlay_service.match.events import Event, GameBegan, GameEnded, Withdrawn
from overlay_service.match.state import CardInPlay, MatchState, Stage

BARE_S = 4
SCORING_S = 2  # A table that is still for this long is ready to be scored.
OPENING_S = 10  # With no card taken back: players who are sideboarding pick cards up all the time.
_MOST_OPENING_CARDS = 8  # For each player.
_FEWEST = 3  # Cards that leave, or come back, to say anything about a whole game.
_MOST_STRAYS = 2  # Such as a token, which may lie there from one game to the next.


def _named(state: MatchState, lore: Lore) -> list[CardInPlay]:
    return [known for known in state.cards.values() if known.identity and not lore.pack.zone(known.zone).stays]


def _is_piled(known: CardInPlay, lore: Lore) -> bool:
    return lore.pack.zone(known.zone).role == "pile"


def _is_scooped(state: MatchState, lore: Lore, t: float) -> bool:
    """A board wipe fills the graveyards and leaves the lands; only the end of a game takes those away."""
    if not state.cleared or t - state.cleared[-1][0] < BARE_S:
        return False
    pack, gone, named = lore.pack, [known for _, known in state.cleared], _named(state, lore)
    is_decided = state.course.stage is Stage.REVEAL or winners_by_figures(state, pack) is not None
    if is_decided and len(named) <= min(_MOST_STRAYS, len(gone) // _FEWEST):
        return True
    lasting = [known for known in gone if pack.zone(known.zone).lasting]
    if not lasting or len(gone) < _FEWEST or sum(not _is_piled(known, lore) for known in gone) < 2:
        return False  # A land was taken back, or a graveyard picked up.
    if pack.signals.set and any(_is_still_set(known, lore, state.cleared[0][0]) for known in state.cards.values()):
        return False
    # The quicker player may be laying out a sideboard by the time that the last lands leave.
    lands = [(left_at, known) for left_at, known in state.cleared if known in lasting and not _is_piled(known, lore)]
    is_landless = len({known.player for _, known in lands}) >= 2
    return all(
        is_landless and (known.shown_at or 0) > lands[0][0] and not pack.zone(known.zone).lasting for known in named
    )


def _is_still_set(known: CardInPlay, lore: Lore, since: float) -> bool:
    is_set = not known.card.face_up and lore.pack.zone(known.zone).role == "play"
    return is_set and known.handled_at is not None and known.handled_at < since


def _has_come_back(state: MatchState, lore: Lore) -> bool:
    """The same cards in the same places: the camera had only looked away."""
    named = _named(state, lore)

    def is_back(old: CardInPlay) -> bool:
        name = lore.facts(old.identity).name
        return any(lore.facts(new.identity).name == name and is_same_spot(old, new) for new in named)

    showing = [old for old in state.course.scooped if not _is_piled(old, lore)]
    return sum(map(is_back, showing)) >= max(_FEWEST, 0.6 * len(showing))


def _has_been_used(known: CardInPlay, lore: Lore) -> bool:
    """Nobody taps a sideboard's card, or takes it from the field to the graveyard."""
    if _is_piled(known, lore):
        return (known.arrived_at or 0) > (known.shown_at or 0)
    return lore.pack.signals.untap and bool(known.quarters % 2) and known.has_moved


def _has_opened(state: MatchState, lore: Lore, t: float) -> bool:
    opening, named = lore.pack.signals.opening, _named(state, lore)
    new = [known for known in named if (known.shown_at or 0) > state.course.staged_at]
    if (state.cleared and t - state.cleared[-1][0] < OPENING_S) or len(named) - len(new) > _MOST_STRAYS:
        return False
    fitting = [known for known in new if known.zone in opening or lore.facts(known.identity).is_any(opening)]
    openers = [known for known in fitting if t - (known.shown_at or 0) >= BARE_S]
    if openers and sum(_has_been_used(known, lore) for known in new) >= 2:
        return True
    shown, lands = Counter(known.player for known in new), Counter(known.player for known in fitting)
    opens_by_kind = any(one in lore.pack.kinds for one in opening)
    is_busy = max(shown.values(), default=0) > _FEWEST or len(openers) < len(fitting)
    if lore.pack.signals.set and is_busy:
        return False  # With no lands to go by, a long row could be a side deck until its cards are used.
    for seat, count in shown.items():  # A sideboard may hold a land too, but among far more than it could pay for.
        if count > _MOST_OPENING_CARDS or (opens_by_kind and count > 2 * lands[seat] + 1):
            return False
    is_shared = any(lore.pack.zone(known.zone).shared for known in openers)
    return is_shared or len({known.player for known in openers}) >= min(2, len(state.players))


def _scored(state: MatchState, lore: Lore) -> Iterator[GameEnded]:
    course, rules = state.course, lore.game.rules
    is_being_cleared = bool(state.cleared) and state.cleared[-1][0] > course.staged_at
    if course.is_ruled or (
        course.stage is Stage.REVEAL and (is_being_cleared or any(k.lifted for k in state.cards.values()))
    ):
        return
    if course.stage is Stage.PLAYING and all((one.shown_at or 0) <= course.staged_at for one in _named(state, lore)):
        return  # The table is still that of the game before.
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
