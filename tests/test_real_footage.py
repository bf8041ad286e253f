"""Floors on real photos and clips. The footage is other people's, so it lies beside the checkout, or these skip."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.kit.command import COMMAND

SHARED = Path(__file__).parents[2] / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "real").is_dir(), reason="needs the real footage in ../shared")


@pytest.mark.parametrize(
    ("name", "at_least", "at_most"),
    [
        ("broadcast", {"found": 150, "named": 115}, {"wrong": 0}),
        ("magic", {"named": 130}, {"wrong": 0}),
        ("french", {"named": 13}, {"wrong": 0}),
        ("dealing", {"named": 11, "kept": 11}, {"extra": 0}),
        ("duel", {"named": 9, "kept": 9}, {"extra": 1}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_real_footage_scores_no_worse(name, at_least, at_most, tmp_path):
    with_data = (
        f"import subprocess, sys; sys.exit(subprocess.call({COMMAND!r} + sys.argv[1:] + ['--data', {str(tmp_path)!r}]))"
    )
    command = shlex.join([sys.executable, "-c", with_data])
    scorer = [sys.executable, SHARED / "tools" / "score.py", SHARED / "real" / name, "--command", command, "--misses"]
    done = subprocess.run(scorer, capture_output=True, encoding="utf-8", check=True)
    figures = json.loads(done.stdout)
    assert all(figures[key] >= floor for key, floor in at_least.items()), (figures, done.stderr)
    assert all(figures[key] <= ceiling for key, ceiling in at_most.items()), (figures, done.stderr)
