"""A match as physical moves.

Every `t` is the second at which a move takes effect: the card comes to rest, or is lifted off for good. The hand sets
out up to a second earlier and is gone half a second later. Player 0 sits at the bottom of the picture, 1 at the top.
"""

from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

Spot: TypeAlias = tuple[float, float]  # Fractions of the picture's width and height.
Player: TypeAlias = Literal[0, 1]
Side: TypeAlias = Literal["front", "back", "down"]  # "back" is a second printed face; "down" shows no face.


class ScriptError(ValueError):
    """The script cannot be read, or asks for something that no hand could do."""


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Laid(_Strict, frozen=True):
    """A card on the table from the start. `key` names the physical card, and `card` is its id in the card folder."""

    key: str
    card: str
    player: Player
    at: Spot
    side: Side = "front"
    sideways: bool = False


class Deck(_Strict, frozen=True):
    player: Player
    at: Spot
    count: int = 30


class _Timed(_Strict, frozen=True, tag_field="do", tag=str.lower):
    t: float


class Play(_Timed, frozen=True):
    key: str
    card: str
    player: Player
    to: Spot
    side: Side = "front"
    sideways: bool = False


class Move(_Timed, frozen=True):
    key: str
    to: Spot


class Tap(_Timed, frozen=True):
    key: str


class Untap(_Timed, frozen=True):
    key: str


class Flip(_Timed, frozen=True):
    key: str
    side: Side = "front"


class Remove(_Timed, frozen=True):
    key: str


class Pile(_Timed, frozen=True):
    """Puts a card, upright, on top of the card whose key is `onto`."""

    key: str
    onto: str


class Die(_Timed, frozen=True):
    """Drops a die, and takes it back at `until` if that is given."""

    player: Player
    to: Spot
    pips: Literal[1, 2, 3, 4, 5, 6] = 6
    until: float | None = None


class Rest(_Timed, frozen=True):
    """Lays a forearm on the table with the palm over `to`."""

    player: Player
    to: Spot
    until: float


class Sweep(_Timed, frozen=True):
    """Gathers a player's cards one after another, from `t` on, all but the keys in `keep`."""

    player: Player
    keep: tuple[str, ...] = ()


Action: TypeAlias = Play | Move | Tap | Untap | Flip | Remove | Pile | Die | Rest | Sweep


class Script(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    duration_s: float
    moves: tuple[Action, ...] = ()
    opening: tuple[Laid, ...] = ()
    decks: tuple[Deck, ...] = ()
    version: Literal[1] = 1


def load_script(path: Path) -> Script:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Script)
    except (OSError, msgspec.DecodeError) as error:
        raise ScriptError(f"{path} is not a readable match script: {error}") from None
