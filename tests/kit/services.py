"""The card services on loopback, in the shapes of their real replies, with invented cards. They enforce the rules."""

import asyncio
import gzip
import io
import json
import re
import time
import zlib
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from aiohttp import web
from PIL import Image


@cache
def jpeg(seed, size=(122, 170)):
    blocks = np.random.default_rng(zlib.crc32(seed.encode())).integers(0, 255, (7, 5, 3), np.uint8)
    Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST).save(saved := io.BytesIO(), "JPEG")
    return saved.getvalue()


class Mock:
    """`faults[path]` lists what goes wrong with the next requests for that path."""

    def __init__(self):
        self.address, self.heard, self.faults, self.files = "", [], defaultdict(list), {}
        self.app = web.Application(middlewares=[self._misbehave])
        self.app.router.add_get("/files/{name:.*}", self._file)

    def count(self, part=""):
        return sum(part in request.path_qs for _, request in self.heard)

    def repeats(self):
        return [
            path
            for path, times in Counter(one.path_qs for _, one in self.heard if one.method == "GET").items()
            if times > 1
        ]

    def reply(self, data, status=200):
        return web.json_response(text=json.dumps(data).replace("HOST", self.address), status=status)

    async def _file(self, request):
        name = request.match_info["name"]
        body, headers = self.files.get(name) or jpeg(name), {"ETag": '"first"'}
        if request.headers.get("If-Range") == headers["ETag"] and (start := request.http_range.start):
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            return web.Response(body=body[start:], status=206, headers=headers)
        return web.Response(body=body, headers=headers)

    @web.middleware
    async def _misbehave(self, request, handler):
        self.heard.append((time.monotonic(), request))
        match self.faults[request.path].pop(0) if self.faults[request.path] else None:
            case None:
                return await handler(request)
            case "silence":
                return await asyncio.sleep(30, web.Response())
            case "empty":
                return web.Response()
            case "portal":
                return web.Response(text="<html>Sign in to the venue's wifi</html>")
            case "cut":
                whole = await handler(request)
                reply = web.StreamResponse(status=whole.status, headers=whole.headers)
                reply.content_length = len(whole.body)
                await reply.prepare(request)
                await reply.write(whole.body[: len(whole.body) // 2])
                await asyncio.sleep(0.05)
                request.transport.close()
                return reply
            case (status, headers):
                return web.Response(status=status, headers=headers)
            case status:
                return web.Response(status=status)


def _magic(key, name, code, number, art=None, **more):
    card = {"object": "card", "id": f"{code}-{number}", "oracle_id": key, "name": name, "lang": "en", "set": code}
    card |= {"collector_number": number, "image_status": "highres_scan", "frame": "2015", "digital": False}
    picture = {"illustration_id": art or card["id"], "image_uris": {"normal": f"HOST/files/{card['id']}.jpg?17"}}
    if not any("image_uris" in face for face in more.get("card_faces", ())):
        card |= picture
    return card | more


def _side(name, text, **more):
    return {
        "name": name,
        "oracle_text": text,
        "illustration_id": name + text,
        "image_uris": {"normal": f"HOST/files/{zlib.crc32(text.encode())}.jpg"},
    } | more


_MAKES_A_NEWT = [{"id": "tone-1", "component": "token"}, {"id": "two-9", "component": "combo_piece"}]
MAGIC = [
    _magic("witch", "Zoé, Marsh Witch", "one", "1", "hat", oracle_text="+1: Make a Newt.", all_parts=_MAKES_A_NEWT),
    _magic("witch", "Zoé, Marsh Witch", "two", "1", "hat", oracle_text="+1: Make a Newt."),
    _magic("witch", "Zoé, Marsh Witch", "two", "2", "broom", oracle_text="+1: Make a Newt."),
    _magic("witch", "Zoé, Marsh Witch", "net", "2", "screen", digital=True),
    _magic(
        "witch",
        "Zoé, Marsh Witch",
        "one",
        "1",
        "hat",
        lang="fr",
        printed_name="Zoé des marais",
        printed_text="Un triton.",
    ),
    _magic(
        "tide",
        "Ebb // Flow",
        "one",
        "2",
        card_faces=[{"name": "Ebb", "oracle_text": "Out."}, {"name": "Flow", "oracle_text": "In."}],
    ),
    _magic("moth", "Grub // Moth", "one", "3", card_faces=[_side("Grub", "Crawl."), _side("Moth", "Flying")]),
    _magic(
        None,
        "Coin // Coin",
        "one",
        "4",
        card_faces=[_side("Coin", way, oracle_id="coin") for way in ("Heads.", "Tails.")],
    ),
    _magic("soon", "Unseen Spoiler", "one", "5", image_status="placeholder"),
    _magic("newt", "Newt", "tone", "1", type_line="Token Creature"),
    _magic("newt", "Newt", "ttwo", "1", type_line="Token Creature"),
    _magic("other", "Bystander", "two", "9"),
]


class Scryfall(Mock):
    def __init__(self, cards=MAGIC, page_size=3):
        super().__init__()
        self.cards, self._page_size, self.old_bulk = cards, page_size, False
        routes = {"search": self._search, "collection": self._collection, "named": self._named}
        self.app.add_routes(web.route("*", f"/cards/{name}", handler) for name, handler in routes.items())
        self.app.router.add_get("/bulk-data", self._bulk)

    def reply(self, data, status=200):
        headers = self.heard[-1][1].headers
        is_introduced = headers["User-Agent"].startswith("Tablecast/") and "Accept" in headers
        return super().reply(data, status if is_introduced else 400)

    async def _search(self, request):
        query, page = request.query["q"], int(request.query["page"])
        if query.count("(") != query.count(")") or len(query) > 1000:
            return self.reply({"object": "error", "details": "Your search has unclosed parentheses."}, 400)
        language = re.search(r"lang:(\w+)|$", query)[1] or "en"

        def matches(card):
            key = card.get("oracle_id") or card["card_faces"][0]["oracle_id"]
            return key in re.findall(r"oracleid:([\w-]+)", query) or query in (f"e:{card['set']}", card["name"])

        found = [card for card in self.cards if matches(card) and card["lang"] == language]
        if not (data := found[(page - 1) * self._page_size :][: self._page_size]):
            return self.reply({"object": "error", "details": "Nothing matched."}, 404)
        return self.reply({"data": data, "has_more": page * self._page_size < len(found), "total_cards": len(found)})

    async def _collection(self, request):
        asked = (await request.json())["identifiers"]

        def found(wanted):
            fronts = ((card, card["name"].partition(" //")[0].lower()) for card in self.cards)
            return next(
                (
                    card
                    for card, front in fronts
                    if wanted.get("id") == card["id"] or wanted.get("name", "").lower() == front
                ),
                None,
            )

        reply = {"data": list(filter(None, map(found, asked))), "not_found": [one for one in asked if not found(one)]}
        return self.reply(reply, 200 if len(asked) <= 75 else 422)

    async def _named(self, request):
        near = [card for card in self.cards if card["name"][:4] == request.query["fuzzy"][:4]]
        return self.reply(near[0]) if near else self.reply({"object": "error"}, 404)

    async def _bulk(self, _):
        lines = [json.dumps(card).replace("HOST", self.address) for card in self.cards]
        self.files["bulk"] = (
            ("[\n" + ",\n".join(lines) + "\n]").encode() if self.old_bulk else gzip.compress("\n".join(lines).encode())
        )
        key = "download_uri" if self.old_bulk else "jsonl_download_uri"
        return self.reply(
            {"data": [{"type": "rulings", key: "HOST/none"}, {"type": "unique_artwork", key: "HOST/files/bulk"}]}
        )


def _duel(name, *codes, **more):
    images = [{"id": code, "image_url": f"HOST/files/{code}.jpg"} for code in codes]
    return {
        "id": codes[0],
        "name": name,
        "type": "Effect Monster",
        "desc": f"{name} acts.",
        "card_images": images,
    } | more


class Ygoprodeck(Mock):
    CARDS = (
        _duel(
            '"Q" Salt Golem', 1234567, 87654321, atk=0, card_sets=[{"set_name": "First Dawn", "set_code": "FDN-EN001"}]
        ),
        _duel("@Lantern/Wisp", 22222222, archetype="Glow"),
        _duel("Bystander", 33333333),
    )

    def __init__(self):
        super().__init__()
        self.app.router.add_get("/cardinfo.php", self._cards)

    async def _cards(self, request):
        if request.query.get("language") == "fr":
            return self.reply({"data": [_duel("Golem de Sel", 1234567)]})
        offset = int(request.query.get("offset", 0))
        meta = {"current_rows": 2} | ({"next_page_offset": offset + 2} if offset + 2 < len(self.CARDS) else {})
        return self.reply({"data": self.CARDS[offset : offset + 2], "meta": meta})


def _pocket(key, name, legal=True, **more):
    code, _, number = key.partition("-")
    card = {"id": key, "localId": number, "name": name, "set": {"id": code}, "legal": {"standard": legal}}
    return card | {"category": "Pokemon", "image": f"HOST/files/{code}/{number}"} | more


class Tcgdex(Mock):
    _ZAP, _NAP = ({"hp": 60, "attacks": [{"name": name, "damage": 20, "cost": ["Fire"]}]} for name in ("Zap", "Nap"))
    CARDS = (
        _pocket("sv1-001", "Sparkit", **_ZAP),
        _pocket("sv1-002", "Sparkit", **_NAP),
        _pocket("sv1-200", "Sparkit", **_ZAP),
        _pocket("sv1-050", "Gizmo 3.0", category="Trainer", effect="Draw."),
        _pocket("smp-SM30", "Gizmo 3.0", legal=False, category="Trainer", effect="Draw a card."),
        _pocket("sve-012", "Lightning Energy", category="Energy"),
        _pocket("sve-099", "Fairy Energy", category="Energy", image=None),
    )
    SETS = (("sv1", "ONE"), ("smp", "SMP"), ("sve", "SVE"))

    def __init__(self):
        super().__init__()
        self.app.add_routes([web.get("/en/cards", self._cards), web.get("/{language}/cards/{id}", self._card)])
        self.app.add_routes([web.get("/en/sets", self._sets), web.get("/en/sets/{id}", self._set)])

    def _briefs(self, wanted):
        return [{key: card[key] for key in ("id", "localId", "name")} for card in self.CARDS if wanted(card)]

    async def _cards(self, request):
        name, standard = request.query.get("name", "").lower(), request.query.get("legal.standard") == "true"
        return self.reply(
            self._briefs(lambda card: name in card["name"].lower() and card["legal"]["standard"] >= standard)
        )

    async def _card(self, request):
        card = next((card for card in self.CARDS if card["id"] == request.match_info["id"]), None)
        if request.match_info["language"] == "fr":
            card = card | {"name": "Bidule 3.0", "effect": "Piochez."} if card["id"] == "sv1-050" else None
        return self.reply(card or {"error": "Not found"}, 200 if card else 404)

    async def _sets(self, request):
        return self.reply(
            [{"id": key} for key, code in self.SETS if request.query.get("abbreviation.official") == f"eq:{code}"]
        )

    async def _set(self, request):
        key, code = request.match_info["id"], dict(self.SETS).get(request.match_info["id"])
        cards = self._briefs(lambda card: card["set"]["id"] == key)
        return self.reply({"id": key, "abbreviation": {"official": code}, "cards": cards}, 200 if code else 404)
