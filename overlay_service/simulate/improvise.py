"""Makes up a plausible two-player match that holds everything a tracker finds hard."""

import math
import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from overlay_service.simulate.board import CARD_LENGTH
from overlay_service.simulate.optics import Aim, project
from overlay_service.simulate.player import Improviser
from overlay_service.simulate.script import STEEPEST_TILT_DEG, Action, Bump, Glare, Light, Script, ScriptError, Sweep
from overlay_service.simulate.stays import stays_of

Deed: TypeAlias = Callable[[Improviser, float], Action | None]

FEWEST_CARD_IDS = 60
PHYSICAL_CARDS = 46
FIRST_MOVE_S = 5
ENDING_S = 12  # The sweep, and then an empty table.
TUCKED_FOR_S = 20

# How often each is done in ten minutes, and at the least in a shorter match.
_AGENDA: dict[Deed, tuple[int, int]] = {
    Improviser.play: (11, 2),
    Improviser.play_copy: (4, 1),
    Improviser.play_face_down: (2, 1),
    Improviser.cast_to_pile: (4, 1),
    Improviser.cast_away: (4, 1),
    Improviser.discard: (4, 1),
    Improviser.tuck_from_hand: (9, 2),
    Improviser.tuck_from_table: (3, 1),
    Improviser.destroy: (3, 1),
    Improviser.lift_to_hand: (3, 1),
    Improviser.lift_to_table: (3, 1),
    Improviser.take_back: (3, 1),
    Improviser.put_die: (5, 1),
    Improviser.take_die: (4, 1),
    Improviser.flip: (6, 1),
    Improviser.move: (6, 1),
    Improviser.tap: (6, 1),
    Improviser.untap: (6, 1),
}
_TUCKS = (Improviser.tuck_from_hand, Improviser.tuck_from_table)
_FROM_HAND = (
    Improviser.play,
    Improviser.play_copy,
    Improviser.play_face_down,
    Improviser.cast_to_pile,
    Improviser.cast_away,
    Improviser.discard,
    Improviser.tuck_from_hand,
)
_ROUTINE = (Improviser.tap,) * 4 + (Improviser.untap,) * 5 + (Improviser.move,) * 2


def _turns(chance: random.Random, last_s: float) -> list[list[float]]:
    """When each player in turn does something: a burst of moves, then a pause for thought."""
    turns, t = [], float(FIRST_MOVE_S)
    while t < last_s:
        turn = []
        for _ in range(chance.randint(3, 6)):
            turn += [round(t, 2)] if t < last_s else []
            t += chance.uniform(2, 4)
        turns.append(turn)
        t += chance.uniform(2, 7) * min(1, last_s / 300)
    return turns


def _agenda(chance: random.Random, duration_s: float, last_s: float) -> list[tuple[float, Deed]]:
    """Each deed with the time from which it is due, spread over the match."""
    agenda = []
    for deed, (usual, least) in _AGENDA.items():
        count = max(least, round(usual * duration_s / 600))
        span_s = 0.6 * (last_s - TUCKED_FOR_S) if deed in _TUCKS else 0.85 * last_s
        agenda += [(span_s * (index + chance.random()) / count, deed) for index in range(count)]
    return sorted(agenda, key=lambda entry: entry[0])


def _mishaps(chance: random.Random, last_s: float) -> list[Action]:
    light_s, bump_s = (
        round(last_s * (share + chance.uniform(-0.1, 0.1)), 2) for share in chance.sample((0.35, 0.7), 2)
    )
    gain = chance.choice((chance.uniform(0.6, 0.8), chance.uniform(1.15, 1.3)))
    warmth = chance.choice((-1, 1)) * chance.uniform(0.04, 0.12)
    shift, heading = chance.uniform(0.01, 0.03), chance.uniform(0, math.tau)
    return [
        Light(light_s, gain, (1 + warmth, 1, 1 - warmth), chance.random()),
        Bump(bump_s, (shift * math.cos(heading), shift * math.sin(heading)), chance.uniform(-1.5, 1.5)),
    ]


def _glare(chance: random.Random, script: Script) -> Glare:
    """On part of a card that is played and then lies for long, so that it has to be named through the glare."""
    faces = [stay for stay in stays_of(script) if stay.face_up and not stay.tucked]
    stay = max(faces, key=lambda stay: (stay.end_s - stay.start_s) * (1 if stay.arrival else 0.1))
    spot = np.array([stay.piece.x + chance.uniform(-25, 25), stay.piece.y + chance.uniform(-35, 35)])
    x, y = project(Aim(script).stage_to_picture(stay.start_s), spot).round(4).tolist()
    return Glare((x, y))


def improvise(card_ids: Sequence[str], duration_s: float, seed: int, tilt_deg: float = 0) -> Script:
    """A shorter match opens on a busier table. From two minutes up, it holds every kind of move."""
    names = list(dict.fromkeys(card_ids))
    if len(names) < FEWEST_CARD_IDS or duration_s < FIRST_MOVE_S + ENDING_S:
        raise ScriptError(f"A match needs at least {FEWEST_CARD_IDS} different cards and {FIRST_MOVE_S + ENDING_S} s.")
    if not 0 <= tilt_deg <= STEEPEST_TILT_DEG:
        raise ScriptError(f"The camera tilts from 0 to {STEEPEST_TILT_DEG} degrees.")
    chance = random.Random(seed)
    chance.shuffle(names)
    sweep_s = duration_s - ENDING_S
    turns, agenda = _turns(chance, sweep_s - 4), _agenda(chance, duration_s, sweep_s)
    players = Improviser(0, names[0::2], chance), Improviser(1, names[1::2], chance)
    players[0].opponent, players[1].opponent = players[1].board, players[0].board
    to_open = min(14, max(4, (PHYSICAL_CARDS - sum(deed in _FROM_HAND for _, deed in agenda)) // 2))
    opening = [laid for player in players for laid in player.set_up(to_open)]

    moves, beats_left = _mishaps(chance, sweep_s), sum(map(len, turns))
    for number, turn in enumerate(turns):
        player, waiting = players[number % 2], players[1 - number % 2]
        next_turn_s = turns[number + 1][0] if number + 1 < len(turns) else sweep_s
        until = min(turn[0] + chance.uniform(6, 12), next_turn_s - 2.5)
        if number % 3 < 2 and until > turn[0] + 3:
            moves.append(waiting.hold(turn[0] + 1, until) if number % 3 else waiting.rest(turn[0] + 1, until))
        for t in turn:
            hurried = beats_left < 1.5 * len(agenda) + 3
            due = [entry for entry in agenda if hurried or entry[0] <= t]
            for entry in (*due, *((t, deed) for deed in chance.sample(_ROUTINE, len(_ROUTINE)))):
                if entry[1] in _TUCKS and t > sweep_s - TUCKED_FOR_S:
                    continue
                if move := entry[1](player, t):
                    moves.append(move)
                    agenda = [other for other in agenda if other is not entry]
                    break
            beats_left -= 1

    moves = [move for move in moves if move not in (*players[0].dice_put, *players[1].dice_put)]
    moves += [*players[0].dice(), *players[1].dice(), Sweep(sweep_s, 0), Sweep(sweep_s + 0.4, 1)]
    script = Script(
        duration_s,
        tuple(sorted(moves, key=lambda move: move.t)),
        tuple(opening),
        tuple(player.board.deck for player in players),
        card_length=CARD_LENGTH,
        tilt_deg=tilt_deg,
    )
    return replace(script, glare=(_glare(chance, script),))
