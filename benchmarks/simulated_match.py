"""Follows the demo's match, and holds what was reported against what the script did.

python -m benchmarks.simulated_match
"""

import math
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from overlay_service.bundled import RECORDINGS
from overlay_service.capture.frame import Frame
from overlay_service.cli.common import card_folder, load_recogniser
from overlay_service.match.state import Side, new_match
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.simulate.script import Script, load_script
from overlay_service.simulate.truth import cards_at, expected_events
from overlay_service.table.pipeline import Table
from overlay_service.tracking.events import TableEvent

RATE = 25
KINDS = ("placed", "moved", "turned", "flipped", "removed")
EARLY_S, LATE_S = 1, 3.5  # A removal is reported only once the card can no longer come down elsewhere.


def frames(script: Script, cards: Path) -> Iterator[Frame]:
    camera = SimulatedCamera(script, cards)
    return (Frame(index / RATE, camera.render(index / RATE)) for index in range(int(script.duration_s * RATE)))


def is_a_deck(event: TableEvent, table: Table, script: Script) -> bool:
    """The script's truth leaves the decks out."""
    assert table.state.calibration
    centre = table.state.calibration.to_fractions(np.array(event.card.corners)).mean(axis=0)
    return not event.card.face_up and any(math.dist(centre, deck.at) < 0.04 for deck in script.decks)


def wrong_names(table: Table, script: Script, t: float) -> int:
    """Names on show where no such card has lain in the last three seconds, or is about to."""
    lain = [card for ago in (-0.5, 0, 0.5, 1, 2, 3) for card in cards_at(script, max(0, t - ago))]
    return sum(
        not any(card.card == shown.card and math.dist(card.centre, np.mean(shown.corners, 0)) < 0.04 for card in lain)
        for shown in table.view().cards
        if shown.card and shown.under is None
    )


def main() -> None:
    script, cards = load_script(RECORDINGS / "aeternum.json"), card_folder(None, "aeternum")
    with tempfile.TemporaryDirectory() as data:
        table = Table(*load_recogniser(cards, Path(data), 1), new_match(Side.BOTTOM, Side.TOP))
    reported, cpu_s, wrong = [], 0.0, 0
    for index, frame in enumerate(frames(script, cards)):
        began = time.process_time()
        events = table.step(frame)
        cpu_s += time.process_time() - began
        reported += [
            event
            for event in events
            if isinstance(event, TableEvent) and event.change in KINDS and not is_a_deck(event, table, script)
        ]
        wrong += wrong_names(table, script, frame.t) if index % RATE == 0 else 0

    expected, found, delays = expected_events(script), Counter[str](), []
    for true in expected:
        fitting = (
            event
            for event in reported
            if event.change == true.type
            and -EARLY_S <= event.t - true.t <= LATE_S
            and (event.card.identity.card == true.card if event.card.identity else true.side == "down")
        )
        if match := next(fitting, None):
            reported.remove(match)
            found[true.type] += 1
            delays += [match.t - true.t] if true.type == "placed" and true.t else []
        else:
            print(f"missed {true.t:6.1f} s {true.type} {true.key}")
    for event in reported:
        print(f"extra  {event.t:6.1f} s {event.change} {event.card}")
    for kind in KINDS:
        scripted, extra = sum(true.type == kind for true in expected), sum(event.change == kind for event in reported)
        print(f"{kind:8} {found[kind]} of {scripted}, {extra} extra")
    print(f"wrong names on show, checked each second: {wrong}")
    print(f"rest to name, in the video's time: median {median(delays):.2f} s, longest {max(delays):.2f} s")
    print(f"processor: {cpu_s / script.duration_s:.0%} of one core over {script.duration_s:.0f} s")


if __name__ == "__main__":
    main()
