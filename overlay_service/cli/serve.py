"""Serving one table until Ctrl-C, for `run` and `demo` alike."""

import socket
import threading
import webbrowser

from aiohttp import web

from overlay_service.server.app import create_app
from overlay_service.server.listen import HOST
from overlay_service.table.live import LiveTable

_WELCOME = """
Tablecast is watching the {source} ({width}x{height}) and knows {cards} card picture(s).
Recognition runs on the {provider} provider.

  Camera with overlay   {address}/overlay?camera=1
  Overlay alone         {address}/overlay
  State as JSON         {address}/api/state

Next, in OBS: under Sources press +, choose Browser, paste the first address, and set the width
and height to those of your canvas (usually 1920 and 1080). If OBS already shows this camera,
paste the second address instead and lay the browser source exactly over the camera.

The players sit at the {sides} of the picture (`run --seats` changes that). Press Ctrl-C to stop."""


def serve(live: LiveTable, listener: socket.socket, open_browser: bool) -> None:
    table, feed = live.table, live.feed
    address = f"http://{HOST}:{listener.getsockname()[1]}"
    height, width = feed.newest.picture.shape[:2]

    def welcome(_: str) -> None:
        cards = len(table.gallery.printings)
        sides = " and ".join(dict.fromkeys(table.state.sides))
        camera = {"source": feed.source.name, "width": width, "height": height}
        print(_WELCOME.format(**camera, cards=cards, provider=table.provider, address=address, sides=sides))
        if open_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(f"{address}/overlay?camera=1",), daemon=True).start()

    web.run_app(create_app(live), sock=listener, print=welcome, access_log=None, shutdown_timeout=2)
