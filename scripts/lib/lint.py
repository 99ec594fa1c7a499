"""The body of scripts/lint."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import layers
import sources
from tidy import Tidy

ROOT = Path(__file__).resolve().parents[2]
# Copies that must stay as they were released.
FROZEN = ROOT / "tests/released/examples"

Check = Callable[[list[Path]], bool]


def tool(*command: str) -> Check:
    def run(paths: list[Path]) -> bool:
        names = [path.relative_to(ROOT) for path in paths]
        return subprocess.run([*command, *names], cwd=ROOT, check=False).returncode == 0

    return run


def check_layers(paths: list[Path]) -> bool:
    found = [line for path in paths for line in layers.violations(path, ROOT)]
    for line in found:
        print(line)
    return not found


def check_script_types(paths: list[Path]) -> bool:
    """A folder's scripts are joined into one, so they are checked together."""
    projects = sorted({path.with_name("tsconfig.json") for path in paths})
    return all(tool("tsc", "--project")([project]) for project in projects)


def check_tidy(paths: list[Path]) -> bool:
    build = ROOT / "build"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Tidy(ROOT, build, cache / "lightwell" / "clang-tidy").run(paths)


def checks(files: list[Path], fix: bool) -> list[tuple[str, Check, list[Path]]]:
    cpp = [path for path in files if sources.is_cpp(path)]
    python = [path for path in files if sources.is_python(path)]
    typed = [path for path in python if "tests" not in path.relative_to(ROOT).parts]
    shell = [path for path in files if sources.is_shell(path)]
    javascript = [path for path in files if sources.is_javascript(path)]
    # Only Debian's own build of Node.js looks there by itself.
    eslint = ("env", "NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs", "eslint", "--format=unix")
    clang_format = shutil.which("clang-format-14") or "clang-format"
    ruff = (sys.executable, "-m", "ruff", "--quiet")
    return [
        ("clang-format", tool(clang_format, "--Werror", "-i" if fix else "--dry-run"), cpp),
        ("ruff", tool(*ruff, "check", "--fix" if fix else "--no-fix"), python),
        ("ruff-format", tool(*ruff, "format", *([] if fix else ["--diff"])), python),
        ("mypy", tool(sys.executable, "-m", "mypy", "--no-error-summary"), typed),
        ("shellcheck", tool("shellcheck", "--external-sources"), shell),
        ("eslint", tool(*eslint, *(["--fix"] if fix else [])), javascript),
        ("tsc", check_script_types, javascript),
        ("layers", check_layers, cpp),
        ("clang-tidy", check_tidy, cpp),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/lint")
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("--only", choices=[name for name, _, _ in checks([], fix=False)])
    parser.add_argument("paths", nargs="*", metavar="FILE", type=Path, default=[ROOT])
    arguments = parser.parse_intermixed_args()
    tops = [path.resolve() for path in arguments.paths]
    for top in tops:
        if not (top.exists() and top.is_relative_to(ROOT)):
            parser.error(f"{top} is not a file of the project")
    found = [path for top in tops for path in sources.files_under(top, ROOT)]
    files = [path for path in found if not path.is_relative_to(FROZEN)]

    all_passed = True
    for name, check, paths in checks(files, arguments.fix):
        if paths and arguments.only in {None, name}:
            start = time.monotonic()
            passed = check(paths)
            verdict = "ok" if passed else "FAILED"
            seconds = time.monotonic() - start
            print(f"{name}: {verdict} ({len(paths)} files, {seconds:.0f} s)", flush=True)
            all_passed &= passed
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
