"""What the public may see. Nothing reaches a page or `/api/state` except through `public_view`."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from msgspec import Struct

from overlay_service import geometry
from overlay_service.cards.printing import Printing
from overlay_service.geometry import Corners
from overlay_service.match.state import CardInPlay, MatchState, Play, Player
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.seats import Side
from overlay_service.vision.sighting import Identity


class PictureSize(Struct, frozen=True):
    width: int
    height: int


class CardView(Struct, frozen=True):
    instance: int
    card: str | None
    name: str | None
    corners: Corners  # Fractions of the camera's picture.
    face_up: bool
    sideways: bool
    player: int
    under: int | None
    image: str | None


class PlayView(Struct, frozen=True):
    id: int
    t: float
    instance: int
    card: str
    name: str
    player: int
    image: str
    text: str


class View(Struct, frozen=True):
    revision: int
    match: str
    t: float
    picture: PictureSize | None
    players: tuple[Player, ...]
    cards: tuple[CardView, ...]
    plays: tuple[PlayView, ...]


def _image_address(identity: Identity) -> str:
    return f"api/images/{identity.image}"


def _name(identity: Identity, printings: Mapping[str, Printing], language: str) -> str:
    printing = printings.get(identity.image)
    return printing.name_in(language) if printing else identity.name


def _card_view(known: CardInPlay, side: Side, calibration: Calibration, name_of: Callable[[Identity], str]) -> CardView:
    card = known.card
    identity = known.identity
    quad = geometry.from_own_top_left(np.array(card.corners), bool(identity and identity.landscape))
    lies_across_picture = abs(math.sin(geometry.angle(quad))) > math.sqrt(0.5)
    return CardView(
        instance=card.instance,
        card=identity.card if identity else None,
        name=name_of(identity) if identity else None,
        corners=geometry.to_corners(calibration.to_fractions(quad)),
        face_up=card.face_up,
        sideways=lies_across_picture == (side in (Side.BOTTOM, Side.TOP)),
        player=known.player,
        under=card.under,
        image=_image_address(identity) if identity else None,
    )


def _play_view(play: Play, name: str, printing: Printing | None, language: str) -> PlayView:
    identity = play.identity
    text = printing.text_in(language) if printing else ""
    return PlayView(
        play.id,
        round(play.t, 3),
        play.instance,
        identity.card,
        name,
        play.player,
        _image_address(identity),
        text,
    )


def public_view(state: MatchState, match_id: str, printings: Mapping[str, Printing], language: str = "") -> View:
    calibration, name_of = state.calibration, partial(_name, printings=printings, language=language)
    face_down = {instance for instance, known in state.cards.items() if not known.card.face_up}
    return View(
        revision=state.revision,
        match=match_id,
        t=round(state.t, 3),
        picture=PictureSize(calibration.width_px, calibration.height_px) if calibration else None,
        players=state.players,
        cards=tuple(
            _card_view(known, state.players[known.player].side, calibration, name_of)
            for known in state.cards.values()
            if calibration and not known.lifted
        ),
        plays=tuple(
            _play_view(play, name_of(play.identity), printings.get(play.identity.image), language)
            for play in state.plays
            if play.instance not in face_down
        ),
    )
