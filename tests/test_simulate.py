import numpy as np
import pytest

from overlay_service.bundled import RECORDINGS
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.simulate.script import (
    Die,
    Flip,
    Laid,
    Move,
    Pile,
    Play,
    Remove,
    Rest,
    Script,
    ScriptError,
    Sweep,
    Tap,
    Untap,
    load_script,
)
from overlay_service.simulate.truth import cards_at, expected_events
from tests.kit.film import CARDS

LEADER = Laid("leader", "TFG-001", 0, (0.4, 0.6))


def changed_pixels(first, second):
    """Rows and columns that differ by more than sensor noise."""
    return np.nonzero(np.abs(first.astype(int) - second).max(axis=2) > 25)


def test_each_move_of_a_card_is_one_event_and_dice_and_arms_are_none():
    moves = (
        Tap(1, "leader"),
        Die(2, 1, (0.7, 0.3)),
        Move(3, "leader", (0.6, 0.6)),
        Rest(4, 1, (0.5, 0.4), until=5),
        Flip(6, "leader", "back"),
        Remove(7, "leader"),
    )
    events = [(event.t, event.type) for event in expected_events(Script(9, moves, (LEADER,)))]
    assert events == [(0, "placed"), (1, "turned"), (3, "moved"), (6, "flipped"), (7, "removed")]


def test_a_pile_covers_its_lower_card_and_is_swept_from_the_top():
    moves = (Play(1, "chant", "TFG-008", 0, (0.6, 0.6)), Pile(3, "chant", "leader"), Sweep(5, 0))
    script = Script(8, moves, (LEADER,))
    assert [card.covered for card in cards_at(script, 2)] == [False, False]
    assert [(card.key, card.covered) for card in cards_at(script, 4)] == [("leader", True), ("chant", False)]
    assert [event.key for event in expected_events(script) if event.type == "removed"] == ["chant", "leader"]


@pytest.mark.parametrize("size", [(1280, 720), (640, 360)], ids=["720p", "360p"])
def test_a_card_is_drawn_where_the_truth_says_and_the_hand_withdraws(size):
    script = Script(3, (Play(1.5, "astro", "TFG-012", 1, (0.3, 0.4), sideways=True),))
    camera = SimulatedCamera(script, CARDS, size)
    rows, columns = changed_pixels(camera.render(0), camera.render(2.1))
    centre = ((columns.min() + columns.max()) / 2 / size[0], (rows.min() + rows.max()) / 2 / size[1])
    assert centre == pytest.approx(cards_at(script, 2.1)[0].centre, abs=0.005)
    assert np.ptp(columns) / size[0] == pytest.approx(115 / 1280, rel=0.1)
    assert changed_pixels(camera.render(0), camera.render(1.5))[0].min() == 0, "the arm comes from the top edge"


def test_a_frame_does_not_depend_on_those_rendered_before_it():
    script = load_script(RECORDINGS / "four-copies.json")
    used, fresh = SimulatedCamera(script, CARDS), SimulatedCamera(script, CARDS)
    for t in (11, 0, 4.4):
        used.render(t)[:] = 0
    assert np.array_equal(used.render(4.4), fresh.render(4.4))


def test_the_demo_loops_without_a_jump():
    script = load_script(RECORDINGS / "aeternum.json")
    camera = SimulatedCamera(script, CARDS)
    assert changed_pixels(camera.render(0), camera.render(script.duration_s))[0].size == 0


def test_the_demo_leaves_the_sides_to_the_overlay():
    script = load_script(RECORDINGS / "aeternum.json")
    half_card = 58 / 1280
    for event in expected_events(script):
        assert all(0.19 + half_card < card.centre[0] < 0.81 - half_card for card in cards_at(script, event.t))


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        pytest.param((Tap(1, "nobody"),), "not on the table", id="unknown key"),
        pytest.param((Untap(1, "leader"),), "already lies", id="untapping an upright card"),
        pytest.param((Tap(1, "leader"), Move(1.1, "leader", (0.5, 0.5))), "overlap", id="two moves at once"),
        pytest.param((Play(1, "new", "TFG-999", 0, (0.5, 0.5)),), "no front face", id="unknown card"),
    ],
)
def test_an_impossible_script_is_refused_before_filming(moves, message):
    with pytest.raises(ScriptError, match=message):
        SimulatedCamera(Script(3, moves, (LEADER,)), CARDS)


def test_a_script_of_another_version_is_refused(tmp_path):
    (tmp_path / "later.json").write_text('{"version": 2, "duration_s": 1}')
    with pytest.raises(ScriptError, match="version"):
        load_script(tmp_path / "later.json")
