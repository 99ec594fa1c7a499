"""The body of scripts/platforms."""

import argparse
from pathlib import Path

import gpu_record
from gpu_record import Run

ROOT = Path(__file__).resolve().parents[2]
RECORD = ROOT / "tests/gpu-record.json"
PAGE = ROOT / "docs/reference/platforms.md"

_OPENING = """\
# Platforms

<!-- scripts/platforms makes this page from tests/gpu-record.json. -->

Continuous integration has no GPU, so `scripts/verify-gpu` tests Lightwell on real ones. This page
shows the latest run of each of its steps, for each GPU and driver. A GPU, driver or step that is
not here has no recorded run. [Testing](testing.md#on-a-gpu) says what the steps do, and how to add
a run.
"""
_HEADINGS = ("Step", "Result", "Commit", "Date", "Cases passed", "Cases failed", "Cases skipped")


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _notes(run: Run, runs: list[Run]) -> list[str]:
    step = f"- `{run['step']}`"
    notes = [f"{step} failed in `{command}`." for command in run["failed_commands"]]
    notes += [f"{step} skipped {count}: `{why}`" for why, count in run["cases_skipped"].items()]
    same = [each for each in runs if (each["step"], each["commit"]) == (run["step"], run["commit"])]
    failures = sum(bool(each["failed_commands"]) for each in same)
    if failures and len(same) > 1:
        notes.append(f"{step} failed in {failures} of its {len(same)} runs at this commit.")
    return notes


def _section(runs: list[Run]) -> str:
    lines = [f"## {runs[0]['gpu']}, driver {runs[0]['driver']}", ""]
    lines += [_row(*_HEADINGS), "|---|---|---|---|--:|--:|--:|"]
    notes: list[str] = []
    for run in {run["step"]: run for run in runs}.values():
        result = "**failed**" if run["failed_commands"] else "passed"
        counts = run["cases_passed"], run["cases_failed"], sum(run["cases_skipped"].values())
        cells = counts if any(counts) else ("", "", "")
        lines.append(
            _row(f"`{run['step']}`", result, f"`{run['commit']}`", run["time"][:10], *cells)
        )
        notes += _notes(run, runs)
    return "\n".join([*lines, "", *notes]).rstrip() + "\n"


def page(runs: list[Run]) -> str:
    machines: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        machines.setdefault((run["gpu"], run["driver"]), []).append(run)
    sections = [_section(machines[machine]) for machine in sorted(machines)]
    return "\n".join([_OPENING, *(sections or ["No run is recorded.\n"])])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/platforms")
    parser.add_argument("records", nargs="*", metavar="RECORD", type=Path)
    runs = [run for path in parser.parse_args().records for run in gpu_record.load(path)]
    for run in runs:
        if gpu_record.UNKNOWN in (run["commit"], run["gpu"], run["driver"]):
            parser.error(f"a run of the step '{run['step']}' lacks its commit, GPU or driver")
    gpu_record.add(RECORD, runs)
    PAGE.write_text(page(gpu_record.load(RECORD)))


if __name__ == "__main__":
    main()
