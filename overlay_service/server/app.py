"""The routes."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import WSCloseCode, web

from overlay_service.bundled import PAGES
from overlay_service.capture.feed import FeedStatus
from overlay_service.errors import InputError
from overlay_service.games.board import board_of
from overlay_service.server import openapi
from overlay_service.server.actions import routes as actions
from overlay_service.server.guard import add_headers, local_only
from overlay_service.server.keys import LIVE
from overlay_service.server.media import CameraPictures, card_webp
from overlay_service.server.views import Views
from overlay_service.table.live import LiveTable
from overlay_service.view.game import described
from overlay_service.view.symbols import symbol_svg

VIEWS = web.AppKey("views", Views)
CAMERA = web.AppKey("camera", CameraPictures)
SOCKETS = web.AppKey("sockets", set[web.WebSocketResponse])

_LARGEST_MESSAGE_BYTES = 4096
# Windows takes these from its registry, where scripts are often plain text, which browsers refuse to run.
_PAGE_TYPES = {".js": "text/javascript", ".css": "text/css"}

routes = web.RouteTableDef()
Sender = Callable[[web.WebSocketResponse, asyncio.Event], Coroutine[Any, Any, None]]


@routes.get("/")
async def home(_: web.Request) -> web.StreamResponse:
    raise web.HTTPFound("overlay?camera=1")


@routes.get("/overlay")
async def overlay(_: web.Request) -> web.StreamResponse:
    return web.FileResponse(PAGES / "overlay" / "index.html", headers={"Content-Type": "text/html; charset=utf-8"})


@routes.get("/api/state")
async def state(request: web.Request) -> web.StreamResponse:
    return web.json_response(body=msgspec.json.encode(request.app[VIEWS].newest))


@routes.get("/api/openapi.json")
async def api_description(_: web.Request) -> web.StreamResponse:
    return web.json_response(openapi.description())


@routes.get("/api/game")
async def game(request: web.Request) -> web.StreamResponse:
    return web.json_response(described(request.app[LIVE].table.match.lore.game))


@routes.get("/api/hints")
async def hints(request: web.Request) -> web.StreamResponse:
    match = request.app[LIVE].table.match
    board = board_of(match.state, match.lore)
    found: list[dict[str, Any]] = await asyncio.to_thread(
        match.lore.game.rules.ask, "hints", list[dict[str, Any]], [], board
    )
    return web.json_response({"hints": found})


@routes.get("/api/symbols/{code}")
async def symbol(request: web.Request) -> web.StreamResponse:
    if not (drawing := symbol_svg(request.match_info["code"], request.app[LIVE].table.pack)):
        raise web.HTTPNotFound(text="This game has no such symbol.")
    return web.Response(text=drawing, content_type="image/svg+xml")


@routes.get("/api/images/{image}")
async def card_image(request: web.Request) -> web.StreamResponse:
    live, image = request.app[LIVE], request.match_info["image"]
    printing = (gallery := live.table.gallery).printings.get(image)
    if printing is None:
        raise web.HTTPNotFound(text="There is no such card picture.")
    try:
        clearest = live.library.clearest(gallery, printing) if live.library else printing
        picture = await asyncio.to_thread(card_webp, clearest.path, image)
    except InputError as error:
        gallery.report_unreadable(error)
        raise web.HTTPNotFound(text="That card's picture can no longer be read.") from None
    gallery.failing = False
    return web.Response(body=picture, content_type="image/webp", headers={"Cache-Control": "max-age=86400"})


@routes.get("/healthz")
async def health(request: web.Request) -> web.StreamResponse:
    live = request.app[LIVE]
    source = "blank" if live.feed.status is FeedStatus.LIVE and live.table.blank else live.feed.status
    failing = live.failing or live.table.gallery.failing
    well = source == FeedStatus.LIVE and not failing and live.table.match.health in ("ok", "off")
    report = {"status": "ok" if well else "degraded", "source": source, "recogniser": "failing" if failing else "ok"}
    report["rules"] = "failing" if live.table.match.lore.game.rules.failed else "ok"
    priors = live.table.priors
    lists = [
        "none" if player not in priors else "misfit" if priors[player].is_misfit else "ok"
        for player in range(len(live.table.state.players))
    ]
    return web.json_response(
        report | {"provider": live.table.provider, "decklists": lists, "log": live.table.match.health}
    )


@routes.get("/ws")
async def state_socket(request: web.Request) -> web.StreamResponse:
    return await _converse(request, lambda socket, _: request.app[VIEWS].keep_informed(socket))


@routes.get("/ws/camera")
async def camera_socket(request: web.Request) -> web.StreamResponse:
    return await _converse(request, request.app[CAMERA].answer_requests)


async def _converse(request: web.Request, sender: Sender) -> web.WebSocketResponse:
    """Runs the sender until the client leaves. Its event is set whenever the client says something."""
    socket = web.WebSocketResponse(max_msg_size=_LARGEST_MESSAGE_BYTES, compress=False, timeout=1)
    await socket.prepare(request)
    asked = asyncio.Event()
    sending = asyncio.create_task(sender(socket, asked))
    request.app[SOCKETS].add(socket)
    try:
        async for _ in socket:
            asked.set()
    finally:
        request.app[SOCKETS].discard(socket)
        sending.cancel()
        with suppress(asyncio.CancelledError, ConnectionError):
            await sending
    return socket


async def _following(app: web.Application) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    app[LIVE].start(lambda view: loop.call_soon_threadsafe(app[VIEWS].publish, view))
    yield
    await asyncio.to_thread(app[LIVE].stop)


async def _close_sockets(app: web.Application) -> None:
    await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY, drain=False) for socket in set(app[SOCKETS])))


async def _name_page_type(request: web.Request, response: web.StreamResponse) -> None:
    for suffix, content_type in _PAGE_TYPES.items():
        if request.path.endswith(suffix) and response.status == web.HTTPOk.status_code:
            response.content_type = content_type


def _pages_version() -> str:
    """Changes whenever the pages do, which tells an open page to reload."""
    files = sorted(path for path in PAGES.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def create_app(live: LiveTable) -> web.Application:
    app = web.Application(
        middlewares=[local_only, web.normalize_path_middleware(append_slash=False, remove_slash=True)]
    )
    app[LIVE], app[CAMERA], app[SOCKETS] = live, CameraPictures(live.feed), set()
    app[VIEWS] = Views(live.table.view(), _pages_version())
    app.add_routes([*routes, *actions.routes, web.static("/static", PAGES)])
    app.cleanup_ctx.append(_following)
    app.on_shutdown.append(_close_sockets)
    app.on_response_prepare.extend([add_headers, _name_page_type])
    return app
