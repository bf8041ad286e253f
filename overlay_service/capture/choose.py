"""What `--source` means."""

from pathlib import Path

from overlay_service.capture.devices import Camera, Stream
from overlay_service.capture.files import Still, VideoFile
from overlay_service.capture.source import Source
from overlay_service.errors import InputError
from overlay_service.pictures import PICTURE_SUFFIXES

_VIDEO_SUFFIXES = frozenset({".avi", ".flv", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".mts", ".ts", ".webm", ".wmv"})


def choose_source(text: str, loop: bool) -> Source:
    if "://" in text:
        return Stream(text)
    if text.startswith("obs:"):
        raise InputError("Reading frames from OBS is not supported. Start OBS's Virtual Camera and give its name.")
    path = Path(text).expanduser()
    suffix = path.suffix.lower()
    if suffix in PICTURE_SUFFIXES:
        return Still(path)
    if suffix in _VIDEO_SUFFIXES or (not text.isdecimal() and path.is_file()):
        return VideoFile(path, loop)
    return Camera(text)
