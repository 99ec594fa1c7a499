"""Times the parts of a dashboard, and a whole one beside TensorBoard. It needs torch and a GPU.

Usage: python apps/bench/dashboard.py [--check] [PART...]
"""

import argparse
import runpy
import sys
from pathlib import Path

import browser

PARTS = {path.stem: path for path in sorted(Path(__file__).with_suffix("").glob("*.py"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--check", action="store_true", help="a missed target is a failure")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)!r}")
    for part in arguments.parts or PARTS:
        for name, figure, bound, unit in runpy.run_path(str(PARTS[part]))["measure"]():
            target = "" if bound is None else f" (at most {bound:g})"
            browser.report(
                name, f"{figure:.3g} {unit}{target}", None if bound is None else figure <= bound
            )
    if browser.missed and arguments.check:
        sys.exit(f"missed: {'; '.join(browser.missed)}")


if __name__ == "__main__":
    main()
