"""The link between a camera's pixels and the table's plane, which is measured in card lengths."""

from dataclasses import dataclass

from overlay_service.geometry import Quad


@dataclass(frozen=True, slots=True)
class Calibration:
    width_px: int
    height_px: int
    card_px: float

    @property
    def table_size(self) -> tuple[float, float]:
        return self.width_px / self.card_px, self.height_px / self.card_px

    def to_table(self, quad: Quad) -> Quad:
        return quad / self.card_px

    def to_pixels(self, quad: Quad) -> Quad:
        return quad * self.card_px

    def to_fractions(self, quad: Quad) -> Quad:
        return quad / self.table_size

    def stretch_to(self, other: "Calibration") -> float:
        """What table positions are multiplied by to stay where they were in the picture."""
        return other.table_size[0] / self.table_size[0]
