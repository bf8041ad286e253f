"""The games that can be simulated."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from overlay_service.games.registry import BUILT_IN
from overlay_service.simulate.games import aeternum, battle_beasts, eclipse, kingdoms, magic, pokemon, yugioh
from overlay_service.simulate.games.match import Match

_STAND_INS = Path(__file__).parents[1] / "stand_ins"


@dataclass(frozen=True, slots=True)
class Simulation:
    cards: Path
    play: Callable[[Path, int], Match]
    joins_after: int = 0  # The turns that the demo skips, so as to open on a game in full swing.

    def match(self, seed: int) -> Match:
        return self.play(self.cards, seed)


SIMULATIONS = {
    "aeternum": Simulation(BUILT_IN / "aeternum" / "cards", aeternum.play, joins_after=4),
    "kingdoms": Simulation(BUILT_IN / "kingdoms" / "cards", kingdoms.play),
    "eclipse": Simulation(BUILT_IN / "eclipse" / "cards", eclipse.play),
    "battle-beasts": Simulation(BUILT_IN / "battle_beasts" / "cards", battle_beasts.play),
    "magic": Simulation(_STAND_INS / "magic", magic.play),
    "commander": Simulation(_STAND_INS / "magic", magic.play_commander),
    "yugioh": Simulation(_STAND_INS / "yugioh", yugioh.play),
    "pokemon": Simulation(_STAND_INS / "pokemon", pokemon.play),
}
