"""Scores `tablecast scan` on real photos made worse, and with each set's own cards taken out of its folder.

python -m benchmarks.real_photos SHARED      the folder that holds real/ and tools/score.py
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from overlay_service.cards.folder import read_card_folder
from overlay_service.pictures import Picture, read_picture, to_jpeg

SETS = ("broadcast", "magic", "french")


def dimmed(picture: Picture) -> Picture:
    noise = np.random.default_rng(0).normal(0, 3, picture.shape)
    return np.asarray((128 * (picture / 255) ** 1.5 + noise).clip(0, 255), np.uint8)


SPOILERS: dict[str, Callable[[Picture], Picture]] = {
    "dimmed": dimmed,
    "tinted": lambda picture: cv2.transform(picture, np.diag([0.6, 0.85, 1.1])),
    "blurred": lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.6),
    "shrunk": lambda picture: cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA),
}


def spoil(real: Path, copy: Path, labels: dict[str, Any], spoiler: Callable[[Picture], Picture]) -> None:
    for entry in labels["pictures"]:
        picture = read_picture(real / entry["file"])
        spoilt = spoiler(picture)
        (copy / entry["file"]).write_bytes(to_jpeg(spoilt, quality=75))
        scale = len(spoilt) / len(picture)
        entry["card_px"] *= scale
        for card in entry["cards"]:
            card["at"] = [axis * scale for axis in card["at"]]


def leave_out(copy: Path, labels: dict[str, Any]) -> None:
    """Every name that is given now is a wrong one."""
    on_table = {card.get("name") for entry in labels["pictures"] for card in entry["cards"]}
    for printing in read_card_folder(copy / "cards"):
        if printing.name in on_table:
            printing.path.unlink()


def main(shared: Path) -> None:
    command = shlex.join([sys.executable, "-m", "overlay_service"])
    for name in SETS:
        for trial in (*SPOILERS, "left out"):
            with tempfile.TemporaryDirectory() as scratch:
                real, copy = shared / "real" / name, Path(scratch, f"{name} {trial}")
                for file in filter(Path.is_file, real.rglob("*")):
                    (target := copy / file.relative_to(real)).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, target)
                labels = json.loads((real / "labels.json").read_bytes())
                if trial in SPOILERS:
                    spoil(real, copy, labels, SPOILERS[trial])
                else:
                    leave_out(copy, labels)
                (copy / "labels.json").write_text(json.dumps(labels))
                subprocess.run([sys.executable, shared / "tools" / "score.py", copy, "--command", command], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
