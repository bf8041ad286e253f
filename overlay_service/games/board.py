"""The table as a pack's rules see it. They are written against these types, which therefore only ever gain."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from overlay_service.games.layout import angle_of, centre_of
from overlay_service.games.lore import Facts, Lore
from overlay_service.games.standing import counters_of, is_out
from overlay_service.match.state import CardInPlay, MatchState, Place, Stage
from overlay_service.vision.sighting import Identity


@dataclass(frozen=True, slots=True, kw_only=True)
class Card(Facts):
    instance: int
    owner: int | None
    zone: str | None
    face_up: bool
    tapped: bool
    attached_to: int | None
    counters: Mapping[str, int]
    arrived_at: float | None
    played_at: float | None
    is_new: bool
    has_attacked: bool
    x: float
    y: float
    angle_deg: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat:
    name: str
    life: int | None
    counters: Mapping[str, int]
    is_out: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    cards: tuple[Card, ...]
    piles: Mapping[Place, tuple[Facts, ...]]
    players: tuple[Seat, ...]
    turn: int | None
    phase: str | None
    stage: str
    settings: Mapping[str, Any]
    library: tuple[Facts, ...]

    def find(self, zone: str, owner: int | None = None) -> list[Card]:
        return [card for card in self.cards if card.zone == zone and owner in (None, card.owner)]

    def attached(self, host: Card) -> list[Card]:
        return [card for card in self.cards if card.attached_to == host.instance]


def public(identity: Identity | None, state: MatchState, lore: Lore) -> Identity | None:
    """The one gate through which a name reaches the public."""
    stage = state.course.stage
    is_secret = stage is Stage.PLAYING and any(kind.secret for kind in lore.kinds(lore.facts(identity)))
    return None if is_secret or stage is Stage.BETWEEN else identity


def _card(known: CardInPlay, facts: Facts, state: MatchState, lore: Lore) -> Card:
    turn, place = state.course.turn, centre_of(known.card.corners)
    zone, play = lore.pack.zone(known.zone), state.play_of(known)

    def is_this_turn(t: float | None) -> bool:
        return turn is not None and t is not None and t >= turn.began_at

    return Card(
        name=facts.name,
        text=facts.text,
        kinds=facts.kinds,
        fields=facts.fields,
        instance=known.instance,
        owner=None if zone.shared else known.player,
        zone=known.zone and (known.zone if known.zone in lore.pack.zones else lore.pack.default_zone),
        face_up=known.card.face_up,
        tapped=bool(known.quarters % 2),
        attached_to=known.attached_to,
        counters=dict(known.counters),
        arrived_at=known.arrived_at,
        played_at=play.t if play and is_this_turn(play.t) else None,
        is_new=is_this_turn(known.arrived_at),
        has_attacked=is_this_turn(known.attacked_at),
        x=place.real,
        y=place.imag,
        angle_deg=math.degrees(angle_of(known.card.corners)),
    )


def board_of(state: MatchState, lore: Lore, with_secrets: bool = False) -> Board:
    def facts(identity: Identity | None) -> Facts:
        return lore.facts(identity if with_secrets else public(identity, state, lore))

    course = state.course
    return Board(
        cards=tuple(_card(known, facts(known.identity), state, lore) for known in state.cards.values()),
        piles={at: tuple(facts(state.identity_of(one)) for one in pile.cards) for at, pile in state.piles.items()},
        players=tuple(
            Seat(
                name=one.name,
                life=one.life,
                counters=counters_of(state, lore.pack, seat),
                is_out=is_out(state, lore.pack, seat),
            )
            for seat, one in enumerate(state.players)
        ),
        turn=course.turn.player if course.turn else None,
        phase=course.phase,
        stage=course.stage.value,
        settings=lore.pack.settings,
        library=lore.library,
    )
