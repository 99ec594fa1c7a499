"""A Python program that was written for the release still finds what it calls."""

import json
from pathlib import Path

import released_python


def test_the_released_signatures_hold():
    released = json.loads(Path(__file__).with_name("python.json").read_text())
    assert "lightwell.show" in released
    # It differs from the mean only where that was a colour which no element has.
    corrections = [
        f"lightwell.{owner}.image changed the default of reduce from 'mean' to 'auto'"
        for owner in ("Axes", "Figure")
    ]
    assert list(released_python.breaks(released, released_python.describe_package())) == corrections
