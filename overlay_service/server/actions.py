"""`POST /api/actions/<name>`."""

import asyncio
from typing import Annotated, Any

import msgspec
from aiohttp import web

from overlay_service.cards.catalogue import Catalogue
from overlay_service.cards.printing import Printing
from overlay_service.decks.decklist import Decklist
from overlay_service.decks.lines import mention
from overlay_service.decks.reading import read_decklist
from overlay_service.errors import InputError, NotNowError
from overlay_service.server.keys import LIVE
from overlay_service.table.live import LiveTable
from overlay_service.text import MAX_NAME_LENGTH, plain

routes = web.RouteTableDef()

Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH)]


class Teach(msgspec.Struct, forbid_unknown_fields=True):
    instance: int
    name: Name = ""
    card: Name = ""
    upside_down: bool = False
    shows_face: bool = False

    def do(self, live: LiveTable) -> dict[str, Any]:
        if not (library := live.library):
            raise NotNowError("The demo keeps no cards. Teach them under `tablecast run`.")
        card = self._meant(live.table.gallery.catalogue)
        live.act(lambda table: table.teach(self.instance, card, library, self.upside_down, self.shows_face))
        return {"card": card.card, "name": card.name}

    def _meant(self, catalogue: Catalogue) -> Printing:
        name = plain(self.name)
        if self.card:
            if not (faces := catalogue.faces_of({self.card})):
                raise InputError(f"`card`: no card has the id {self.card!r}. Give only `name` for a new card.")
            return next((face for face in faces if face in catalogue.called(name)), faces[0])
        if not name:
            raise InputError("`name` is missing. Give the card's name, or the id of a known one as `card`.")
        meant = mention(name, False, lambda name: bool(catalogue.called(name)))
        known = catalogue.find(meant.name, meant.set, meant.number)
        if not known and (several := catalogue.called(meant.name)):
            told = {
                one.card: f"{one.details.get('set', '')} {one.details.get('number', '')}".strip() for one in several
            }
            choices = ", ".join(
                f"{card} ({printing})".removesuffix(" ()") for card, printing in list(told.items())[:20]
            )
            raise InputError(f"`name` could be more than one card. Give one of these as `card`: {choices}.")
        return known or Printing("", name, name)


class Deck(msgspec.Struct, forbid_unknown_fields=True):
    player: int
    text: str

    def do(self, live: LiveTable) -> dict[str, Any]:
        if self.player not in range(players := len(live.table.state.players)):
            raise InputError(f"`player` must be from 0 to {players - 1}.")
        deck = read_decklist(self.text, "`text`", live.table.gallery.catalogue) if self.text.strip() else None
        live.act(lambda table: table.set_deck(self.player, deck))
        return (deck or Decklist()).report()


_ACTIONS: dict[str, type[Teach | Deck]] = {"teach": Teach, "deck": Deck}


def _refusal(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)


@routes.post("/api/actions/{name}")
async def act(request: web.Request) -> web.StreamResponse:
    if not (kind := _ACTIONS.get(request.match_info["name"])):
        return _refusal(404, f"There is no such action. Choose one of: {', '.join(_ACTIONS)}.")
    try:
        action = msgspec.json.decode((await request.read()).removeprefix(b"\xef\xbb\xbf"), type=kind)
    except web.HTTPRequestEntityTooLarge:
        return _refusal(413, "The body is over the limit of 1 MB.")
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return _refusal(400, f"The body is not this action's JSON: {error}.")
    try:
        return web.json_response(await asyncio.to_thread(action.do, request.app[LIVE]))
    except InputError as error:
        return _refusal(409 if isinstance(error, NotNowError) else 400, str(error))
