"""The page in Chromium, on the real server, shown views that the tests make up."""

import io
import itertools

import numpy as np
import pytest
from aiohttp.test_utils import TestServer as Server
from msgspec.structs import replace
from PIL import Image
from playwright.async_api import expect

from overlay_service import geometry
from overlay_service.capture.feed import Feed
from overlay_service.server import app as app_module
from overlay_service.table.live import LiveTable
from overlay_service.table.pipeline import Table
from overlay_service.table.record import new_match
from overlay_service.view.types import CardView, PictureSize, PlayView
from overlay_service.vision.seats import Side
from tests.kit.sources import Held


class Show:
    def __init__(self, detector, gallery):
        self._parts = detector, gallery
        self._image = f"api/images/{next(iter(gallery.printings))}"
        self._instances = itertools.count(1)
        self.server = None

    async def start(self):
        flat_green = Held(np.full((720, 1280, 3), (0, 200, 0), np.uint8))  # Blank, so the table adds no views.
        live = LiveTable(Table(*self._parts, new_match(Side.BOTTOM, Side.TOP)), Feed(flat_green))
        self.server = Server(app_module.create_app(live), port=self.server and self._port)
        await self.server.start_server()
        self._port, self.address = self.server.port, str(self.server.make_url("/overlay"))

    def play(self, name, x=640, y=500, player=0, text=""):
        views, number = self.server.app[app_module.VIEWS], next(self._instances)
        corners = geometry.to_corners(geometry.rectangle(x, y, 120, 86) / (1280, 720))
        card = CardView(number, name, name, corners, True, False, player, None, self._image)
        play = PlayView(number, 0, number, name, name, player, self._image, text)
        view = views.newest
        views.publish(
            replace(view, picture=PictureSize(1280, 720), cards=(*view.cards, card), plays=(*view.plays, play))
        )


@pytest.fixture
async def show(detector, gallery):
    started = Show(detector, gallery)
    await started.start()
    yield started
    await started.server.close()


async def watch(page, show, query=""):
    await page.goto(show.address + query)
    await expect(page.locator("body")).to_have_attribute("data-link", "up")


async def corner_pixel(page):
    return Image.open(io.BytesIO(await page.screenshot(omit_background=True))).convert("RGBA").getpixel((640, 5))


async def test_the_page_is_transparent_unless_the_camera_is_asked_for(page, show):
    await watch(page, show)
    assert (await corner_pixel(page))[3] == 0
    await watch(page, show, "?camera=1")
    await expect(page.locator("canvas.camera")).to_have_attribute("width", "1280")
    assert await corner_pixel(page) == pytest.approx((0, 200, 0, 255), abs=4)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080), (800, 800), (720, 1280)])
async def test_an_outline_lies_on_its_card_at_any_page_size(page, show, width, height):
    await page.set_viewport_size({"width": width, "height": height})
    show.play("Ant", x=400, y=200)
    await watch(page, show)
    await expect(page.locator(".card-name")).to_have_text("Ant")
    await expect(page.locator(".card-name")).to_have_attribute("data-points", "up")
    box, scale = await page.locator("tc-card").bounding_box(), width / 1280
    centre = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert centre == pytest.approx((400 * scale, height / 2 - 160 * scale), abs=1.5)


async def test_three_quick_plays_are_each_shown_in_turn_on_their_players_side(page, show):
    await watch(page, show)
    for index, name in enumerate(("Ant", "Bee", "Cat")):
        show.play(name, x=400 + 150 * index)
    show.play("Dog", y=200, player=1)
    near, far = (page.locator(f"tc-spotlight[data-side={side}] .play-name") for side in ("bottom", "top"))
    await expect(far).to_have_text("Dog")
    assert (await far.bounding_box())["x"] > 640
    for name in ("Ant", "Bee", "Cat"):
        await expect(near).to_have_text(name)
    await expect(near).to_have_count(0)


async def test_a_name_is_text_and_a_long_one_shrinks_to_fit(page, show):
    name = "<img src=x onerror=alert(1)> Asmoranomardicadaistinaculdacar, the Remarkably Long-Winded"
    await watch(page, show)
    show.play(name, text="<b>Flying</b>")
    await expect(page.locator(".play-name")).to_have_text(name)
    await expect(page.locator(".play-text")).to_have_text("<b>Flying</b>")
    assert await page.locator(".play-name").evaluate("name => name.scrollWidth <= name.clientWidth")
    assert await page.locator("img[src=x], b").count() == 0


async def test_the_page_holds_its_cards_while_the_server_is_away_and_then_reconnects(page, show):
    show.play("Ant")
    await watch(page, show)
    await show.server.close()
    await expect(page.locator("body")).to_have_attribute("data-link", "down")
    await expect(page.locator(".card-name")).to_have_text("Ant")
    await show.start()
    show.play("Bee")
    await expect(page.locator(".card-name")).to_have_text(["Bee"])


async def test_the_page_reloads_itself_after_an_update(page, show, monkeypatch):
    await watch(page, show)
    await show.server.close()
    monkeypatch.setattr(app_module, "_pages_version", lambda: "a later release")
    async with page.expect_event("load"):
        await show.start()
    await expect(page.locator("body")).to_have_attribute("data-link", "up")
