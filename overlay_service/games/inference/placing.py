"""Each card's zone, which way it is turned, and what it is attached to."""

import math
from collections.abc import Iterator, Mapping

from overlay_service.games.layout import Layout, angle_of, overlap
from overlay_service.games.lore import Lore
from overlay_service.games.pack import Zone
from overlay_service.match.events import Attached, Turned, Zoned
from overlay_service.match.state import CardInPlay, MatchState, Place

SQUARELY = 0.6  # Of a card, covered by the next one in a pile.
_TUCKED = 0.45  # Less than this, between two cards that could each stand alone, is a crowded row.
_TOUCHING = 0.15


def _free(state: MatchState, kind: type) -> Iterator[CardInPlay]:
    return (known for known in state.cards.values() if not known.lifted and kind not in known.pinned)


def _admits(zone: Zone, known: CardInPlay, lore: Lore) -> bool:
    facts = lore.facts(known.identity)
    is_held = not zone.holds or facts.is_any(zone.holds) or bool(zone.area and not facts.kinds)
    return is_held and zone.face in (None, "up" if known.card.face_up else "down")


def _places(
    known: CardInPlay, below: CardInPlay | None, state: MatchState, lore: Lore, layout: Layout
) -> Iterator[Place]:
    """Where it could be, the likeliest first."""
    pack, above = lore.pack, state.cards.get(known.card.under or 0)
    player = layout.seat_under(known) if known.zone and pack.zone(known.zone).shared else known.player
    is_buried = above is not None and overlap(known, above) > SQUARELY
    if below and overlap(below, known) > SQUARELY and (pile := state.pile_of(below.instance)):
        yield pile
    if is_buried and (pile := state.pile_of(known.instance)):
        yield pile
    if (host := state.cards.get(known.attached_to or 0)) and host.zone and _is_held_by(known, host):
        yield host.zone, known.player
    yield from layout.drawn_round(known)
    laid_out = [place for place in layout.laid_out_round(known) if _admits(pack.zones[place[0]], known, lore)]
    yield from (place for place in laid_out if pack.zones[place[0]].role != "play")
    is_spent = any(kind.spent for kind in lore.kinds(lore.facts(known.identity)))
    if is_buried and is_spent and pack.discard_pile and not pack.zone(pack.discard_pile).shared:
        yield pack.discard_pile, known.player  # Players keep their graveyard where they like.
    for name, zone in pack.zones.items():
        if zone.holds and not zone.area and _admits(zone, known, lore):
            yield name, player
    yield from laid_out
    yield pack.default_zone, player


def _is_held_by(known: CardInPlay, host: CardInPlay) -> bool:
    return Attached in known.pinned or host.lifted or overlap(known, host) > 0


def _zoned(known: CardInPlay, place: Place, state: MatchState, lore: Lore) -> Zoned:
    """A pile is its owner's, and whoever first puts a card in a shared zone is the one whose turn it is."""
    zone, turn, player = lore.pack.zone(place[0]), state.course.turn, known.player
    was_shared = known.zone is not None and lore.pack.zone(known.zone).shared
    if zone.shared and turn and known.zone is None:
        player = turn.player
    elif not zone.shared and place[1] is not None and (zone.role == "pile" or was_shared):
        player = place[1]
    return Zoned(known.instance, place[0], player, zone.role == "pile", zone.shared)


def zones(lore: Lore, state: MatchState) -> Iterator[Zoned]:
    if not state.calibration:
        return
    layout = Layout(state, lore.pack, state.calibration)
    below: dict[int | None, CardInPlay] = {}
    for known in state.cards.values():
        if (above := state.cards.get(known.card.under or 0)) and overlap(known, above) > SQUARELY:
            below[above.instance] = known
    for known in sorted(_free(state, Zoned), key=lambda known: -len(_stack_above(known, state.cards))):
        places = _places(known, below.get(known.instance), state, lore, layout)
        events = (_zoned(known, place, state, lore) for place in places)
        event = next((event for event in events if event not in known.refused), None)
        if event and (event.zone, event.player) != (known.zone, known.player):
            yield event


def _stack_above(known: CardInPlay, cards: Mapping[int, CardInPlay]) -> list[CardInPlay]:
    stack = {known.instance: known}
    while (above := cards.get(known.card.under or 0)) and above.instance not in stack:
        known = stack[above.instance] = above
    return list(stack.values())[1:]


def poses(lore: Lore, state: MatchState) -> Iterator[Turned]:
    pack = lore.pack
    for known in _free(state, Turned):
        zone, identity = pack.zone(known.zone), known.identity
        turn = angle_of(known.card.corners) - state.players[known.player].side.facing_rad
        quarters = round(turn / (math.pi / 2)) + bool(identity and identity.landscape)
        knows_way_up = identity and not identity.symmetrical and (pack.poses.left or pack.poses.upside_down)
        means_nothing = zone.shared or zone.role != "play"
        event = Turned(known.instance, 0 if means_nothing else quarters % (4 if knows_way_up else 2))
        if event.quarters != known.quarters and event not in known.refused:
            yield event


def _host_of(known: CardInPlay, state: MatchState, lore: Lore) -> CardInPlay | None:
    rule = lore.pack.attach

    def fits(card: CardInPlay, kinds: tuple[str, ...]) -> bool:
        facts = lore.facts(card.identity)
        is_untyped = rule.untyped and card.card.face_up and not facts.kinds
        return lore.pack.zone(card.zone).role == "play" and not card.lifted and (facts.is_any(kinds) or is_untyped)

    def top_of(card: CardInPlay) -> CardInPlay:
        for above in _stack_above(card, state.cards):
            if not fits(card, rule.kinds) or overlap(card, above) < (_TUCKED if fits(card, rule.hosts) else _TOUCHING):
                break
            card = above
        return card

    if not fits(known, rule.kinds):
        return None
    if (top := top_of(known)) is not known and fits(top, rule.hosts):
        return top
    if fits(known, rule.hosts):
        return None
    hosts = [other for other in state.cards.values() if fits(other, rule.hosts)]  # It may lie on its host.
    touched = max(hosts, key=lambda other: max(overlap(known, other), overlap(top, other)), default=None)
    if not touched or max(overlap(known, touched), overlap(top, touched)) < _TOUCHING:
        return None
    return over if fits(over := top_of(touched), rule.hosts) else touched


def attachments(lore: Lore, state: MatchState) -> Iterator[Attached]:
    for known in _free(state, Attached):
        if (held := state.cards.get(known.attached_to or 0)) and held.lifted:
            continue
        host = _host_of(known, state, lore)
        event = Attached(known.instance, host.instance if host else None)
        if event.host != known.attached_to and event not in known.refused:
            yield event
