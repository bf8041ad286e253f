"""A table that is shown pictures, ten a second."""

from overlay_service.capture.frame import Frame
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.table.pipeline import Table
from overlay_service.table.record import new_match
from overlay_service.tracking.events import Change, TableEvent
from overlay_service.vision.seats import Side
from tests.kit.film import CARDS


class Watch:
    def __init__(self, detector, gallery, match=None, **setups):
        self.table, self._t = Table(detector, gallery, match or new_match(Side.BOTTOM, Side.TOP), **setups), 0

    def show(self, picture, seconds):
        events = []
        for _ in range(round(seconds * 10)):
            self._t += 0.1
            events += self.table.step(Frame(self._t, picture))
        return [event for event in events if isinstance(event, TableEvent)]

    def cards(self):
        return {card.instance: (card.card, card.corners) for card in self.table.view().cards if card.card}

    def follow(self, script, after_s=1.5):
        """What was reported once the opening cards were read, as "placed TFG-001"."""
        camera = SimulatedCamera(script, CARDS)
        events = [
            event for look in range(round(script.duration_s * 10)) for event in self.show(camera.render(look / 10), 0.1)
        ]
        told = [event for event in events if event.t > after_s and event.change not in (Change.LIFTED, Change.ADJUSTED)]
        return [f"{event.change} {event.card.identity and event.card.identity.card}" for event in told]
