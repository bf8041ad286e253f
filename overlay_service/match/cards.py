"""The reducer's part for single cards."""

from dataclasses import replace

import numpy as np

from overlay_service.match import piles
from overlay_service.match.events import (
    Attached,
    Attacked,
    Author,
    CardCounted,
    CardEvent,
    Corrected,
    Entry,
    Followed,
    Played,
    PutBack,
    Turned,
    Zoned,
)
from overlay_service.match.state import CardInPlay, Correction, MatchState, Play
from overlay_service.tracking.events import Change, TableCard, TableEvent
from overlay_service.vision.seats import nearest_side

PLAYS_KEPT = 20
CLEARED_S = 60  # Long enough for the slower player to gather their cards.


def reduce_card(state: MatchState, known: CardInPlay, event: CardEvent, entry: Entry) -> MatchState:
    if entry.author is not Author.RULES and isinstance(event, Zoned | Turned | Attached):
        known = replace(known, pinned=known.pinned | {type(event)})
    match event:
        case Corrected(_, identity):
            return _with_named(state, replace(known, correction=Correction(identity)))
        case Played() if known.identity:
            in_turn = state.course.turn is not None
            play = Play(entry.id, entry.t, known.instance, known.identity, known.player, known.zone, in_turn)
            return replace(state, plays=(*state.plays, play)[-PLAYS_KEPT:])
        case Zoned(_, zone, player, is_pile, is_shared):
            arrived_at = known.arrived_at if zone == known.zone else known.handled_at
            counters = {} if is_pile else known.counters
            known = replace(known, zone=zone, player=player, arrived_at=arrived_at, counters=counters)
            if own := state.play_of(known):
                state = _with_play(state, own, replace(own, player=player))
            place = (zone, None if is_shared else player) if is_pile else None
            return piles.moved_to(state.with_card(known), known, place, entry.id)
        case Turned(_, quarters):
            return state.with_card(replace(known, quarters=quarters, turned_at=entry.t))
        case Attached(_, host):
            return state.with_card(replace(known, attached_to=host if host in state.cards else None))
        case Followed():
            return _with_named(state, replace(known, pinned=frozenset(), refused=frozenset(), correction=None))
        case Attacked():
            return state.with_card(replace(known, attacked_at=entry.t))
        case PutBack():
            return piles.put_back(state, known)
        case CardCounted(_, counter, to):
            counters = {name: count for name, count in {**known.counters, counter: to}.items() if count}
            return state.with_card(replace(known, counters=counters))
    return state


def follow(state: MatchState, event: TableEvent) -> MatchState:
    card = event.card
    state = replace(state, last_instance=card.instance) if card.instance > state.last_instance else state
    if event.change is Change.REMOVED:
        return _without(state, card)
    seen_at = None if event.opening else event.t
    before = state.cards.get(card.instance) or CardInPlay(
        card, _nearest_player(state, card), seen_at, handled_at=seen_at
    )
    after = replace(before, card=card, lifted=event.change is Change.LIFTED)
    if event.change in (Change.MOVED, Change.TURNED, Change.FLIPPED):
        after = replace(after, handled_at=event.t, refused=frozenset())
    if event.change is Change.FLIPPED:
        corrected = before.correction and before.correction.identity
        shows_its_other_face = corrected and card.identity and card.identity.card == corrected.card
        after = replace(after, shown_at=event.t, correction=None if shows_its_other_face else before.correction)
    if event.change is Change.MOVED and card.under is None:
        state = piles.moved_to(state, after, state.pile_of(card.instance), state.revision)
    return _with_named(state, after)


def _with_play(state: MatchState, old: Play, new: Play | None) -> MatchState:
    return replace(state, plays=tuple(filter(None, (new if one is old else one for one in state.plays))))


def _with_named(state: MatchState, known: CardInPlay) -> MatchState:
    """A card's play has whatever name the card has come to have."""
    if known.card.face_up and (play := state.play_of(known)) and play.identity != known.identity:
        if known.identity:
            state = _with_play(state, play, replace(play, identity=known.identity))
        elif known.correction:
            state = _with_play(state, play, None)
    return state.with_card(known)


def _nearest_player(state: MatchState, card: TableCard) -> int:
    area = state.calibration.table_area if state.calibration else np.array([(0, 0), (1, 1)])
    return nearest_side(state.sides, np.array(card.corners), area)


def _without(state: MatchState, card: TableCard) -> MatchState:
    if known := state.cards.get(card.instance):
        known = replace(known, card=card)
        lately = tuple((t, one) for t, one in state.cleared if state.t - t < CLEARED_S)
        state = replace(piles.taken(state, known), cleared=(*lately, (state.t, known)) if known.identity else lately)
    cards = {
        instance: replace(one, attached_to=None) if one.attached_to == card.instance else one
        for instance, one in state.cards.items()
        if instance != card.instance
    }
    # A card that was shown by mistake and turned down again must not be named as it leaves.
    plays = tuple(one for one in state.plays if card.face_up or one.instance != card.instance)
    return replace(state, cards=cards, plays=plays)
