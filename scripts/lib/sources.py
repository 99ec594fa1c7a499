"""Finds the project's files and tells their languages."""

import os
from pathlib import Path

CPP_UNITS = {".c", ".cpp", ".cu"}
CPP_HEADERS = {".h", ".hpp", ".cuh"}


def _is_generated(folder: Path, root: Path) -> bool:
    if folder.name.startswith("."):
        return folder.name != ".ci"
    if folder.parent == root and folder.name.partition("-")[0] == "build":
        return True
    return (folder / "CMakeCache.txt").exists() or (folder / "pyvenv.cfg").exists()


def files_under(top: Path, root: Path) -> list[Path]:
    """Every file at or below `top`, leaving out build folders, environments and caches."""
    if not top.is_dir():
        return [top]
    found: list[Path] = []
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not _is_generated(Path(folder, name), root)]
        found += [Path(folder, name) for name in names]
    return sorted(path for path in found if path.is_file())


def _interpreter(path: Path) -> bytes:
    if path.suffix:
        return b""
    with path.open("rb") as file:
        line = file.readline(200).strip()
    return line if line.startswith(b"#!") else b""


def is_cpp(path: Path) -> bool:
    return path.suffix in CPP_UNITS | CPP_HEADERS


def is_python(path: Path) -> bool:
    return path.suffix in {".py", ".pyi"} or b"python" in _interpreter(path)


def is_javascript(path: Path) -> bool:
    return path.suffix == ".js"


def is_shell(path: Path) -> bool:
    return path.suffix == ".sh" or _interpreter(path).endswith(b"sh")
