"""The newest view, for any number of clients, none of whom can delay another."""

import asyncio

import msgspec
from aiohttp import web

from overlay_service.view.types import View

HEARTBEAT_S = 5  # Pages cannot see websocket pings, so they need a message to tell silence from a dead link.


class Views:
    def __init__(self, first: View, version: str) -> None:
        self._version = version
        self._changed = asyncio.Event()
        self.publish(first)

    def publish(self, view: View) -> None:
        self.newest = view
        self._message = msgspec.json.encode({"type": "state", "version": self._version, "state": view}).decode()
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    async def keep_informed(self, socket: web.WebSocketResponse) -> None:
        """A slow client skips to the newest view, so nothing queues for it."""
        while True:
            changed = self._changed
            await socket.send_str(self._message)
            while not changed.is_set():
                try:
                    await asyncio.wait_for(changed.wait(), HEARTBEAT_S)
                except TimeoutError:
                    await socket.send_str('{"type":"heartbeat"}')
