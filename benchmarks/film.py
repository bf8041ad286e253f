"""Films a script to an H.264 file, once."""

import hashlib
import os
from pathlib import Path

import av
import cv2
import msgspec

from overlay_service import simulate
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.simulate.props import face_files
from overlay_service.simulate.script import Script

BITS_A_PIXEL = 6e6 / (1920 * 1080 * 30)  # What streaming services ask for: 6 Mbit/s at 1080p30.
KEY_FRAME_EVERY_S = 2
PRESET = "superfast"  # The fastest that still has the deblocking filter of a real stream.

_DRAW_NOTHING = ("board", "improvise", "player", "referee", "stays", "truth")


def _fingerprint(script: Script, cards: Path, size: tuple[int, int], rate: int) -> str:
    """The simulator's own files count too, so that a film never disagrees with the truth it is scored against."""
    written = msgspec.json.encode((script, size, rate, BITS_A_PIXEL, PRESET))
    faces = [path for (card, _), path in sorted(face_files(cards).items()) if msgspec.json.encode(card) in written]
    digest = hashlib.sha256(written)
    drawing = [path for path in sorted(Path(simulate.__file__).parent.glob("*.*")) if path.stem not in _DRAW_NOTHING]
    for path in (*faces, *drawing):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def film(script: Script, cards: Path, folder: Path, size: tuple[int, int] = (1920, 1080), rate: int = 30) -> Path:
    path = folder / f"match-{_fingerprint(script, cards, size, rate)}.mp4"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    camera, unfinished = SimulatedCamera(script, cards, size), path.with_suffix(f".{os.getpid()}.part")
    bits = str(round(BITS_A_PIXEL * size[0] * size[1] * rate))
    options = {"preset": PRESET, "b": bits, "maxrate": bits, "bufsize": bits, "g": str(KEY_FRAME_EVERY_S * rate)}
    try:
        with av.open(str(unfinished), "w", format="mp4") as file:
            stream = file.add_stream("libx264", rate=rate, options=options | {"threads": "1"})
            stream.width, stream.height = size
            for index in range(round(script.duration_s * rate)):
                planes = cv2.cvtColor(camera.render(index / rate), cv2.COLOR_BGR2YUV_I420)  # Quicker than FFmpeg's.
                file.mux(stream.encode(av.VideoFrame.from_ndarray(planes.astype("u1", copy=False), format="yuv420p")))
            file.mux(stream.encode())
        return unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
