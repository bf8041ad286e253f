import math
import shutil

import pytest
from PIL import Image, ImageDraw

from overlay_service.vision.gallery import load_gallery
from tests.kit.film import CARDS


@pytest.fixture
def cards(tmp_path):
    (tmp_path / "cards").mkdir()
    for name in ("fire-astro", "sprinting-oreol", "bongar-the-recruiter"):
        shutil.copy(CARDS / f"{name}.webp", tmp_path / "cards")
    return tmp_path / "cards"


def newly_embedded(cards, embedder):
    shown = []
    load_gallery(cards, cards.parent / "data", embedder, lambda new: shown.extend(new) or new)
    return sorted(printing.name for printing in shown)


def test_only_new_and_changed_pictures_are_embedded(cards, embedder):
    assert len(newly_embedded(cards, embedder)) == 3
    assert newly_embedded(cards, embedder) == []
    (cards / "fire-astro.webp").rename(cards / "renamed.webp")
    shutil.copy(CARDS / "monkey-slap.webp", cards)
    shutil.copy(CARDS / "bomber-osvak.webp", cards / "sprinting-oreol.webp")
    assert newly_embedded(cards, embedder) == ["monkey-slap", "sprinting-oreol"]


def test_another_model_embeds_everything_again(cards, embedder, monkeypatch):
    newly_embedded(cards, embedder)
    monkeypatch.setattr(embedder, "digest", "a later model")
    assert len(newly_embedded(cards, embedder)) == 3


def test_a_damaged_cache_costs_only_time(cards, embedder, caplog):
    newly_embedded(cards, embedder)
    (cards.parent / "data" / "cache" / "embeddings-v1.sqlite").write_text("not a database" * 99)
    assert len(newly_embedded(cards, embedder)) == 3
    assert "without the cache" in caplog.text


def test_the_progress_bar_shows_the_first_time_and_nothing_is_written_beside_the_cards(tablecast, photo, cards):
    before = sorted(cards.iterdir())
    first, second = (tablecast.run("scan", photo, "--cards", cards) for _ in range(2))
    assert "Learning 3 card picture(s)" in first.stderr
    assert (second.stderr, second.stdout) == ("", first.stdout)
    assert sorted(cards.iterdir()) == before


def test_one_broken_card_picture_is_a_warning(tablecast, photo, cards):
    (cards / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    done = tablecast.run("scan", photo, "--cards", cards)
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if line.startswith("Warning") and "broken.png" in line]
    assert "3 named" in done.stdout


def test_mixed_sizes_formats_transparency_landscape_and_accents_work_alike(tablecast, photo, tmp_path):
    folder = tmp_path / "Zoé" / "カード"
    folder.mkdir(parents=True)
    astro, oreol, leader = (
        Image.open(CARDS / f"{name}.webp").convert("RGB")
        for name in ("fire-astro", "sprinting-oreol", "bongar-the-recruiter")
    )
    astro.rotate(90, expand=True).resize((2100, 1500)).convert("CMYK").save(folder / "Landscape.jpg")
    oreol.resize((100, 140)).save(folder / "森.gif")
    rounded = Image.new("L", leader.size)
    ImageDraw.Draw(rounded).rounded_rectangle((0, 0, *leader.size), 30, fill=255)
    leader.putalpha(rounded)
    leader.crop((-80, -40, leader.width + 80, leader.height + 40)).save(folder / "Æther.png")
    [result] = tablecast.json("scan", photo, "--cards", "Zoé")
    named = {card["name"]: card["corners"] for card in result["cards"] if card["name"]}
    assert set(named) == {"Landscape", "森", "Æther"}
    first, second, third, _ = named["Landscape"]
    assert math.dist(first, second) > 1.2 * math.dist(second, third), "its own top edge is a long one"


@pytest.mark.parametrize("name", ["fire-astro (1).jpg", "fire-astro - Copy.jpg", "fire-astro copy 2.jpg"])
def test_a_second_download_of_a_picture_is_no_rival(cards, embedder, name):
    Image.open(cards / "fire-astro.webp").convert("RGB").save(cards / name)
    shutil.copy(CARDS / "monkey-slap.webp", cards / "fire-astro (2).webp")
    names = {printing.name for printing in load_gallery(cards, cards.parent / "data", embedder).printings.values()}
    assert {name for name in names if "astro" in name} == {"fire-astro", "fire-astro (2)"}


def test_a_card_folder_that_goes_away_is_one_warning_and_works_when_it_is_back(cards, embedder, caplog):
    gallery = load_gallery(cards, cards.parent / "data", embedder)
    away = cards.rename(cards.with_name("away"))
    assert [gallery.reference(index) for index in range(3)] == [None] * 3
    assert (len(caplog.records), gallery.failing) == (1, True)
    away.rename(cards)
    assert gallery.reference(0).printing.path.parent == cards
    assert not gallery.failing
