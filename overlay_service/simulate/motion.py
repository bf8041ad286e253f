"""Where hands, and the pieces in them, are at a given moment."""

import math
import random
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from overlay_service.simulate.script import Hold, Player, Rest, Script
from overlay_service.simulate.stage import STAGE, Carry, Piece, beyond_edge, ease, on_stage
from overlay_service.simulate.timeline import Timeline

REACH_S = 0.42
HOP_S = 0.12  # With less time than this between two jobs, the player uses another hand.
RELEASE_S = 0.06
SWAY_S = 0.9
ARM_RADIUS = 60
FAN_RADIUS = 140


@dataclass(frozen=True, slots=True)
class HandPose:
    """`x` and `y` are between the fingertips. `grip` runs from 0, open, to 1, pinching."""

    t: float
    player: Player
    x: float
    y: float
    grip: float
    twist_deg: float = 0
    fan: tuple[str, ...] = ()  # The cards that it holds up.

    @property
    def angle_deg(self) -> float:
        """The forearm points away from an elbow that partly follows the hand."""
        elbow_x, _ = beyond_edge(self.player, self.x, 0)
        elbow_y = -420 if self.player else STAGE[1] + 420
        return math.degrees(math.atan2(self.x - elbow_x, elbow_y - self.y)) + self.twist_deg

    def gap_to(self, x: float, y: float, scale: float) -> float:
        """Roughly how far a point is from the hand, its arm and what it holds. Negative beneath them."""
        angle = math.radians(self.angle_deg)
        offset = complex(x - self.x, y - self.y) * complex(math.cos(angle), -math.sin(angle))
        to_arm = abs(offset - 1j * max(offset.imag, 30 * scale)) - ARM_RADIUS * scale
        return min(to_arm, abs(offset) - FAN_RADIUS * scale) if self.fan else to_arm


@dataclass(frozen=True, slots=True)
class Held:
    piece: Piece
    lift: float  # 0 on the table, 1 at the top of the arc.
    narrowing: float  # Apparent width while it is being turned over.


def _mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def held_at(carry: Carry, t: float) -> Held:
    (start_s, before), (end_s, after) = next(leg for leg in pairwise(carry.path) if t < leg[1][0])
    share = ease((t - start_s) / (end_s - start_s))
    piece = replace(
        after if share > 0.5 else before,
        x=_mix(before.x, after.x, share),
        y=_mix(before.y, after.y, share),
        angle_deg=_mix(before.angle_deg, after.angle_deg, share),
    )
    arc = math.sin(math.pi * min(1, (t - carry.start_s) / (carry.touchdown_s - carry.start_s)))
    narrowing = max(0.04, abs(math.cos(math.pi * share))) if carry.type == "flipped" else 1
    return Held(piece, 0 if carry.type == "turned" else arc, narrowing)


def _holding(carry: Carry, scale: float) -> list[HandPose]:
    poses = []
    size = -scale if carry.piece.player else scale
    right, near = (4 / 3, 4) if carry.piece.pips else carry.grip
    for t, piece in carry.path:
        twist = (7 if piece.sideways else -5) if carry.type == "turned" else 0
        poses.append(HandPose(t, piece.player, piece.x + right * size, piece.y + near * size, 1, twist))
    if carry.lets_go:
        poses.append(replace(poses[-1], t=carry.end_s + 0.2, y=poses[-1].y + 45 * size, grip=0.4))
    return poses


def _resting(rest: Rest, scale: float) -> list[HandPose]:
    x, y = on_stage(rest.to)
    pose = HandPose(rest.t, rest.player, x, y + (85 if rest.player else -85) * scale, 0)
    return [pose, replace(pose, t=rest.until, x=x + 5, twist_deg=1.5)]


def _fanning(hold: Hold) -> list[HandPose]:
    """A raised hand is never quite still."""
    sway = random.Random(f"{hold.t} {hold.player}")
    x, y = on_stage((hold.across, 0.07 if hold.player else 0.93))
    steps = max(1, round((hold.until - hold.t) / SWAY_S))
    return [
        HandPose(t, hold.player, x + sway.gauss(0, 4), y + sway.gauss(0, 3), 1, sway.gauss(0, 2), hold.cards)
        for t in (_mix(hold.t, hold.until, step / steps) for step in range(steps + 1))
    ]


def _away(pose: HandPose, t: float, distance: float) -> HandPose:
    x, y = beyond_edge(pose.player, pose.x, distance + FAN_RADIUS * bool(pose.fan))
    return HandPose(t, pose.player, x, y, 1 if pose.fan else 0, fan=pose.fan)


class Hands:
    """Joins each player's jobs into visits: a hand comes in, does one job or several, and withdraws."""

    def __init__(self, script: Script, timeline: Timeline) -> None:
        # Cards swept up together leave at the same instant; the first one's path is the hand's.
        leading = {
            (carry.piece.player, carry.end_s if carry.type == "removed" else carry): carry
            for carry in sorted(timeline.carries, key=lambda carry: -carry.start_s)
            if not carry.rides
        }
        jobs = [_holding(carry, timeline.scale) for carry in leading.values()]
        jobs += [_resting(move, timeline.scale) for move in script.moves if isinstance(move, Rest)]
        visits: list[list[HandPose]] = []
        for job in sorted(jobs, key=lambda job: job[0].t):
            for visit in visits:
                if visit[-1].player == job[0].player and HOP_S <= job[0].t - visit[-1].t < 2 * REACH_S:
                    visit += job
                    break
            else:
                visits.append(job)
        visits += [_fanning(move) for move in script.moves if isinstance(move, Hold)]
        self._visits = [
            [
                _away(visit[0], visit[0].t - REACH_S, timeline.out_of_sight),
                *visit,
                replace(visit[-1], t=visit[-1].t + RELEASE_S, grip=visit[-1].grip / 2),
                _away(visit[-1], visit[-1].t + RELEASE_S + REACH_S, timeline.out_of_sight),
            ]
            for visit in visits
        ]

    def at(self, t: float) -> list[HandPose]:
        return [_between(visit, t) for visit in self._visits if visit[0].t <= t < visit[-1].t]


def _between(visit: list[HandPose], t: float) -> HandPose:
    index = bisect_right(visit, t, key=lambda pose: pose.t)
    before, after = visit[index - 1], visit[index]
    share = ease((t - before.t) / (after.t - before.t))
    return HandPose(
        t,
        before.player,
        _mix(before.x, after.x, share),
        _mix(before.y, after.y, share),
        _mix(before.grip, after.grip, share),
        _mix(before.twist_deg, after.twist_deg, share),
        before.fan,
    )
