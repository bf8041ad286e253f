"""A card that shows a new face, and gets its name soon after, is a play; unless somebody is leafing through a pile."""

from collections.abc import Iterator

from overlay_service.games.lore import Lore
from overlay_service.match.events import Played, PutBack
from overlay_service.match.piles import LEAFING_S
from overlay_service.match.state import CardInPlay, MatchState, Pile, Piled, Stage

NEWS_S = 10  # A card named later than this after it was put down is no longer a new play.
_NEXT_LEAF_S = 10


def newly_named(before: MatchState, now: MatchState) -> Iterator[CardInPlay]:
    for known in now.cards.values():
        was = before.cards.get(known.instance)
        is_old_news = was and was.identity and was.shown_at == known.shown_at
        if known.identity and known.shown_at is not None and not is_old_news and now.t - known.shown_at <= NEWS_S:
            yield known


def _holds(cards: tuple[Piled, ...], known: CardInPlay) -> bool:
    unseen = (one.identity.name for one in cards if one.instance is None and one.identity)
    return known.identity is not None and known.identity.name in unseen


def _lately_taken(pile: Pile, now: MatchState) -> tuple[Piled, ...]:
    return pile.taken if now.t - pile.taken_at < LEAFING_S else ()


def _is_put_back(known: CardInPlay, now: MatchState) -> bool:
    if not (place := now.pile_of(known.instance)):
        return False
    pile = now.piles[place]
    taken = _lately_taken(pile, now)
    is_any_card_possible = len(pile.cards) == 1 and any(one.hides_more for one in taken)
    return is_any_card_possible or _holds(taken, known) or _holds(pile.cards, known)


def _may_have_come_to_light(known: CardInPlay, pile: Pile, now: MatchState) -> bool:
    """On a pile of unknown depth, taking the top card off looks just like putting another on."""
    others = [one for one in pile.cards if one.instance != known.instance]
    if not any(one.hides_more for one in others):
        return False
    top = now.cards.get(others[-1].instance or 0)
    if not top or top.shown_at is None or others[-1].hides_more:
        return True
    return now.t - top.shown_at < _NEXT_LEAF_S and not now.play_of(top)


def _is_from_a_pile_in_hand(known: CardInPlay, now: MatchState) -> bool:
    """A pile that was picked up whole, and is being dealt out to be looked at."""
    away = (_lately_taken(pile, now) for pile in now.piles.values() if not pile.cards)
    return any(len(taken) > 1 and _holds(taken, known) for taken in away)


def is_leafing(known: CardInPlay, now: MatchState) -> bool:
    if place := now.pile_of(known.instance):
        return _is_put_back(known, now) or _may_have_come_to_light(known, now.piles[place], now)
    return _is_from_a_pile_in_hand(known, now)


def plays(lore: Lore, before: MatchState, now: MatchState) -> Iterator[Played]:
    if now.course.stage is not Stage.PLAYING:
        return
    for known in newly_named(before, now):
        kinds, place = lore.kinds(lore.facts(known.identity)), now.pile_of(known.instance)
        # A lone card may only seem to be in a pile, because players lay their zones out as they like.
        is_discard = place and len(now.piles[place].cards) > 1 and kinds and not any(kind.spent for kind in kinds)
        is_quiet = is_discard or lore.pack.zone(known.zone).role == "aside" or any(kind.secret for kind in kinds)
        if not (is_quiet or now.play_of(known) or is_leafing(known, now)):
            yield Played(known.instance)


def put_backs(_: Lore, before: MatchState, now: MatchState) -> Iterator[PutBack]:
    return (PutBack(known.instance) for known in newly_named(before, now) if _is_put_back(known, now))
