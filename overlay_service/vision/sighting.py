"""What vision says about one card in one picture."""

from dataclasses import dataclass

from overlay_service.geometry import Quad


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


@dataclass(frozen=True, slots=True)
class Reading:
    """The outcome of comparing a card with the gallery."""

    identity: Identity | None  # None when unsure.
    confidence: float
    resembles: frozenset[str] = frozenset()  # The names that it could still be.
    shows_face: bool = True  # False for a card's back, and for what is no card at all.


@dataclass(frozen=True, slots=True)
class Sighting:
    quad: Quad  # The detector's outline, either way up.
    face_up: bool = True
    held: bool = False
    covered: bool = False  # Another card lies on it.
    reading: Reading | None = None  # None when it was not read this time.
    fitted: Quad | None = None  # A named card's own corners, the right way up.
    faint: bool = False  # Too doubtful to count as a card, unless it gets a name.

    @property
    def identity(self) -> Identity | None:
        return self.reading.identity if self.reading else None

    @property
    def outline(self) -> Quad:
        return self.quad if self.fitted is None else self.fitted
