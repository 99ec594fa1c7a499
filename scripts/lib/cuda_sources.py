"""Compiles only what depends on CUDA's version: the kernels, and the C++ that calls CUDA.

Usage: cuda_sources.py FOLDER

The folder is configured without unity or precompiled headers, and is never built.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from alone import check_all

_USES_CUDA = re.compile(r"#include <cuda|\bcu(da)?[A-Z]\w+\(|\bCU(DA)?_[A-Z]")


def needs_check(source: Path) -> bool:
    return source.suffix == ".cu" or (
        source.exists() and bool(_USES_CUDA.search(source.read_text()))
    )


def findings(entry: dict[str, str]) -> str:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    if entry["file"].endswith(".cu"):
        Path(entry["directory"], words[output + 1]).parent.mkdir(parents=True, exist_ok=True)
    else:
        words[output : output + 2] = ["-fsyntax-only"]
    result = subprocess.run(
        ["ccache", *words], cwd=entry["directory"], capture_output=True, text=True, check=False
    )
    return f"{result.stdout}{result.stderr}{entry['file']}: FAILED\n" if result.returncode else ""


def main(folder: Path) -> int:
    listed = json.loads((folder / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in listed if needs_check(Path(entry["file"]))}
    if not any(name.endswith(".cu") for name in entries):
        print(f"{folder} has no CUDA sources")
        return 1
    return check_all("oldest CUDA", findings, entries.values())


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
