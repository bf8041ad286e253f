"""`tablecast demo`."""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from overlay_service.bundled import RECORDINGS
from overlay_service.capture.feed import Feed
from overlay_service.capture.source import Pictures
from overlay_service.cli.common import DEFAULT_PORT, Data, NoBrowser, Port, load_recogniser
from overlay_service.cli.serve import serve
from overlay_service.errors import InputError
from overlay_service.games.registry import find_game
from overlay_service.server.listen import listen
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.simulate.script import load_script
from overlay_service.table.live import LiveTable
from overlay_service.table.pipeline import Table
from overlay_service.table.record import new_match
from overlay_service.vision.seats import Side

_FRAME_S = 1 / 25


class _SimulatedSource:
    """Only pixels leave here: the recogniser is told nothing about the script."""

    name = "simulated table"
    ends = False

    def __init__(self, recording: Path, cards: Path) -> None:
        self._script = load_script(recording)
        self._camera = SimulatedCamera(self._script, cards)

    def open(self) -> Pictures:
        began = time.monotonic()
        while True:
            now = time.monotonic()
            yield self._camera.render((now - began) % self._script.duration_s)
            time.sleep(max(0, now + _FRAME_S - time.monotonic()))


def demo(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help="The game to simulate.")] = "aeternum",
    port: Port = DEFAULT_PORT,
    no_browser: NoBrowser = False,
    data: Data = None,
) -> None:
    """Play a simulated match through the real recogniser. Needs no camera."""
    demos = {"aeternum": find_game("aeternum").cards}
    game = game.strip().lower()
    if game not in demos:
        raise InputError(f"There is no demo of '{game}'. Choose one of: {', '.join(demos)}.")
    with (
        listen(port) as listener,
        tempfile.TemporaryDirectory(prefix="tablecast-", ignore_cleanup_errors=True) as throwaway,
    ):
        table = Table(*load_recogniser(demos[game], data or Path(throwaway), 1), new_match(Side.BOTTOM, Side.TOP))
        feed = Feed(_SimulatedSource(RECORDINGS / f"{game}.json", demos[game]))
        serve(LiveTable(table, feed), listener, not no_browser)
