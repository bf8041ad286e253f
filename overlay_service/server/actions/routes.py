import asyncio

import msgspec
from aiohttp import web

from overlay_service.errors import InputError, NotNowError
from overlay_service.server.actions.base import Action
from overlay_service.server.actions.cards import NameCard, Teach, UnnameCard
from overlay_service.server.actions.counters import Counter, Damage
from overlay_service.server.actions.course import Clock, EndGame, NextGame, PassTurn, Phase, Score
from overlay_service.server.actions.log import NewMatch, Redo, Undo, Withdraw
from overlay_service.server.actions.placing import AttachCard, FollowCard, TapCard, Zone, ZoneCard
from overlay_service.server.actions.players import Deck, Life, NamePlayer
from overlay_service.server.keys import LIVE

routes = web.RouteTableDef()

ACTIONS: dict[str, type[Action]] = {
    "life": Life,
    "name_player": NamePlayer,
    "deck": Deck,
    "name_card": NameCard,
    "unname_card": UnnameCard,
    "teach": Teach,
    "zone_card": ZoneCard,
    "tap_card": TapCard,
    "attach_card": AttachCard,
    "follow_card": FollowCard,
    "zone": Zone,
    "damage": Damage,
    "counter": Counter,
    "pass_turn": PassTurn,
    "phase": Phase,
    "end_game": EndGame,
    "next_game": NextGame,
    "score": Score,
    "clock": Clock,
    "withdraw": Withdraw,
    "undo": Undo,
    "redo": Redo,
    "new_match": NewMatch,
}


def _refusal(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)


@routes.post("/api/actions/{name}")
async def act(request: web.Request) -> web.StreamResponse:
    if not (kind := ACTIONS.get(request.match_info["name"])):
        return _refusal(404, f"There is no such action. Choose one of: {', '.join(ACTIONS)}.")
    try:
        action = msgspec.json.decode((await request.read()).removeprefix(b"\xef\xbb\xbf") or b"{}", type=kind)
    except web.HTTPRequestEntityTooLarge:
        return _refusal(413, "The body is over the limit of 1 MB.")
    except msgspec.ValidationError as error:
        return _refusal(400, f"{error}. /api/openapi.json describes this action's fields.")
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return _refusal(400, f"The body is not this action's JSON: {error}.")
    live = request.app[LIVE]
    try:
        answer = await asyncio.to_thread(action.do, live)
    except InputError as error:
        return _refusal(409 if isinstance(error, NotNowError) else 400, str(error))
    return web.json_response((answer or {}) | {"saved": live.table.match.health not in ("failing", "off")})
