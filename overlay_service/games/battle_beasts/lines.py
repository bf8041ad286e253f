"""The best way to share out the attackers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

KILL_RATING = 5
MOST_ATTACKERS = 9  # The search triples with each. Any more, the weakest, only join in on the player.
_WINNING = 10_000


@dataclass(frozen=True, slots=True)
class Target:
    needs: int  # The joint attack that destroys it.
    defends: bool


@dataclass(frozen=True, slots=True)
class Line:
    strikes: tuple[tuple[int, tuple[int, ...]], ...]  # Each target, with its attackers; all by index.
    at_player: tuple[int, ...]
    damage: int

    @property
    def rating(self) -> int:
        return KILL_RATING * len(self.strikes) + self.damage


def _subsets(mask: int) -> Iterator[int]:
    subset = mask
    while subset:
        yield subset
        subset = (subset - 1) & mask


def best_line(attacks: Sequence[int], targets: Sequence[Target], life: int | None = None) -> Line:
    """Every assignment is covered: of those that leave the same attackers free, only the best need be kept."""
    ranked = sorted(range(len(attacks)), key=lambda index: -attacks[index])
    searched, spare = ranked[:MOST_ATTACKERS], ranked[MOST_ATTACKERS:]
    teams = [tuple(one for bit, one in enumerate(searched) if mask >> bit & 1) for mask in range(1 << len(searched))]
    strength = [sum(attacks[one] for one in team) for team in teams]
    Strikes = tuple[tuple[int, tuple[int, ...]], ...]
    ways: dict[tuple[int, bool], Strikes] = {(len(teams) - 1, True): ()}  # By who is free, and if the player is open.
    for index, target in enumerate(targets):
        options: list[tuple[tuple[int, bool], Strikes]] = []
        for (free, is_open), strikes in ways.items():
            options.append(((free, is_open and not target.defends), strikes))
            able = (team for team in _subsets(free) if strength[team] >= target.needs)
            options += (((free ^ team, is_open), (*strikes, (index, teams[team]))) for team in able)
        ways = dict(sorted(options, key=lambda option: len(option[1])))

    def finished(free: int, is_open: bool, strikes: Strikes) -> Line:
        at_player = (*teams[free], *spare) if is_open else ()
        return Line(strikes, at_player, sum(attacks[one] for one in at_player))

    def worth(line: Line) -> tuple[int, int]:
        wins = life is not None and line.damage >= life > 0
        return line.rating + _WINNING * wins, -sum(len(team) for _, team in line.strikes)

    return max((finished(*key, strikes) for key, strikes in ways.items()), key=worth)
