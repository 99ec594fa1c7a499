"""The layer rule: which folder may include which."""

import re
from collections.abc import Iterator
from pathlib import Path

MAY_USE: dict[str, set[str]] = {
    "core": set(),
    "kernel": {"core"},
    "gl": {"core"},
    "share": {"core", "kernel", "gl"},
    "plot": {"core", "kernel"},
    "io": {"core"},
    "view": {"core", "kernel", "gl", "share", "plot", "io"},
}
CLIENT_FOLDERS = {"apps", "examples", "python"}
# The C interface is a client too, though it lies in src/.
C_INTERFACE = ("src", "capi")
# Clients that write kernels of their own, and so may also use that layer's private headers.
KERNEL_CLIENTS = {("apps", "soliton")}

_INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
_GRAPHICS_HEADER = re.compile(r"(GL|GLES\d?|EGL|GLFW|KHR|X11|epoxy|vulkan)/")
_STANDARD_HEADER = re.compile(r"[a-z_]+|std(bool|def|int)\.h")


def _resolve(name: str, quoted: bool, source: Path, root: Path) -> tuple[str, ...] | None:
    """The included file's path from the root, or None if it is not the project's."""
    folders = [source.parent] if quoted else []
    for folder in [*folders, root / "include", root / "src", root / "tests", root]:
        path = (folder / name).resolve()
        if path.is_file() and path.is_relative_to(root):
            return path.relative_to(root).parts
    return None


def _layer(path: tuple[str, ...]) -> str | None:
    """The layer's folder. Headers directly in include/lightwell/ gather all layers, like `view`."""
    if path[0] == "src":
        return path[1]
    if path[:2] == ("include", "lightwell"):
        return path[2] if len(path) > 3 else "view"
    return None


def _objection(source: tuple[str, ...], name: str, target: tuple[str, ...] | None) -> str | None:
    if source[:2] == C_INTERFACE:
        if target and target[0] != "include" and target[:2] != C_INTERFACE:
            return "capi may use public headers only"
        return None
    layer = _layer(source)
    if layer is None:
        if target and target[:2] == ("src", "kernel") and source[:2] in KERNEL_CLIENTS:
            return None
        if target and target[0] not in {"include", source[0]}:
            return f"{source[0]}/ may use public headers only"
        return None
    allowed = MAY_USE[layer] | {layer}
    if source[0] == "include":
        is_public = target[0] == "include" if target else _STANDARD_HEADER.fullmatch(name)
        if not is_public:
            return "a public header may include only public and standard headers"
    if target is None:
        if _GRAPHICS_HEADER.match(name) and "gl" not in allowed:
            return f"{layer} may not use graphics headers"
        return None
    used = _layer(target) or target[0]
    return None if used in allowed else f"{layer} may not use {used}"


def violations(path: Path, root: Path) -> Iterator[str]:
    """A line for each include of the C++ file `path` that breaks the rule."""
    relative = path.relative_to(root)
    layer = _layer(relative.parts)
    if layer is None and relative.parts[0] not in CLIENT_FOLDERS:
        return
    if layer is not None and layer not in MAY_USE and relative.parts[:2] != C_INTERFACE:
        yield f"{relative}: {layer} is not a layer; add it to scripts/lib/layers.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if match := _INCLUDE.match(line):
            target = _resolve(match[2], match[1] == '"', path, root)
            if objection := _objection(relative.parts, match[2], target):
                yield f"{relative}:{number}: includes {match[2]}, but {objection}"
