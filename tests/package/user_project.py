"""Builds and runs the user's project in outside/."""

import os
import subprocess
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from PIL import Image

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ["LIGHTWELL_BUILD"])


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def configure(folder, **settings):
    options = [f"-D{name}={value}" for name, value in settings.items()]
    return run("cmake", "-S", SOURCE / "tests/package/outside", "-B", folder, "-GNinja", *options)


def check_programs(folder):
    run("cmake", "--build", folder)

    run(folder / "picture", folder / "ramp.png")
    with Image.open(folder / "ramp.png") as picture:
        pixels = np.asarray(picture.convert("RGBA"))
    ramp = np.arange(6, dtype=np.float32).reshape(2, 3) / 5
    np.testing.assert_array_equal(pixels, colormaps["viridis"](ramp, bytes=True))

    assert run(folder / "sharing").strip() == "1 2 3 4"
    loaded = run("ldd", folder / "sharing")
    assert "liblightwell-share" in loaded
    assert "liblightwell-plot" not in loaded
    assert "liblightwell-view" not in loaded
