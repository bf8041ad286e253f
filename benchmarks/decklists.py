"""What decklists do for the real `broadcast` frames, where the players sit left and right.

The right list is every name that the labels put on that side, padded to a deck's length with other names.
"""

import random
from collections import Counter
from pathlib import Path
from typing import Any

import cv2

from benchmarks.real_footage import labels_of, scorer, without_its_cards
from overlay_service.cli.common import card_fields, load_recogniser
from overlay_service.pictures import read_picture
from overlay_service.vision.matcher import Matcher
from overlay_service.vision.priors import Prior, Priors
from overlay_service.vision.seats import Side
from overlay_service.vision.still import covering_card, read_still

SCALES = {"full size": 1.0, "half size": 0.5}
LISTS = ("no lists", "right lists", "swapped lists", "other matches' lists", "random lists", "lists of missing cards")
_NAMES_IN_A_DECK = 25

Names = set[str]


def _by_side(entry: dict[str, Any], width: int) -> list[Names]:
    named = [card for card in entry["cards"] if card.get("name")]
    return [{card["name"] for card in named if (card["at"][0] > width / 2) == right} for right in (False, True)]


def _lists(kind: str, own: list[Names], other: list[Names], pool: list[str], chance: random.Random) -> list[Names]:
    if kind == "no lists":
        return []
    starts = {"swapped lists": own[::-1], "other matches' lists": other, "random lists": [Names()] * 2}.get(kind, own)
    return [names | set(chance.sample(pool, _NAMES_IN_A_DECK - len(names))) for names in starts]


def measure(shared: Path, size: str, kind: str, work: Path, misses: list[str]) -> dict[str, int]:
    real, entries, score = shared / "real" / "broadcast", labels_of(shared, "broadcast")["pictures"], scorer(shared)
    cards = without_its_cards(shared, "broadcast", work) if kind == "lists of missing cards" else real / "cards"
    detector, gallery = load_recogniser(cards, work / "data", 1)
    matcher, names, tally = Matcher(gallery), score["card_names"](real / "cards"), Counter[str]()
    pictures = [read_picture(real / entry["file"]) for entry in entries]
    sides = [_by_side(entry, picture.shape[1]) for entry, picture in zip(entries, pictures, strict=True)]
    pool, chance, scale = sorted({one.name for one in gallery.printings.values()}), random.Random(0), SCALES[size]
    for index, (entry, picture) in enumerate(zip(entries, pictures, strict=True)):
        lists = _lists(kind, sides[index], sides[index - len(sides) // 2], pool, chance)
        matcher.priors = Priors((Side.LEFT, Side.RIGHT), {at: Prior(frozenset(one)) for at, one in enumerate(lists)})
        shrunk = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        sightings = read_still(shrunk, detector, matcher)
        found = [
            card_fields(seen.outline / scale, seen.face_up, seen.identity, 0) | {"under": covering_card(sightings, at)}
            for at, seen in enumerate(sightings)
        ]
        tally.update(score["score_picture"](entry, found, names, misses))
    return {figure: tally[figure] for figure in ("known", "named", "wrong")}
