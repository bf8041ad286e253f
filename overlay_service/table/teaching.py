"""A picture of a card, from the camera's view of the table."""

import math

from overlay_service import geometry
from overlay_service.geometry import Quad
from overlay_service.pictures import Picture
from overlay_service.vision.calibration import Calibration
from overlay_service.vision.cutting import cut_out, snapped
from overlay_service.vision.seats import Side


def cut_from_table(
    picture: Picture, calibration: Calibration, rough: Quad, owner: Side, upside_down: bool
) -> tuple[Picture, Quad]:
    """With its outline on the table, the right way up. One that lies sideways was most likely tapped clockwise."""
    facing = geometry.rectangle(0, 0, 1, 1, owner.facing_rad + math.pi * (0.25 + upside_down))
    corners = snapped(picture, calibration.to_pixels(geometry.facing_like(rough, facing)))[0]
    quad = calibration.to_table(corners)
    return cut_out(picture, corners, geometry.width(quad) / geometry.length(quad)), quad
