"""Simulated tables as real picture and video files."""

import av
from PIL import Image

from overlay_service.games.registry import find_game
from overlay_service.simulate.camera import SimulatedCamera
from overlay_service.simulate.script import Script

CARDS = find_game("aeternum").cards
OREOL, ASTRO, LEADER, EXPLOSION = "TFG-005", "TFG-012", "TFG-001", "TFG-008"


def table_picture(*laid, decks=(), size=(1280, 720)):
    return SimulatedCamera(Script(1, opening=laid, decks=decks), CARDS, size).render(0)


def save_picture(picture, path, **options):
    Image.fromarray(picture[..., ::-1]).save(path, **options)
    return path


def write_video(path, pictures, rate=15, **container_options):
    with av.open(str(path), "w", options=container_options) as file:
        stream = file.add_stream("libx264", rate=rate, options={"preset": "ultrafast", "crf": "23"})
        for index, picture in enumerate(pictures):
            if index == 0:
                stream.height, stream.width = picture.shape[:2]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        file.mux(stream.encode())
    return path


def film(script, path, rate=15):
    camera = SimulatedCamera(script, CARDS)
    return write_video(path, (camera.render(index / rate) for index in range(round(script.duration_s * rate))), rate)
