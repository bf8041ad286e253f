"""Simulated photos of what the real ones hardly show: toploaders, slabs, half-covered cards and hands of cards."""

import math
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.invented_cards import write_cards
from overlay_service import geometry
from overlay_service.cli.common import load_recogniser
from overlay_service.pictures import Picture
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.simulate.script import Hold, Laid, Script
from overlay_service.simulate.stage import on_stage
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.sighting import Sighting
from overlay_service.vision.still import covering_card, read_still

PHOTOS = 20
KNOWN, STRANGERS = 300, 300  # Strangers share their frames with the known cards, but are not in the folder.
KINDS = ("sleeve", "toploader", "slab", "half covered", "face down", "stranger")
_SIZE, _CARD_LENGTH = (1920, 1080), 0.07
_COLUMNS, _ROWS = 7, 3


@dataclass(frozen=True, slots=True)
class Truth:
    kind: str
    card: str
    place: complex


@dataclass(frozen=True, slots=True)
class Photo:
    picture: Picture
    cards: list[Truth]
    held: set[str]

    def seen_at(self, truth: Truth, sightings: list[Sighting]) -> int | None:
        near = [
            at for at, seen in enumerate(sightings) if abs(seen.place - truth.place) < 0.2 * _CARD_LENGTH * _SIZE[0]
        ]
        return min(near, key=lambda at: sightings[at].identity is None, default=None)


def known_cards(work: Path) -> Path:
    write_cards(work / "known", KNOWN)
    return work / "known"


def _lay(kind: str, card: str, other: str, at: tuple[float, float], chance: random.Random) -> list[tuple[str, Laid]]:
    if kind in ("toploader", "slab"):
        return [(kind, Laid(card, card, 0, at, holder="slab" if kind == "slab" else "toploader"))]
    is_covered = kind == "half covered" or (kind == "stranger" and chance.random() < 0.5)
    lower = Laid(
        card, card, 0, at, "down" if kind == "face down" else "front", not is_covered and chance.random() < 0.3
    )
    if not is_covered:
        return [(kind, lower)]
    # Half a width to either side, or half a length down, as players overlap them.
    x, y = chance.choice([(0.36, 0), (-0.36, 0), (0, 0.5 * _SIZE[0] / _SIZE[1])])
    return [(kind, lower), ("sleeve", Laid(other, other, 0, (at[0] + x * _CARD_LENGTH, at[1] + y * _CARD_LENGTH)))]


def photos(work: Path, count: int = PHOTOS, first_seed: int = 0) -> Iterator[Photo]:
    ids = [path.stem for path in write_cards(work / "printed", KNOWN + STRANGERS)]
    for seed in range(first_seed, first_seed + count):
        chance = random.Random(seed)
        known, strangers = chance.sample(ids[:KNOWN], 60), chance.sample(ids[KNOWN:], 30)
        laid: list[tuple[str, Laid]] = []
        for row, column in np.ndindex(_ROWS, _COLUMNS):
            kind, at = chance.choice(KINDS), (0.14 + 0.12 * column, 0.17 + 0.24 * row)
            laid += _lay(kind, (strangers if kind == "stranger" else known).pop(), known.pop(), at, chance)
        hand = Hold(0, 0, tuple(known[: chance.randint(1, 6)]), 4, chance.uniform(0.3, 0.7))
        script = Script(5, (hand,), tuple(card for _, card in laid), card_length=_CARD_LENGTH, tilt_deg=seed % 4 * 10)
        camera = SimulatedCamera(script, work / "printed", _SIZE, seed)
        spots = geometry.projected(np.array([on_stage(card.at) for _, card in laid]), camera.stage_to_picture(2))
        truths = [Truth(kind, card.card, complex(*spot)) for (kind, card), spot in zip(laid, spots, strict=True)]
        yield Photo(camera.render(2), truths, set(hand.cards))


def _is_right(truth: Truth, sightings: list[Sighting], at: int | None) -> bool:
    if at is None:
        return truth.kind == "stranger"
    seen = sightings[at]
    if truth.kind in ("face down", "stranger"):
        return not seen.identity and seen.face_up == (truth.kind == "stranger")
    lies_under = covering_card(sightings, at) is not None
    return bool(seen.identity and seen.identity.card == truth.card) and lies_under == (truth.kind == "half covered")


def measure(work: Path, misses: list[str], count: int = PHOTOS) -> dict[str, float]:
    """For each kind, the share that is reported as it should be."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        detector, gallery = load_recogniser(known_cards(work), Path(data), 1)
        matcher, laid, right, wrong = Matcher(gallery), Counter[str](), Counter[str](), Counter[str]()
        for number, photo in enumerate(photos(work, count)):
            sightings = read_still(photo.picture, detector, matcher)
            for truth in photo.cards:
                at = photo.seen_at(truth, sightings)
                laid[truth.kind] += 1
                if _is_right(truth, sightings, at):
                    right[truth.kind] += 1
                else:
                    misses.append(f"photo {number}: {truth.kind} at {truth.place:.0f}")
            places = {truth.card: truth.place for truth in photo.cards if truth.kind != "face down"}
            for seen in sightings:
                if seen.identity and abs(places.get(seen.identity.card, math.inf) - seen.place) > 60:
                    wrong["held_named" if seen.identity.card in photo.held else "wrong"] += 1
                    misses.append(f"photo {number}: WRONG {seen.identity.card} at {seen.place:.0f}")
    shares = {kind.replace(" ", "_"): round(right[kind] / laid[kind], 4) for kind in KINDS if laid[kind]}
    return {"cards": laid.total(), **shares, "wrong": wrong["wrong"], "held_named": wrong["held_named"]}
