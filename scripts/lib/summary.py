"""Sums up a folder of ctest's JUnit reports by case, and holds the skips against a list."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import cases
from expected_skips import ExpectedSkips


class Summary:
    def __init__(self) -> None:
        self.passed = 0
        self.failed: list[str] = []
        #: Each one's full name and reason.
        self.skipped: list[tuple[str, str]] = []

    def add(self, folder: str, test: ElementTree.Element) -> None:
        output = test.findtext("system-out", "")
        name = f"{folder}/{test.get('name')}"
        status = test.get("status")
        # ctest also files a test whose program is missing as skipped.
        was_skipped = status == "disabled" or any(
            skip.get("message", "").startswith("SKIP_") for skip in test.iter("skipped")
        )
        inner = cases.read(output)
        if (status != "run" and not was_skipped) or (inner and inner.failed):
            self.failed.append(name)
        elif was_skipped and not (inner and inner.skipped):
            last_line = output.strip().rpartition("\n")[2]
            self.skipped.append((name, last_line or "gives no reason"))
        elif inner is None:
            self.passed += 1
        if inner:
            self.passed += inner.passed
            for case, reason in inner.skipped:
                self.skipped.append(
                    (name if case == test.get("name") else f"{name}/{case}", reason)
                )


def main(reports: Path, expected: ExpectedSkips, is_strict: bool) -> int:
    summary = Summary()
    for report in sorted(reports.glob("*.xml")):
        for test in ElementTree.parse(report).iter("testcase"):
            summary.add(report.stem, test)
    unexpected = [skip for skip in summary.skipped if not expected.allows(*skip)]

    for reason, count in Counter(reason for _, reason in summary.skipped).most_common():
        print(f"skipped {count}: {reason}")
    for name, reason in unexpected:
        print(f"{'FAILED: ' if is_strict else ''}unexpected skip of {name}: {reason}")
    for name in summary.failed:
        print(f"FAILED: {name}")
    if summary.passed == 0 and not summary.failed:
        print("FAILED: no test ran")
    forbidden = len(unexpected) if is_strict else 0
    failed, skipped = len(summary.failed) + forbidden, len(summary.skipped) - forbidden
    print(f"{summary.passed} passed, {failed} failed, {skipped} skipped")
    return 0 if summary.passed and not failed else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path)
    parser.add_argument("expected", type=Path)
    parser.add_argument("--strict", action="store_true", help="fail on any other skip")
    arguments = parser.parse_args()
    sys.exit(main(arguments.reports, ExpectedSkips(arguments.expected), arguments.strict))
