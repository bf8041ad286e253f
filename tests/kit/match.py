"""Matches made of hand-written events."""

from overlay_service import geometry
from overlay_service.match.events import Author
from overlay_service.table.record import MatchRecord, seated
from overlay_service.tracking.events import Calibrated, Change, TableCard, TableEvent
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.seats import Side
from overlay_service.vision.sighting import Identity

PLAYERS = seated(Side.BOTTOM, Side.TOP, life=20)


def calibrated_match(shelf=None):
    match = MatchRecord(PLAYERS, shelf)
    match.add(0, Author.CAMERA, [Calibrated(0, Calibration(1000, 600, 100))])
    return match


def card_event(change, instance=1, name="Ant", t=5, y=5, turn=0, face_up=True, opening=False):
    corners = geometry.to_corners(geometry.rectangle(5, y, 1, 0.72, turn))
    identity = Identity(name, name, name) if name else None
    return TableEvent(t, Change(change), TableCard(instance, corners, face_up, identity), opening)
