"""Taking up a table again after a restart."""

import math
from collections.abc import Sequence

import numpy as np

from overlay_service.tracking.events import TableCard
from overlay_service.tracking.track import Track
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.watcher import Observation


def _depth(card: TableCard, by_instance: dict[int, TableCard]) -> int:
    above: list[int] = []
    while card.under in by_instance and card.under not in above:
        above.append(card.under)
        card = by_instance[card.under]
    return len(above)


def restored(cards: Sequence[TableCard], then: Calibration, now: Observation) -> list[Track]:
    """Each where it was in the picture. It must be seen, or lie under another, to stay."""
    tracks, by_instance = [], {card.instance: card for card in cards}
    size = now.calibration.width_px, now.calibration.height_px
    for card in cards:
        quad = now.calibration.to_table(then.to_fractions(np.array(card.corners)) * size).astype(np.float32)
        track = Track(card.instance, quad, quad, card.face_up, identity=card.identity, confidence=card.confidence)
        track.layer, track.under, track.seen_at = -_depth(card, by_instance), card.under, now.t
        track.remember(now.surface, now.t)
        # How it looked is lost, and the bare table where it lay must not pass for it.
        track.look = track.look_when_read = np.full_like(track.look, -255)
        track.read_at = -math.inf
        tracks.append(track)
    return tracks
