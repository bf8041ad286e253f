from dataclasses import dataclass
from pathlib import Path

from overlay_service.errors import InputError


@dataclass(frozen=True, slots=True)
class Game:
    id: str
    cards: Path | None = None  # Its own card folder, if it brings one.
    life: int | None = None  # At the start.

    @property
    def deck(self) -> Path | None:
        """A list of those cards to play with."""
        return self.cards and self.cards.parent / "deck.txt"


GAMES = {
    game.id: game for game in (Game("generic"), Game("aeternum", Path(__file__).parent / "aeternum" / "cards", life=40))
}


def find_game(game_id: str) -> Game:
    if game := GAMES.get(game_id.strip().lower()):
        return game
    raise InputError(f"There is no game '{game_id}'. Choose one of: {', '.join(GAMES)}. 'generic' fits any cards.")
