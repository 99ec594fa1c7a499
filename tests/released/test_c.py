"""A C program that was compiled for the release runs with today's library."""

import json
import os
from pathlib import Path

import released_c

HERE = Path(__file__).parent


def test_the_released_functions_and_structs_hold():
    released = (HERE / "liblightwell.abi").read_text()
    assert "struct_size" in released
    today = released_c.describe(Path(os.environ["LIGHTWELL_BUILD"], "lib/liblightwell.so"))
    report = released_c.breaks(released, today)
    assert not report, report


def test_the_released_constants_hold():
    released = json.loads((HERE / "constants.json").read_text())
    assert "LIGHTWELL_OK" in released
    today = released_c.constants(HERE.parents[1] / "include/lightwell/lightwell.h")
    assert list(released_c.changed_constants(released, today)) == []
