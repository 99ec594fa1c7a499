"""Sums up a folder of ctest's JUnit reports, with the reason for each skipped test."""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

_GTEST_SKIP = re.compile(r": Skipped\n(.+)")
_PYTEST_SKIP = re.compile(r"^SKIPPED \[(\d+)\] \S+ (.+)", re.MULTILINE)


class Summary:
    def __init__(self) -> None:
        self.passed = 0
        self.failed: list[str] = []
        self.skipped: Counter[str] = Counter()

    def add(self, folder: str, case: ElementTree.Element) -> None:
        output = case.findtext("system-out", "")
        name = f"{case.get('name')} in {folder}/"
        status = case.get("status")
        # ctest also files a test whose program is missing as skipped.
        asked_to_skip = any(
            skip.get("message", "").startswith("SKIP_") for skip in case.iter("skipped")
        )
        inner_skips = _PYTEST_SKIP.findall(output)
        for count, reason in inner_skips:
            self.skipped[reason] += int(count)

        if status == "run":
            if not inner_skips or re.search(r"\d+ passed", output):
                self.passed += 1
        elif status == "disabled":
            self.skipped["disabled"] += 1
        elif not asked_to_skip:
            self.failed.append(name)
        elif not inner_skips:
            match = _GTEST_SKIP.search(output)
            last_line = output.strip().rpartition("\n")[2]
            self.skipped[match[1] if match else last_line or f"{name} gives no reason"] += 1


def main(reports: Path) -> int:
    summary = Summary()
    for report in sorted(reports.glob("*.xml")):
        for case in ElementTree.parse(report).iter("testcase"):
            summary.add(report.stem, case)
    for reason, count in summary.skipped.most_common():
        print(f"skipped {count}: {reason}")
    for name in summary.failed:
        print(f"FAILED: {name}")
    if summary.passed == 0 and not summary.failed:
        print("FAILED: no test ran")
    skipped = summary.skipped.total()
    print(f"{summary.passed} passed, {len(summary.failed)} failed, {skipped} skipped")
    return 0 if summary.passed and not summary.failed else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
