"""The match as a pure fold over events."""

from dataclasses import replace

import numpy as np

from overlay_service import geometry
from overlay_service.match.state import CardInPlay, MatchState, Play
from overlay_service.tracking.events import Calibrated, Change, Event, TableCard, TableEvent
from overlay_service.vision.seats import nearest_side

PLAYS_KEPT = 20
NEWS_S = 10  # A card named later than this after it was put down is no longer a new play.


def reduce(state: MatchState, event: Event) -> MatchState:
    changed = _calibrate(state, event) if isinstance(event, Calibrated) else _apply(state, event)
    return replace(changed, revision=state.revision + 1, t=event.t)


def _calibrate(state: MatchState, event: Calibrated) -> MatchState:
    carry = state.calibration.carry_to(event.calibration) if state.calibration else None
    if carry is None:
        return replace(state, calibration=event.calibration)

    def carried(card: TableCard) -> TableCard:
        return replace(card, corners=geometry.to_corners(geometry.projected(np.array(card.corners), carry), None))

    cards = {instance: replace(known, card=carried(known.card)) for instance, known in state.cards.items()}
    return replace(state, calibration=event.calibration, cards=cards)


def _nearest_player(state: MatchState, card: TableCard) -> int:
    area = state.calibration.table_area if state.calibration else np.array([(0, 0), (1, 1)])
    return nearest_side([player.side for player in state.players], np.array(card.corners), area)


def _apply(state: MatchState, event: TableEvent) -> MatchState:
    instance = event.card.instance
    if event.change is Change.REMOVED:
        return replace(state, cards={key: known for key, known in state.cards.items() if key != instance})
    before = state.cards.get(instance) or CardInPlay(
        event.card, _nearest_player(state, event.card), None if event.opening else event.t
    )
    shown_at = event.t if event.change is Change.FLIPPED else before.shown_at
    after = replace(before, card=event.card, shown_at=shown_at, lifted=event.change is Change.LIFTED)
    plays = _plays_after_naming(state, after, event.t) if event.change is Change.NAMED else state.plays
    return replace(state, cards={**state.cards, instance: after}, plays=plays)


def _plays_after_naming(state: MatchState, named: CardInPlay, t: float) -> tuple[Play, ...]:
    identity, instance = named.card.identity, named.card.instance
    if identity is None or named.shown_at is None:
        return state.plays
    misnamed = [play for play in state.plays if play.instance == instance and play.t >= named.shown_at]
    if misnamed:
        return tuple(replace(play, identity=identity) if play in misnamed else play for play in state.plays)
    if t - named.shown_at > NEWS_S:
        return state.plays
    number = state.plays[-1].id + 1 if state.plays else 1
    return (*state.plays, Play(number, t, instance, identity, named.player))[-PLAYS_KEPT:]
