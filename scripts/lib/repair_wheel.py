"""Makes a wheel self-contained: adds GLFW, the libraries that it needs, and their licences.

Usage: repair_wheel.py WHEEL FOLDER PLATFORM PREFIX TOOLKIT

PREFIX is the conda environment that the wheel was built in, and TOOLKIT that of its nvcc. It fails
unless the result suits PLATFORM, such as manylinux_2_28_x86_64.
"""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# patchelf is beside the interpreter.
_ENVIRONMENT = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

# The conda packages whose code is within Lightwell's own binaries.
_COMPILED_IN = (
    "cli11",
    "cuda-cccl_linux-64",
    "cuda-cudart-static_linux-64",
    "libboost-headers",
    "nlohmann_json",
)


def _run(*command: str | Path, **variables: str) -> str:
    return subprocess.check_output(command, env=_ENVIRONMENT | variables, text=True)


def _unpack(wheel: Path, folder: Path) -> Path:
    _run(sys.executable, "-m", "wheel", "unpack", "--dest", folder, wheel)
    return next(folder.iterdir())


def _pack(tree: Path, folder: Path) -> Path:
    folder.mkdir(parents=True)
    _run(sys.executable, "-m", "wheel", "pack", "--dest-dir", folder, tree)
    return next(folder.iterdir())


def _add_glfw(tree: Path, prefix: Path | None) -> Path:
    """Under the name that src/view/opengl/glfw.cpp asks for, and that no other program does."""
    folder = prefix / "lib" if prefix else _run("pkg-config", "--variable=libdir", "glfw3").strip()
    original = Path(folder, "libglfw.so.3")
    private = tree / "lightwell/lib/liblightwell-glfw.so"
    shutil.copyfile(original, private)
    _run("patchelf", "--set-soname", private.name, private)
    return original.resolve()


def _drop_outside_search_paths(tree: Path) -> None:
    """The compiler adds its own folder, from which a user's process must load nothing."""
    for path in [*tree.rglob("*.so*"), *tree.glob("lightwell/bin/*")]:
        folders = _run("patchelf", "--print-rpath", path).strip().split(":")
        inside = [folder for folder in folders if folder.startswith("$ORIGIN")]
        if not inside:
            _run("patchelf", "--remove-rpath", path)
        elif inside != folders:
            _run("patchelf", "--force-rpath", "--set-rpath", ":".join(inside), path)


def _add_conda_licences(folder: Path, libraries: list[str], prefix: Path, toolkit: Path) -> None:
    records = [*prefix.glob("conda-meta/*.json"), *toolkit.glob("conda-meta/*.json")]
    packages = [json.loads(path.read_text()) for path in records]
    owners = [next(each for each in packages if each["name"] == name) for name in _COMPILED_IN]
    for library in libraries:
        owner = next((each for each in packages if f"lib/{library}" in each["files"]), None)
        if owner is None:
            raise SystemExit(f"lightwell: the wheel needs {library}, which is not from {prefix}")
        owners.append(owner)
    for owner in owners:
        licences = Path(owner["extracted_package_dir"], "info/licenses")
        shutil.copytree(licences, folder / owner["name"], dirs_exist_ok=True)
    nanobind = importlib.metadata.distribution("nanobind").read_text("licenses/LICENSE")
    (folder / "nanobind").write_text(nanobind or sys.exit("lightwell: nanobind has no licence"))


def _add_debian_licences(folder: Path, libraries: list[str]) -> None:
    for library in libraries:
        package = _run("dpkg-query", "--search", f"*/{library}").partition(":")[0]
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / package)
    # Those files refer to these by name.
    texts = "".join(path.read_text() for path in folder.iterdir())
    for name in set(re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", texts)):
        shutil.copyfile(f"/usr/share/common-licenses/{name}", folder / name)


def _audit(wheel: Path, folder: Path, platform: str | None, prefix: Path | None) -> Path:
    command = [sys.executable, "-m", "auditwheel", "repair", "-w", str(folder), str(wheel)]
    if platform:
        command += ["--plat", platform, "--only-plat"]
    try:
        _run(*command, **({"AUDITWHEEL_LD_LIBRARY_PATH": str(prefix / "lib")} if prefix else {}))
    except subprocess.CalledProcessError:
        raise SystemExit(f"lightwell: {wheel.name} cannot be made {platform or 'whole'}") from None
    repaired = next(folder.iterdir())
    if platform and not repaired.name.endswith(f"-{platform}.whl"):
        raise SystemExit(f"lightwell: {repaired.name} lacks the tag {platform}")
    return repaired


def repair(
    wheel: Path,
    target: Path,
    platform: str | None = None,
    prefix: Path | None = None,
    toolkit: Path | None = None,
) -> Path:
    """With no `prefix`, the libraries are those of the Debian system."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        tree = _unpack(wheel, work / "plain")
        glfw = _add_glfw(tree, prefix)
        repaired = _audit(_pack(tree, work / "with-glfw"), work / "repaired", platform, prefix)
        tree = _unpack(repaired, work / "tree")
        _drop_outside_search_paths(tree)

        grafted = [re.sub(r"-[0-9a-f]{8}", "", path.name) for path in tree.glob("*.libs/*")]
        licences = next(tree.glob("*.dist-info")) / "licenses/bundled"
        licences.mkdir(parents=True)
        if prefix:
            _add_conda_licences(licences, [glfw.name, *grafted], prefix, toolkit or prefix)
        else:
            _add_debian_licences(licences, [glfw.name, *grafted])
        target.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(_pack(tree, work / "done"), target))


if __name__ == "__main__":
    print(repair(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], *map(Path, sys.argv[4:6])))
