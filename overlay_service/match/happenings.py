"""The story of a match in brief, with the ids by which each inference can be withdrawn."""

from dataclasses import replace
from functools import partial

from overlay_service.match.events import (
    Attached,
    Attacked,
    Author,
    CardEvent,
    Entry,
    GameBegan,
    GameEnded,
    Played,
    PutBack,
    TurnBegan,
    Turned,
    Zoned,
)
from overlay_service.match.state import CardInPlay, Happening, MatchState

HAPPENINGS_KEPT = 30


def _of_card(event: CardEvent, known: CardInPlay) -> tuple[str, int | None] | None:
    if known.handled_at is None:
        return None
    match event:
        case Played():
            return "played", None
        case Zoned(zone=zone, is_pile=is_pile) if zone != known.zone and (is_pile or known.zone):
            return "discarded" if is_pile else "moved", None
        case Turned(quarters=quarters):
            return "tapped" if quarters % 2 else "turned" if quarters else "untapped", None
        case Attached(host=host):
            return "attached" if host else "detached", host
        case Attacked(target=target):
            return "attacked", target
    return None


def _happening(state: MatchState, entry: Entry) -> Happening | None:
    event, happening = entry.event, partial(Happening, entry.id, entry.t)
    if isinstance(event, TurnBegan):
        return happening("turn_began", event.player)
    if isinstance(event, GameEnded) and event.stage is not state.course.stage:
        return happening("game_ended")
    if isinstance(event, GameBegan):
        return happening("game_began")
    if isinstance(event, CardEvent) and (known := state.cards.get(event.instance)) and (told := _of_card(event, known)):
        return happening(told[0], known.player, known.instance, told[1])
    return None


def noted(state: MatchState, entry: Entry) -> MatchState:
    """Takes the state before the entry."""
    if entry.author is not Author.RULES:
        return state
    if isinstance(event := entry.event, PutBack):
        return replace(state, happenings=tuple(one for one in state.happenings if one.instance != event.instance))
    happening = _happening(state, entry)
    return replace(state, happenings=(*state.happenings, happening)[-HAPPENINGS_KEPT:]) if happening else state
