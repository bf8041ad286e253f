from dataclasses import dataclass

from overlay_service.pictures import Picture


@dataclass(frozen=True, slots=True)
class Frame:
    t: float  # Seconds since the source began.
    picture: Picture
