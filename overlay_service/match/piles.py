"""The reducer's part for piles, which remember what the camera can no longer see."""

from dataclasses import replace

from overlay_service.match.state import CardInPlay, MatchState, Pile, Piled, Place

LEAFING_S = 120  # What was taken from a pile longer ago than this is not coming back to it.


def _with_pile(state: MatchState, place: Place, pile: Pile) -> MatchState:
    return replace(state, piles={**state.piles, place: pile})


def lately_taken(pile: Pile, t: float) -> tuple[Piled, ...]:
    return pile.taken if t - pile.stirred_at < LEAFING_S else ()


def moved_to(state: MatchState, known: CardInPlay, place: Place | None, order: int) -> MatchState:
    """Onto the top of that pile, or with None out of any."""
    hides_more = known.handled_at is None
    if old := state.pile_of(known.instance):
        cards = state.piles[old].cards
        hides_more |= old == place and any(one.hides_more for one in cards if one.instance == known.instance)
        rest = tuple(one for one in cards if one.instance != known.instance)
        state = _with_pile(state, old, replace(state.piles[old], cards=rest))
    if not place:
        return state
    pile = state.piles.get(place, Pile())
    return _with_pile(state, place, replace(pile, cards=(*pile.cards, Piled(order, known.instance, None, hides_more))))


def taken(state: MatchState, known: CardInPlay) -> MatchState:
    """The card is leaving the table's sight."""
    if not (place := state.pile_of(known.instance)):
        return state
    pile = state.piles[place]
    index = [one.instance for one in pile.cards].index(known.instance)
    below, above = pile.cards[:index], pile.cards[index + 1 :]
    unseen = replace(pile.cards[index], instance=None, identity=known.identity)
    if any((card := state.cards.get(one.instance or 0)) and not card.lifted for one in above):
        return _with_pile(state, place, replace(pile, cards=(*below, unseen, *above)))  # The pile was shifted whole.
    rest, lately = (*below, *above), lately_taken(pile, state.t)
    if any(one.instance is not None for one in rest):
        return _with_pile(state, place, Pile(rest, (*lately, unseen), state.t))
    return _with_pile(state, place, Pile((), (*lately, *rest, unseen), state.t))


def _without_one(cards: tuple[Piled, ...], name: str | None) -> tuple[Piled, ...]:
    """Less the highest unseen card of that name."""
    same = [one for one in cards if one.instance is None and one.identity and one.identity.name == name]
    return tuple(one for one in cards if not (same and one is max(same, key=lambda one: one.order)))


def put_back(state: MatchState, known: CardInPlay) -> MatchState:
    if not (place := state.pile_of(known.instance)):
        return state
    pile, name = state.piles[place], known.identity.name if known.identity else None
    pile = Pile(pile.cards, lately_taken(pile, state.t), state.t)
    if len(pile.cards) == 1:
        below = sorted(_without_one(pile.taken, name), key=lambda one: one.order)
        top = replace(pile.cards[0], hides_more=any(one.hides_more for one in pile.taken))
        return _with_pile(state, place, Pile((*below, top), (), state.t))
    if (still_out := _without_one(pile.taken, name)) != pile.taken:
        return _with_pile(state, place, replace(pile, taken=still_out))
    return _with_pile(state, place, replace(pile, cards=_without_one(pile.cards, name)))
