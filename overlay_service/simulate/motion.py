"""Where hands, and the pieces in them, are at a given moment."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from overlay_service.simulate.script import Player, Rest, Script
from overlay_service.simulate.timeline import STAGE, Carry, Piece, Timeline, beyond_edge, ease, on_stage

REACH_S = 0.42
HOP_S = 0.12  # With less time than this between two jobs, the player uses another hand.
RELEASE_S = 0.06


@dataclass(frozen=True, slots=True)
class HandPose:
    """`x` and `y` are between the fingertips. `grip` runs from 0, open, to 1, pinching."""

    t: float
    player: Player
    x: float
    y: float
    grip: float
    twist_deg: float = 0

    @property
    def angle_deg(self) -> float:
        """The forearm points away from an elbow that partly follows the hand."""
        elbow_x, _ = beyond_edge(self.player, self.x)
        elbow_y = -420 if self.player else STAGE[1] + 420
        return math.degrees(math.atan2(self.x - elbow_x, elbow_y - self.y)) + self.twist_deg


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
    arc = math.sin(math.pi * (t - carry.start_s) / (carry.end_s - carry.start_s))
    narrowing = max(0.04, abs(math.cos(math.pi * share))) if carry.type == "flipped" else 1
    return Held(piece, 0 if carry.type == "turned" else arc, narrowing)


def _holding(carry: Carry) -> list[HandPose]:
    """Fingers take a card near the edge that faces its owner."""
    poses = []
    for t, piece in carry.path:
        offset = (4 if piece.pips else 24) * (-1 if piece.player else 1)
        twist = (7 if piece.sideways else -5) if carry.type == "turned" else 0
        poses.append(HandPose(t, piece.player, piece.x + offset / 3, piece.y + offset, 1, twist))
    return poses


def _resting(rest: Rest) -> list[HandPose]:
    x, y = on_stage(rest.to)
    pose = HandPose(rest.t, rest.player, x, y + (85 if rest.player else -85), 0)
    return [pose, replace(pose, t=rest.until, x=x + 5, twist_deg=1.5)]


def _away(pose: HandPose, t: float) -> HandPose:
    return HandPose(t, pose.player, *beyond_edge(pose.player, pose.x), 0)


class Hands:
    """Joins each player's jobs into visits: a hand comes in, does one job or several, and withdraws."""

    def __init__(self, script: Script, timeline: Timeline) -> None:
        # Cards swept up together leave at the same instant; the first one's path is the hand's.
        leading = {
            (carry.piece.player, carry.end_s if carry.type == "removed" else carry): carry
            for carry in sorted(timeline.carries, key=lambda carry: -carry.start_s)
        }
        jobs = [_holding(carry) for carry in leading.values()]
        jobs += [_resting(move) for move in script.moves if isinstance(move, Rest)]
        visits: list[list[HandPose]] = []
        for job in sorted(jobs, key=lambda job: job[0].t):
            for visit in visits:
                if visit[-1].player == job[0].player and HOP_S <= job[0].t - visit[-1].t < 2 * REACH_S:
                    visit += job
                    break
            else:
                visits.append(job)
        self._visits = [
            [
                _away(visit[0], visit[0].t - REACH_S),
                *visit,
                replace(visit[-1], t=visit[-1].t + RELEASE_S, grip=visit[-1].grip / 2),
                _away(visit[-1], visit[-1].t + RELEASE_S + REACH_S),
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
    )
