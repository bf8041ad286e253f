"""Other outlines to try where the detector's gives no name."""

import cmath
import math

import numpy as np

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad

_SPOT_SPACING = 0.13  # Of a card's length: the detector's cells.
_SLAB = 1.12


def completed(showing: Grid, turn_rad: float, cover: Quad) -> Quad:
    """A card of the cover's size, square to `turn_rad`, that ends where the showing spots end and runs under it."""
    length, width = geometry.length(cover), geometry.width(cover)
    spots = showing @ [1, 1j]
    towards = geometry.place(cover) - spots.mean()
    way = max((cmath.rect(1, turn_rad) * 1j**quarter for quarter in range(4)), key=lambda way: (towards / way).real)
    along, across = (spots / way).real, (spots / way).imag
    breadth = np.ptp(across) + _SPOT_SPACING * length
    goes_in_sideways = breadth > (length + width) / 2
    far_edge = np.quantile(along, 0.08) - _SPOT_SPACING * length / 2
    centre = way * complex(far_edge + (width if goes_in_sideways else length) / 2, (across.min() + across.max()) / 2)
    turn = cmath.phase(way if goes_in_sideways else way * 1j)
    return geometry.rectangle(centre.real, centre.imag, length, width, turn)


def nearby(quad: Quad, card_lengths: float) -> tuple[Quad, ...]:
    """On a stack, the detector's outline is often a blend of several cards. One that is too long may be a slab's."""
    here, length, width = geometry.place(quad), geometry.length(quad), geometry.width(quad)
    across, down = (quad[1] - quad[0]) * 0.2, (quad[3] - quad[0]) * 0.15
    turns = (-0.6, -0.3, 0.3, 0.6, math.pi / 2)
    turned = [geometry.rectangle(here.real, here.imag, length, width, geometry.angle(quad) + turn) for turn in turns]
    if card_lengths > _SLAB:
        card_px = length / card_lengths
        inside = geometry.rectangle(here.real, here.imag, card_px, 0.72 * card_px, geometry.angle(quad))
        return (inside + 0.7 * down, inside - 0.7 * down, quad + down, quad - down, *turned)
    return (quad + across, quad - across, quad + down, quad - down, *turned)
