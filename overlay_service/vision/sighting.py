"""What vision says about one card in one picture."""

from dataclasses import dataclass
from functools import cached_property

from overlay_service import geometry
from overlay_service.geometry import Grid, Quad


@dataclass(frozen=True, slots=True)
class Identity:
    card: str
    name: str
    image: str
    aspect: float = 0.72  # Width over height, as the card is read.
    symmetrical: bool = False  # Which way up it lies cannot be told.

    @property
    def landscape(self) -> bool:
        return self.aspect > 1

    @property
    def slenderness(self) -> float:
        """The short side over the long one."""
        return min(self.aspect, 1 / self.aspect)


@dataclass(frozen=True, slots=True)
class Reading:
    """The outcome of comparing a card with the gallery."""

    identity: Identity | None  # None when unsure.
    confidence: float  # How likely the best candidate is right, whether or not that is enough to name it.
    resembles: frozenset[str] = frozenset()  # The names that it could still be.
    shows_face: bool = True  # False for a card's back, and for what is no card at all.
    candidate: str | None = None  # That candidate's name.
    is_snug: bool = False  # It was fitted so well that the outline's size and shape can be trusted.
    is_unmistakable: bool = False  # Its pixels fit better than bare mat or a neighbour's edge ever does.
    is_only_confirmed: bool = False  # Too little shows to name it, but it fits the card that was expected.


@dataclass(frozen=True, eq=False)
class Sighting:
    quad: Quad  # The detector's outline, either way up.
    face_up: bool = True
    held: bool = False
    covered: bool = False  # Another card lies on it.
    reading: Reading | None = None  # None when it was not read this time.
    fitted: Quad | None = None  # A named card's own corners, the right way up.
    faint: bool = False  # Too doubtful to count as a card, unless it gets a name.
    raised: bool = False  # Its fitted outline is too large for a card that lies on the table.
    touched: bool = False  # A hand is on it or at its edge.
    quality: float = 1  # How well the detector's votes support it.
    showing: Grid | None = None  # Spots on the part of it that shows, about 40 to a whole card.

    @property
    def identity(self) -> Identity | None:
        return self.reading.identity if self.reading else None

    @property
    def is_measured(self) -> bool:
        return bool(self.reading and self.reading.identity and self.reading.is_snug and not self.covered)

    @property
    def is_probed_strip(self) -> bool:
        """It was looked for by name under another card, where the detector saw nothing."""
        return self.covered and not self.quality

    @property
    def is_expected_strip(self) -> bool:
        return self.is_probed_strip or bool(self.reading and self.reading.is_only_confirmed)

    @property
    def outline(self) -> Quad:
        return self.quad if self.fitted is None else self.fitted

    @cached_property
    def place(self) -> complex:
        return geometry.place(self.outline)

    def is_within(self, area: Quad) -> bool:
        return bool(geometry.contains(area, geometry.centre(self.outline)))

    @property
    def size(self) -> float:
        """Its length, or the length that its width implies: a card that is tipped looks short only one way."""
        length = geometry.length(self.outline)
        return max(length, geometry.width(self.outline) / self.identity.slenderness) if self.identity else length
