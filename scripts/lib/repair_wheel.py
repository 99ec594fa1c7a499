"""Makes a wheel self-contained: adds GLFW, the libraries that it needs, and their licences."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# patchelf is beside the interpreter.
_ENVIRONMENT = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def _run(*command: str | Path) -> str:
    return subprocess.check_output(command, env=_ENVIRONMENT, text=True)


def _unpack(wheel: Path, folder: Path) -> Path:
    _run(sys.executable, "-m", "wheel", "unpack", "--dest", folder, wheel)
    return next(folder.iterdir())


def _pack(tree: Path, folder: Path) -> Path:
    folder.mkdir(parents=True)
    _run(sys.executable, "-m", "wheel", "pack", "--dest-dir", folder, tree)
    return next(folder.iterdir())


def _add_glfw(tree: Path) -> Path:
    """Under the name that src/view/opengl/glfw.cpp asks for, and that no other program does."""
    system = Path(_run("pkg-config", "--variable=libdir", "glfw3").strip(), "libglfw.so.3")
    private = tree / "lightwell/lib/liblightwell-glfw.so"
    shutil.copyfile(system, private)
    _run("patchelf", "--set-soname", private.name, private)
    return system.resolve()


def _add_licences(tree: Path, libraries: list[str]) -> None:
    folder = next(tree.glob("*.dist-info")) / "licenses/bundled"
    folder.mkdir(parents=True)
    for library in libraries:
        package = _run("dpkg-query", "--search", f"*/{library}").partition(":")[0]
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / package)
    # Those files refer to these by name.
    texts = "".join(path.read_text() for path in folder.iterdir())
    for name in set(re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", texts)):
        shutil.copyfile(f"/usr/share/common-licenses/{name}", folder / name)


def repair(wheel: Path, target: Path) -> Path:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        tree = _unpack(wheel, work / "plain")
        glfw = _add_glfw(tree)
        with_glfw = _pack(tree, work / "with-glfw")
        _run(sys.executable, "-m", "auditwheel", "repair", "-w", work / "repaired", with_glfw)
        tree = _unpack(next((work / "repaired").iterdir()), work / "tree")
        grafted = [re.sub(r"-[0-9a-f]{8}", "", path.name) for path in tree.glob("*.libs/*")]
        _add_licences(tree, [glfw.name, *grafted])
        target.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(_pack(tree, work / "done"), target))


if __name__ == "__main__":
    print(repair(Path(sys.argv[1]), Path(sys.argv[2])))
