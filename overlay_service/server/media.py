"""Pictures for the pages: the camera's newest frame, and the cards' clean faces."""

import asyncio
import io
from functools import lru_cache
from pathlib import Path

from aiohttp import web

from overlay_service.capture.feed import Feed
from overlay_service.capture.frame import Frame
from overlay_service.pictures import open_picture, scaled, to_jpeg
from overlay_service.vision.photos import cut_from_photo

_WIDEST_FRAME_PX = 1920
_LONGEST_CARD_PX = 1050
_POLL_S = 0.008


def _frame_jpeg(frame: Frame) -> bytes:
    height, width = frame.picture.shape[:2]
    shrink = _WIDEST_FRAME_PX / max(width, height)
    return to_jpeg(
        scaled(frame.picture, round(width * shrink), round(height * shrink)) if shrink < 1 else frame.picture
    )


class CameraPictures:
    """Each frame is encoded once however many pages watch, and not at all if none does."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._encoding: tuple[Frame, asyncio.Future[bytes]] | None = None

    async def answer_requests(self, socket: web.WebSocketResponse, asked: asyncio.Event) -> None:
        """A page asks for each picture when it has drawn the last, so a slow one drops frames and never lags."""
        sent = None
        while True:
            await asked.wait()
            frame = self._feed.newest
            if frame.picture is sent:
                await asyncio.sleep(_POLL_S)
                continue
            if self._encoding is None or self._encoding[0] is not frame:
                self._encoding = frame, asyncio.ensure_future(asyncio.to_thread(_frame_jpeg, frame))
            asked.clear()
            sent = frame.picture
            await socket.send_bytes(await asyncio.shield(self._encoding[1]))


@lru_cache(maxsize=200)
def card_webp(path: Path, _contents: str) -> bytes:
    """Whatever the file's format and size, a browser gets something it can show quickly."""
    image = cut_from_photo(path) or open_picture(path, enough_px=_LONGEST_CARD_PX)
    image.thumbnail((_LONGEST_CARD_PX, _LONGEST_CARD_PX))
    encoded = io.BytesIO()
    image.save(encoded, "WEBP", quality=90, method=1)
    return encoded.getvalue()
