"""Checks the shipped `confidence` on simulated and on real photos, and says what curve would fit each.

python -m benchmarks.confidence --work DIR [--shared ../shared]

Every card's best candidate counts, also those too doubtful to be named.
"""

import argparse
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks import real_footage, simulated_stills
from benchmarks.spoilers import SPOILERS
from overlay_service.cli.common import load_recogniser
from overlay_service.pictures import Picture, read_picture
from overlay_service.vision.detector import Detector
from overlay_service.vision.matcher import ODDS_AT_THE_BAR, ODDS_SLOPE, Matcher
from overlay_service.vision.still import read_still

BANDS = (0, 0.1, 0.5, 0.9, 0.97, 0.995, 1)
Outcome = tuple[float, bool]
Label = tuple[complex, str]


def _outcomes(
    picture: Picture, labels: list[Label], card_px: float, detector: Detector, matcher: Matcher
) -> Iterator[Outcome]:
    for spoilt in (picture, *(spoil(picture) for spoil in SPOILERS.values())):
        scale, sightings = len(spoilt) / len(picture), read_still(spoilt, detector, matcher)
        for place, name in labels:
            near = [
                seen.reading for seen in sightings if seen.reading and abs(seen.place / scale - place) < 0.2 * card_px
            ]
            if (best := max(near, key=lambda reading: reading.confidence, default=None)) and best.candidate:
                yield best.confidence, best.candidate == name


def simulated(work: Path) -> Iterator[Outcome]:
    detector, gallery = load_recogniser(simulated_stills.known_cards(work), work / "data", 1)
    for photo in simulated_stills.photos(work, first_seed=1000):
        labels = [(card.place, card.card) for card in photo.cards if card.kind != "face down"]
        yield from _outcomes(photo.picture, labels, 130, detector, Matcher(gallery))


def real(shared: Path, work: Path) -> Iterator[Outcome]:
    """Each set with its folder, and again without its cards: so half of the cards are strangers."""
    for name in real_footage.PHOTO_SETS:
        for cards in (shared / "real" / name / "cards", real_footage.without_its_cards(shared, name, work)):
            detector, gallery = load_recogniser(cards, work / "data", 1)
            for entry in real_footage.labels_of(shared, name)["pictures"]:
                labels = [(complex(*card["at"]), card["name"]) for card in entry["cards"] if card["kind"] == "known"]
                picture = read_picture(shared / "real" / name / entry["file"])
                yield from _outcomes(picture, labels, entry["card_px"], detector, Matcher(gallery))


def fitted(outcomes: list[Outcome]) -> tuple[float, float]:
    """The log odds at the bar and their slope, by logistic regression. Saturated confidences say nothing of either."""
    kept = [(sure, right) for sure, right in outcomes if 0 < sure < 0.999]
    rows = np.array([(1, (math.log(sure / (1 - sure)) - ODDS_AT_THE_BAR) / ODDS_SLOPE) for sure, _ in kept])
    weights, rights = np.zeros(2), np.array([right for _, right in kept])
    for _ in range(30):
        odds = 1 / (1 + np.exp(-rows @ weights))
        weights += np.linalg.solve(rows.T * odds * (1 - odds) @ rows + 1e-6 * np.eye(2), rows.T @ (rights - odds))
    return float(weights[0]), float(weights[1])


def report(title: str, outcomes: list[Outcome]) -> None:
    print(title)
    gap = 0.0
    for low, high in pairwise(BANDS):
        if band := [outcome for outcome in outcomes if low <= outcome[0] < high]:
            said, right = np.mean(band, axis=0)
            gap += abs(said - right) * len(band) / len(outcomes)
            print(f"  {low} to {high}: {len(band)} readings, confidence {said:.3f}, right {right:.3f}")
    print(f"  expected calibration error {gap:.3f}; these would fit {np.round(fitted(outcomes), 1)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Checks how well `confidence` is calibrated.")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    options = parser.parse_args()
    report("simulated", list(simulated(options.work)))
    if (options.shared / "real").is_dir():
        report("real", list(real(options.shared, options.work)))


if __name__ == "__main__":
    main()
