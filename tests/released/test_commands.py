"""A script that was written for the release still finds its commands and flags."""

import json
import os
from pathlib import Path

import released_commands


def test_the_released_flags_hold():
    released = json.loads(Path(__file__).with_name("commands.json").read_text())
    assert "lightwell show --out" in released
    today = released_commands.describe(Path(os.environ["LIGHTWELL_BIN_DIR"]))
    assert list(released_commands.breaks(released, today)) == []
