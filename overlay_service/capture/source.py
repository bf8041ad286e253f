"""What every source of pictures looks like."""

from collections.abc import Generator
from typing import Protocol

from overlay_service.pictures import Picture

Pictures = Generator[Picture, None, None]


class Source(Protocol):
    @property
    def name(self) -> str:
        """How messages speak of it. Never holds a password."""

    @property
    def ends(self) -> bool:
        """Whether running out of pictures is its natural end, and not a fault."""

    def open(self) -> Pictures:
        """Pictures at the source's own pace. Raises InputError if it cannot be opened now."""
