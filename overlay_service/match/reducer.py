"""The match as a pure fold over its log. It infers nothing, so better rules never rewrite an old match."""

from dataclasses import replace

import numpy as np

from overlay_service import geometry
from overlay_service.match.events import Began, Corrected, DeckListed, Entry, LifeChanged, LifeSet, Played, PlayerNamed
from overlay_service.match.state import CardInPlay, Correction, MatchState, Play, Player
from overlay_service.tracking.events import Calibrated, Change, TableCard, TableEvent
from overlay_service.vision.seats import nearest_side

PLAYS_KEPT = 20


def passed(state: MatchState, entry: Entry) -> MatchState:
    return replace(state, revision=entry.id, t=entry.t)


def reduce(state: MatchState, entry: Entry) -> MatchState:
    state = passed(state, entry)
    match event := entry.event:
        case Began(players):
            return replace(state, players=players)
        case Calibrated():
            return _calibrate(state, event)
        case TableEvent():
            return _follow(state, event)
        case LifeChanged(player, change):
            return _with_player(
                state, player, replace(seated := state.players[player], life=(seated.life or 0) + change)
            )
        case LifeSet(player, life):
            return _with_player(state, player, replace(state.players[player], life=life))
        case PlayerNamed(player, name):
            return _with_player(state, player, replace(state.players[player], name=name))
        case DeckListed(player, cards):
            return replace(state, decks={**state.decks, player: cards})
        case Corrected(instance, identity) if instance in state.cards:
            return _with_card(state, replace(state.cards[instance], correction=Correction(identity)))
        case Played(instance) if (known := state.cards.get(instance)) and known.identity:
            play = Play(entry.id, entry.t, instance, known.identity, known.player)
            return replace(state, plays=(*state.plays, play)[-PLAYS_KEPT:])
    return state


def _with_player(state: MatchState, index: int, player: Player) -> MatchState:
    return replace(state, players=(*state.players[:index], player, *state.players[index + 1 :]))


def _with_card(state: MatchState, known: CardInPlay) -> MatchState:
    """A card's play has whatever name the card has come to have."""
    plays, identity = state.plays, known.identity
    if known.card.face_up and (play := state.play_of(known)) and play.identity != identity:
        if identity:
            plays = tuple(replace(one, identity=identity) if one is play else one for one in plays)
        elif known.correction:
            plays = tuple(one for one in plays if one is not play)
    return replace(state, cards={**state.cards, known.card.instance: known}, plays=plays)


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


def _follow(state: MatchState, event: TableEvent) -> MatchState:
    card = event.card
    state = replace(state, last_instance=card.instance) if card.instance > state.last_instance else state
    if event.change is Change.REMOVED:
        cards = {key: known for key, known in state.cards.items() if key != card.instance}
        # A card that was shown by mistake and turned down again must not be named as it leaves.
        return replace(
            state, cards=cards, plays=tuple(one for one in state.plays if card.face_up or one.instance != card.instance)
        )
    before = state.cards.get(card.instance) or CardInPlay(
        card, _nearest_player(state, card), None if event.opening else event.t
    )
    after = replace(before, card=card, lifted=event.change is Change.LIFTED)
    if event.change is Change.FLIPPED:
        corrected = before.correction and before.correction.identity
        shows_its_other_face = corrected and card.identity and card.identity.card == corrected.card
        after = replace(after, shown_at=event.t, correction=None if shows_its_other_face else before.correction)
    return _with_card(state, after)
