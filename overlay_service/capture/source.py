"""What every source of pictures looks like."""

from collections.abc import Generator
from typing import Protocol

from overlay_service.errors import InputError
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


def first_picture(source: Source, opened: Pictures) -> Picture:
    if (first := next(opened, None)) is None:
        raise InputError(f"The {source.name} opened but sent no picture. Close other programs that use it.")
    return first
