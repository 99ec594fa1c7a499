"""Reads the lines in which tests/support/main.cpp and tests/conftest.py report their cases."""

import re
from dataclasses import dataclass

_TOTALS = re.compile(r"^cases: passed (\d+), failed (\d+), skipped (\d+)$", re.MULTILINE)
_SKIP = re.compile(r"^case skipped: (.+?)\t(.*)$", re.MULTILINE)


@dataclass
class Cases:
    passed: int
    failed: int
    #: Each one's name and reason.
    skipped: list[tuple[str, str]]


def read(output: str) -> Cases | None:
    """None for a program that reports no cases, or did not get so far."""
    totals = _TOTALS.findall(output)
    if not totals:
        return None
    passed, failed, skipped = (sum(map(int, column)) for column in zip(*totals, strict=True))
    named = [(name, reason or "gives no reason") for name, reason in _SKIP.findall(output)]
    # The totals come last, so they survive where the output is cut.
    unnamed = [("?", "its line was cut from the output")] * (skipped - len(named))
    return Cases(passed, failed, named + unnamed)
