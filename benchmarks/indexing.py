"""How fast new card pictures are learnt, by the wall clock and on every core.

python -m benchmarks.indexing --work DIR
"""

import argparse
import tempfile
import time
from pathlib import Path

import cv2
from PIL import Image

from benchmarks.invented_cards import draw_card
from overlay_service.cli.common import load_recogniser
from overlay_service.parallel import CORES

# As Scryfall and TCGdex serve them.
TRIALS = (((488, 680), "jpg", (500, 2000, 8000, 32_000)), ((600, 825), "jpg", (2000,)), ((600, 825), "webp", (2000,)))
_DRAWINGS = 100


def _folder(work: Path, size: tuple[int, int], suffix: str, count: int) -> Path:
    """A few drawings, each many times over with another tail, because the work is the same for any picture."""
    folder = work / f"indexing-{size[0]}-{suffix}-{count}"
    if not folder.exists():
        folder.mkdir(parents=True)
        for drawing in range(_DRAWINGS):
            first = folder / f"{drawing}.{suffix}"
            Image.fromarray(cv2.resize(draw_card(drawing), size)[..., ::-1]).save(first, quality=85)
            for index in range(drawing + _DRAWINGS, count, _DRAWINGS):
                (folder / f"{index}.{suffix}").write_bytes(first.read_bytes() + str(index).encode())
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the learning of card pictures.")
    parser.add_argument("--work", type=Path, required=True, help="keeps the pictures for the next run")
    work = parser.parse_args().work
    for size, suffix, counts in TRIALS:
        for count in counts:
            folder = _folder(work, size, suffix, count)
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
                began = time.perf_counter()
                learnt = len(load_recogniser(folder, Path(data), 1)[1].printings)
                rate = learnt / (time.perf_counter() - began)
            print(f"{learnt} {suffix} pictures of {size[0]}x{size[1]}, on {CORES} cores: {rate:.0f} a second")


if __name__ == "__main__":
    main()
