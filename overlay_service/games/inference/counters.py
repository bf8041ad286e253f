"""Counters and damage that the rules take off a card, or hand on to another."""

from collections.abc import Iterator

from overlay_service.games.lore import Lore
from overlay_service.match.events import CardCounted
from overlay_service.match.state import MatchState


def expired(lore: Lore, before: MatchState, now: MatchState) -> Iterator[CardCounted]:
    pack, turn, phase = lore.pack, now.course.turn, now.course.phase
    is_new_turn = turn != before.course.turn
    if not (turn and (is_new_turn or phase != before.course.phase)):
        return
    # Nobody need step through the phases: a new turn has been through them all.
    passed = [one for name, one in pack.phases.items() if is_new_turn or name == phase]
    for known in now.cards.values():
        ends = ("turn", "own turn") if turn.player == known.player else ("turn",)
        for name in known.counters:
            is_over = is_new_turn and name in pack.card_counters and pack.card_counters[name].ends in ends
            if is_over or any(name in one.clears for one in passed):
                yield CardCounted(known.instance, name, 0)


def inherited(lore: Lore, before: MatchState, now: MatchState) -> Iterator[CardCounted]:
    """An evolution keeps the damage of the card that it covers, and is cured of its conditions."""
    for known in now.cards.values():
        was, host = before.cards.get(known.instance), now.cards.get(known.attached_to or 0)
        if not (was and host and was.attached_to is None):
            continue
        facts = lore.facts(known.identity)
        for name, count in known.counters.items() if facts.is_any(lore.pack.attach.hosts) or not facts.kinds else ():
            yield CardCounted(known.instance, name, 0)
            if not (name in lore.pack.card_counters and lore.pack.card_counters[name].condition):
                yield CardCounted(host.instance, name, host.counters.get(name, 0) + count)


def misplaced(lore: Lore, before: MatchState, now: MatchState) -> Iterator[CardCounted]:
    for known in now.cards.values():
        was = before.cards.get(known.instance)
        for name in known.counters if was and was.zone != known.zone else ():
            if (counter := lore.pack.card_counters.get(name)) and counter.zones and known.zone not in counter.zones:
                yield CardCounted(known.instance, name, 0)
