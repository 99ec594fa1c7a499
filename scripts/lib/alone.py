"""Checks each C and C++ source of some build folders by itself, with every warning an error.

Usage: alone.py FOLDER...

A unity build hides a missing include, and cannot have -Wshadow. So the folders are configured
without unity or precompiled headers, and are never built. nvcc compiles each CUDA source alone in
any build.
"""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def findings(entry: dict[str, str]) -> str:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    command = ["ccache", *words, "-fsyntax-only", "-Wshadow", "-Werror"]
    result = subprocess.run(
        command, cwd=entry["directory"], capture_output=True, text=True, check=False
    )
    return f"{result.stderr}{entry['file']}: FAILED\n" if result.returncode else ""


def check_all(
    name: str, check: Callable[[dict[str, str]], str], entries: Collection[dict[str, str]]
) -> int:
    """Prints what `check` finds in each compile command, and returns the exit status."""
    failures = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for text in filter(None, pool.map(check, entries)):
            print(text, end="", flush=True)
            failures += 1
    print(f"{name}: {failures} of {len(entries)} sources failed")
    return 0 if entries and not failures else 1


def main(folders: list[Path]) -> int:
    # A source that several folders have, or that each generates, takes the flags of the first.
    entries: dict[str, dict[str, str]] = {}
    for folder in folders:
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            # The build also compiles nanobind's own sources.
            if entry["file"].endswith((".c", ".cpp")) and "site-packages" not in entry["file"]:
                entries.setdefault(entry["file"].removeprefix(f"{folder.resolve()}/"), entry)
    return check_all("alone", findings, entries.values())


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
