"""Holds the public view against what was true as a simulated turn ended."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from overlay_service.games.layout import centre_of
from overlay_service.simulate.games.match import TurnEnd
from overlay_service.simulate.stage import STAGE
from overlay_service.simulate.timeline import Timeline
from overlay_service.view.types import CardView, View

_IN_PLACE = 0.02  # Of the picture.


def _paired(truth: TurnEnd, view: View, timeline: Timeline) -> dict[str, CardView]:
    """By name and place. Of copies in a pile, the highest."""
    spots = {piece.key: complex(piece.x / STAGE[0], piece.y / STAGE[1]) for piece in timeline.resting(truth.t)}
    pairs = [
        (
            seen.under is not None and not card.attached_to,
            abs(centre_of(seen.corners) - spots[card.key]),
            card.key,
            index,
        )
        for card in truth.cards
        for index, seen in enumerate(view.cards)
        if seen.name == card.name
    ]
    found: dict[str, CardView] = {}
    for _, away, key, index in sorted(pairs):
        if away < _IN_PLACE and key not in found and view.cards[index] not in found.values():
            found[key] = view.cards[index]
    return found


def _scores(view: View) -> dict[str, Any]:
    return {
        "life": [player.life for player in view.players],
        "players": [player.score for player in view.players],
        "suits": {suit["suit"]: suit["score"] for suit in view.layer.get("suits", ())},
        "unseen": {card["name"]: card["count"] for card in view.layer.get("unseen", ())},
    }


def faults(truth: TurnEnd, view: View, timeline: Timeline) -> Iterator[str]:
    found = _paired(truth, view, timeline)
    keys = {seen.instance: key for key, seen in found.items()}
    for card in truth.cards:
        if not (seen := found.get(card.key)):
            yield f"{card.name} ({card.key}, {card.zone}) is missing"
            continue
        host = seen.attached_to and keys.get(seen.attached_to, "another card")
        told = {"owner": seen.owner, "zone": seen.zone, "tapped": seen.tapped, "attached_to": host, "stats": seen.stats}
        for field, value in told.items():
            if value != getattr(card, field):
                yield f"{card.name} ({card.key}) has {field} {value}, not {getattr(card, field)}"
    buried = {one.instance for pile in view.piles for one in pile.cards[:-1]}
    for seen in view.cards:
        if seen.name and seen.instance not in keys and seen.instance not in buried:
            yield f"{seen.name} (instance {seen.instance}, {seen.zone}) is not there"
    for name, score in truth.scores.items():
        if _scores(view)[name] != score:
            yield f"the figures for {name} are wrong"
    piles = {(pile.zone, pile.player): tuple(one.name for one in pile.cards) for pile in view.piles}
    for place in piles.keys() | truth.piles.keys():
        if (held := piles.get(place, ())) != (true := truth.piles.get(place, ())):
            depth, one, other = next((n, *pair) for n, pair in enumerate(zip_longest(held, true)) if len(set(pair)) > 1)
            yield f"card {depth + 1} of the pile {place} is {one}, not {other}"
