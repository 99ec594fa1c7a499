"""Runs the command in a directory of its own, as a user would."""

import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

needs_address_limit = pytest.mark.skipif(
    "address" in os.environ.get("LIGHTWELL_SANITIZERS", ""),
    reason="ASan reserves terabytes of address space, so it cannot start under RLIMIT_AS",
)


def program():
    if "LIGHTWELL_BIN_DIR" not in os.environ:
        pytest.exit("set LIGHTWELL_BIN_DIR to the directory that holds lightwell", returncode=2)
    return Path(os.environ["LIGHTWELL_BIN_DIR"], "lightwell").resolve()


def environment(**changes):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return kept | changes


def on_devices(name, cases, cuda):
    """Every case on the CPU, and those in `cuda` on a GPU too, where a launch takes a second."""
    runs = [(case, "cpu") for case in cases] + [(case, "cuda") for case in cuda]
    return pytest.mark.parametrize((name, "device"), runs, ids=str)


both_devices = pytest.mark.parametrize("device", ["cpu", "cuda"])


class Lightwell:
    def __init__(self, directory, device):
        self.directory = directory
        self.device = device

    def run(self, *arguments, limits=None, env=None, stdout=subprocess.PIPE):
        def apply_limits():
            for kind, value in limits.items():
                resource.setrlimit(kind, (value, value))

        return subprocess.run(
            [program(), *map(str, arguments)],
            cwd=self.directory,
            env=environment(**(env or {})),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            preexec_fn=apply_limits if limits else None,
            timeout=120,
        )

    def save(self, source):
        """The argument that names `source`, which is an array or a name already."""
        if not isinstance(source, np.ndarray):
            return source
        np.save(self.directory / "array.npy", source)
        return "array.npy"

    def show(self, source, *options, out="out.png", **settings):
        arguments = ["show", self.save(source), "--device", self.device]
        result = self.run(*arguments, *(["--out", out] if out else []), *options, **settings)
        if self.device == "cuda" and b"--device cuda needs a GPU" in result.stderr:
            if os.environ.get("LIGHTWELL_REQUIRE_GPU") == "1":
                pytest.fail(f"LIGHTWELL_REQUIRE_GPU is set, but {failure_line(result)}")
            pytest.skip(failure_line(result).strip())
        return result

    def picture(self, source, *options, **settings):
        result = self.show(source, *options, **settings)
        assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
        return read_png(self.directory / "out.png")

    def bare(self, source, *options, **settings):
        return self.picture(source, "--bare", *options, **settings)

    def refusal(self, source, *options, **settings):
        """The line that a failure prints. It must leave the directory as it was."""
        source = self.save(source)
        before = self.listing()
        line = failure_line(self.show(source, *options, **settings))
        assert self.listing() == before
        return line

    def listing(self):
        files = {path: path.lstat() for path in self.directory.rglob("*") if not path.is_dir()}
        return {path: (each.st_ino, each.st_size, each.st_mtime_ns) for path, each in files.items()}


def failure_line(result):
    text = result.stderr.decode()
    assert result.returncode in (1, 2), text
    assert not result.stdout
    assert text.startswith("lightwell: ") and text.endswith("\n") and text.count("\n") == 1, text
    return text


def read_png(file):
    with Image.open(file) as image:
        assert (image.format, image.mode) == ("PNG", "RGBA")
        return np.asarray(image)
