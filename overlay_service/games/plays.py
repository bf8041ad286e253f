"""The inference that every game shares: a card that shows a new face, and gets its name soon after, is a play."""

from overlay_service.match.events import Corrected, Event, Played
from overlay_service.match.state import MatchState
from overlay_service.tracking.events import TableEvent

NEWS_S = 10  # A card named later than this after it was put down is no longer a new play.


def infer_plays(before: MatchState, event: Event, after: MatchState) -> list[Event]:
    if not isinstance(event, TableEvent | Corrected):
        return []
    instance = event.card.instance if isinstance(event, TableEvent) else event.instance
    was, now = before.cards.get(instance), after.cards.get(instance)
    if not (now and now.identity and now.shown_at is not None) or after.play_of(now):
        return []
    is_news = not (was and was.identity and was.shown_at == now.shown_at)
    return [Played(instance)] if is_news and after.t - now.shown_at <= NEWS_S else []
