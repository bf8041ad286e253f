"""The order in which the rules are asked."""

from collections.abc import Callable, Iterator

from overlay_service.games.inference.counters import expired, inherited, misplaced
from overlay_service.games.inference.games import game_changes, gathered
from overlay_service.games.inference.placing import attachments, poses, zones
from overlay_service.games.inference.plays import newly_named, plays, put_backs
from overlay_service.games.inference.turns import attacks, new_turn
from overlay_service.games.lore import Lore
from overlay_service.match.events import Event
from overlay_service.match.state import MatchState

_MOST_PASSES = 8  # A zone follows a host, and a host a zone, so each pass may settle one more card of a stack.

Now = Callable[[], MatchState]


def settling(lore: Lore, now: Now) -> Iterator[Event]:
    """What follows from the state alone. The caller applies each event before it asks for the next."""
    for _ in range(_MOST_PASSES):
        began = now()
        for rule in (zones, attachments, poses):
            yield from rule(lore, now())
        if now() is began:
            return


def following(lore: Lore, before: MatchState, now: Now) -> Iterator[Event]:
    """What follows from a change. All that comes after a new turn follows from that."""
    yield from settling(lore, now)
    if any(newly_named(before, now())):  # It may be a sideboard's card, which must not be named even once.
        yield from gathered(lore, now(), now().t)
    for rule in (plays, put_backs, inherited, misplaced, new_turn, attacks, expired):
        yield from rule(lore, before, now())


def waiting(lore: Lore, now: Now, t: float) -> Iterator[Event]:
    """What follows from a table that has stayed as it is."""
    yield from game_changes(lore, now(), t)
