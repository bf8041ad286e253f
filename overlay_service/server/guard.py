"""Keeps other web pages on the streaming computer away from the table."""

from aiohttp import web
from aiohttp.typedefs import Handler

_LOCAL_NAMES = frozenset({"127.0.0.1", "localhost", "[::1]"})
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # OBS would otherwise keep showing the page of an older release.
}


@web.middleware
async def local_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    host = request.host.lower()
    name, _, port = host.rpartition(":")
    if (name if port.isdecimal() else host) not in _LOCAL_NAMES:
        raise web.HTTPForbidden(text="Tablecast answers only to 127.0.0.1 and localhost.")
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        raise web.HTTPForbidden(text="Tablecast does not answer pages from other origins.")
    return await handler(request)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
