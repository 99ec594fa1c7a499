"""The record of scripts/verify-gpu: a JSON list with an entry for each run of a step.

As a program, it adds one run to a record, and fails if the run has a skip that is not expected.
"""

import argparse
import json
import sys
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path
from typing import TypedDict

import cases
from expected_skips import ExpectedSkips

UNKNOWN = "unknown"


class Run(TypedDict):
    time: str
    commit: str
    gpu: str
    driver: str
    step: str
    #: The step has passed if this is empty.
    failed_commands: list[str]
    cases_passed: int
    cases_failed: int
    #: How many for each reason.
    cases_skipped: dict[str, int]


def load(path: Path) -> list[Run]:
    runs: list[Run] = json.loads(path.read_text())
    return runs


def add(path: Path, runs: list[Run]) -> None:
    """Keeps every run once, oldest first, so that records merge in any order."""
    merged = load(path) if path.exists() else []
    for run in runs:
        if run not in merged:
            merged.append(run)
    merged.sort(key=lambda run: run["time"])
    path.write_text(json.dumps(merged, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("log", type=Path, help="what the step printed")
    for name in ("commit", "gpu", "driver", "step"):
        parser.add_argument(f"--{name}", required=True)
    parser.add_argument("--failed", action="append", default=[], metavar="COMMAND")
    parser.add_argument("--expected-skips", type=Path, required=True)
    given = parser.parse_args()
    counted = cases.read(given.log.read_text(errors="replace")) or cases.Cases(0, 0, [])
    expected = ExpectedSkips(given.expected_skips)
    surprises = [
        f"{name}, which skipped: {reason}"
        for name, reason in counted.skipped
        if not expected.allows(f"{given.step}/{name}", reason)
    ]
    run = Run(
        # A GPU machine may have Python 3.10.
        time=datetime.now(timezone.utc).isoformat(timespec="milliseconds"),  # noqa: UP017
        commit=given.commit or UNKNOWN,
        gpu=given.gpu or UNKNOWN,
        driver=given.driver or UNKNOWN,
        step=given.step,
        failed_commands=given.failed + surprises,
        cases_passed=counted.passed,
        cases_failed=counted.failed,
        cases_skipped=dict(Counter(reason for _, reason in counted.skipped)),
    )
    add(given.record, [run])
    if surprises:
        sys.exit("\n".join(surprises))


if __name__ == "__main__":
    main()
