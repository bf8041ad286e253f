"""Regenerates benchmarks/accuracy.json, and refuses to if any figure has become worse.

python -m benchmarks.accuracy --work DIR [--shared ../shared] [--only TEXT...] [--misses]
"""

import argparse
import json
import sys
from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks import decklists, real_footage, simulated_match, simulated_stills

RECORD = Path(__file__).with_name("accuracy.json")
MATCHES = ((1, 0), (2, 30))  # The seed, and the camera's tilt in degrees.
_FAULTS = {"wrong", "phantom", "extra", "held_named", "wrong_names", "identity_switches", "jitter", "names_lost"}
_FAULTS |= {"extra_plays", "left_after_sweep"}

Figures = Mapping[str, float]


def recorded() -> dict[str, Figures]:
    return dict(json.loads(RECORD.read_bytes())) if RECORD.exists() else {}


def worse(now: Figures, before: Figures) -> list[str]:
    """A figure that has gone missing counts too."""
    return [
        f"{name} was {then} and is {now.get(name)}"
        for name, then in before.items()
        if name not in now or (now[name] > then if name in _FAULTS else now[name] < then)
    ]


def _match(work: Path, seed: int, tilt_deg: int, misses: list[str]) -> Figures:
    score = simulated_match.measure(work, seed, tilt_deg=tilt_deg)
    misses += [f"{fault.t:.1f} s {fault.what} {fault.key} {fault.card}" for fault in score.faults]
    counts = {f"{kind}_events": tally.expected for kind, tally in score.events.items()}
    counts |= {"brief_spell_count": score.brief_spells.expected, "tucked_count": score.tucked.expected}
    timings = ("cpu", "naming_delay")
    figures = {name: value for name, value in score.figures().items() if not name.startswith(timings)}
    return {name: value for name, value in figures.items() if value is not None} | counts


def trials(shared: Path, work: Path) -> dict[str, Callable[[list[str]], Figures]]:
    """Each takes a list to which it adds its misses."""
    found: dict[str, Callable[[list[str]], Figures]] = {}
    if (shared / "real").is_dir():
        for name in real_footage.PHOTO_SETS:
            for trial in real_footage.TRIALS:
                found[f"real {name}, {trial}"] = partial(real_footage.score_photos, shared, name, trial, work)
        for size, kind in product(decklists.SCALES, decklists.LISTS):
            found[f"real broadcast with decklists, {size}, {kind}"] = partial(
                decklists.measure, shared, size, kind, work
            )
        for name in real_footage.CLIP_SETS:
            found[f"real {name}"] = partial(real_footage.score_clips, shared, name, work)
    found["simulated photos"] = partial(simulated_stills.measure, work)
    for seed, tilt_deg in MATCHES:
        found[f"simulated match {seed}, tilt {tilt_deg}"] = partial(_match, work, seed, tilt_deg)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Regenerates the accuracy record.")
    parser.add_argument("--work", type=Path, required=True, help="keeps cards, films and the cache for the next run")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds real/ and tools/score.py")
    parser.add_argument("--only", nargs="+", default=[""], metavar="TEXT", help="the trials whose names hold this")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    results, setbacks = {}, []
    for name, trial in trials(options.shared, options.work).items():
        if any(text in name for text in options.only):
            misses: list[str] = []
            results[name] = trial(misses)
            setbacks += [f"{name}: {line}" for line in worse(results[name], recorded().get(name, {}))]
            print(name, json.dumps(results[name]), *(misses if options.misses else ()), sep="\n  ", flush=True)
    if not results:
        parser.error("no trial has such a name, or the real footage is not in --shared")
    if setbacks:
        sys.exit("\n".join([f"Worse than {RECORD.name}, which is left as it was:", *setbacks]))
    lines = [f"  {json.dumps(name)}: {json.dumps(figures)}" for name, figures in sorted((recorded() | results).items())]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
