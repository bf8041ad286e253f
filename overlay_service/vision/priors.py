"""What a decklist says about a card before it is read. It never rules a name out."""

import math
from dataclasses import dataclass, field

from overlay_service.geometry import Quad
from overlay_service.vision.seats import Side, nearest_side

_ODDS_OF_THE_RIGHT_LIST = 1.0
_LISTED = 0.8  # The share of a player's cards that the right list holds; the rest are tokens and borrowed cards.
_SHARED = 0.25  # The share that a wrong list holds, at least: the decks of one event have much in common.
_NAMES_REMEMBERED = 30
_MISFIT_ODDS = 0.01


class Prior:
    """A list is trusted as far as the cards that were named without its help are in it."""

    def __init__(self, names: frozenset[str]) -> None:
        self.names = names
        self._seen: dict[str, None] = {}

    def witness(self, name: str) -> None:
        self._seen.pop(name, None)
        self._seen[name] = None
        if len(self._seen) > _NAMES_REMEMBERED:
            del self._seen[next(iter(self._seen))]

    @property
    def unlisted(self) -> list[str]:
        return [name for name in list(self._seen) if name not in self.names]

    @property
    def is_misfit(self) -> bool:
        return self._odds(_SHARED) < _MISFIT_ODDS

    def log_odds(self, name: str, among: int) -> float:
        """How much likelier that name is than any one of the folder's `among`."""
        share = len(self.names) / max(among, 1)
        if name not in self.names or share >= _LISTED:
            return 0
        odds = self._odds(max(share, _SHARED))
        return math.log(_LISTED / share) * odds / (1 + odds)

    def _odds(self, by_chance: float) -> float:
        unlisted = len(self.unlisted)
        listed = len(self._seen) - unlisted
        return _ODDS_OF_THE_RIGHT_LIST * (_LISTED / by_chance) ** listed * ((1 - _LISTED) / (1 - by_chance)) ** unlisted


@dataclass(frozen=True, slots=True)
class Priors:
    sides: tuple[Side, ...] = (Side.BOTTOM,)  # With one, its list holds for the whole table.
    by_player: dict[int, Prior] = field(default_factory=dict)

    def at(self, card: Quad, area: Quad) -> Prior | None:
        return self.by_player.get(nearest_side(self.sides, card, area)) if self.by_player else None
