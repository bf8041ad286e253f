from functools import reduce as fold

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overlay_service import geometry
from overlay_service.match.reducer import NEWS_S, PLAYS_KEPT, reduce
from overlay_service.match.state import new_match
from overlay_service.match.view import public_view
from overlay_service.tracking.events import Calibrated, Change, TableCard, TableEvent
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.seats import Side
from overlay_service.vision.sighting import Identity

START = reduce(new_match(Side.BOTTOM, Side.TOP), Calibrated(0, Calibration(1000, 600, 100)))


def event(change, instance=1, name="Ant", t=5, y=5, turn=0, face_up=True, opening=False):
    corners = geometry.to_corners(geometry.rectangle(5, y, 1, 0.72, turn))
    identity = Identity(name, name, name) if name else None
    return TableEvent(t, Change(change), TableCard(instance, corners, face_up, identity), opening)


def view_after(*events):
    return public_view(fold(reduce, events, START), "match", {})


def plays(view):
    return [(play.name, play.player) for play in view.plays]


def test_a_play_belongs_to_the_side_where_it_was_put_even_after_it_crosses():
    view = view_after(event("placed", y=1), event("named", y=1), event("moved", y=5))
    assert plays(view) == [("Ant", 1)]
    assert [card.player for card in view.cards] == [1]


def test_cards_that_already_lay_there_and_names_that_come_late_are_no_plays():
    assert plays(view_after(event("placed", opening=True), event("named", opening=True))) == []
    assert plays(view_after(event("placed", name=None), event("named", t=6 + NEWS_S))) == []


def test_turning_a_card_face_up_is_a_play():
    hidden = event("placed", name=None, face_up=False, opening=True)
    assert plays(view_after(hidden, event("flipped", t=99), event("named", t=99))) == [("Ant", 0)]


def test_a_corrected_name_corrects_its_play():
    assert plays(view_after(event("placed"), event("named"), event("named", name="Asp", t=7))) == [("Asp", 0)]


def test_a_face_down_card_gives_nothing_away():
    view = view_after(event("placed"), event("named"), event("flipped", face_up=False))
    assert b"Ant" not in msgspec.json.encode(view)


@pytest.mark.parametrize(("turn", "sideways"), [(0, False), (1.5, True), (-1.5, True), (3.1, False)])
def test_either_quarter_turn_is_sideways(turn, sideways):
    assert view_after(event("placed", turn=turn)).cards[0].sideways is sideways


@given(st.floats(40, 300), st.sampled_from([0.5, 1, 3.84]))
def test_a_new_card_size_or_resolution_moves_nothing_on_screen(card_px, zoom):
    before = view_after(event("placed"))
    after = view_after(event("placed"), Calibrated(6, Calibration(round(1000 * zoom), round(600 * zoom), card_px)))
    assert np.allclose(after.cards[0].corners, before.cards[0].corners, atol=1e-3)


any_event = st.builds(
    event,
    st.sampled_from(Change),
    instance=st.integers(1, 4),
    name=st.sampled_from([None, "Ant", "Bee"]),
    t=st.floats(0, 30),
    y=st.floats(-1, 7),
    face_up=st.booleans(),
)


@given(st.lists(any_event, max_size=60))
def test_any_log_folds_purely_into_a_sound_view(events):
    untouched = repr(START)
    view = view_after(*events)
    assert (view, repr(START)) == (view_after(*events), untouched)
    assert view.revision == START.revision + len(events)
    last = {event.card.instance: event.change for event in events}
    lying = {instance for instance, change in last.items() if change not in (Change.REMOVED, Change.LIFTED)}
    assert sorted(card.instance for card in view.cards) == sorted(lying)
    assert all(card.face_up or (card.card, card.name, card.image) == (None, None, None) for card in view.cards)
    ids = [play.id for play in view.plays]
    assert ids == sorted(set(ids))
    assert len(ids) <= PLAYS_KEPT
