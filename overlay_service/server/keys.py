from aiohttp import web

from overlay_service.table.live import LiveTable

LIVE = web.AppKey("live", LiveTable)
