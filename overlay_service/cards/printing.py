from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from overlay_service.cards.sheet import Row


@dataclass(frozen=True, slots=True)
class Printing:
    """One picture of one face of a card."""

    file: str  # As text, because making 100,000 Path objects takes seconds.
    card: str
    name: str
    face: str = ""
    text: str = ""
    details: Mapping[str, str] = field(default_factory=dict, compare=False)  # The other columns of `cards.csv`.

    @property
    def path(self) -> Path:
        return Path(self.file)

    def name_in(self, language: str) -> str:
        return self.details.get(f"name_{language}", self.name)

    def text_in(self, language: str) -> str:
        return self.details.get(f"text_{language}", self.text)

    def as_row(self, file: str) -> Row:
        return Row(file, self.name, self.card, self.face, self.text, self.details)
