"""examples/renderer.py against NumPy: on a GPU, and in Numba's simulator of one."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest
from matplotlib import colormaps
from PIL import Image
from support import gpu_library, missing, run_python

EXAMPLE = Path(__file__).parents[2] / "examples/renderer.py"
WIDTH, HEIGHT, GRAINS, FRAMES, STEPS = 32, 16, 128, 2, 20

# The example's own loop, with a click before its first frame.
WITH_A_CLICK = f"""
    import runpy, sys, lightwell as lw
    click = lw.MouseEvent("press", "left", 0, 21, 7, (0, 0), False, False, False)
    lw.Window.on_mouse = lambda window, handler: handler(click)
    sys.argv[1:] = "--headless --size {WIDTH} {HEIGHT} --grains {GRAINS}".split()
    sys.argv += "--frames {FRAMES} --steps {STEPS}".split()
    runpy.run_path({str(EXAMPLE)!r}, run_name="__main__")
"""


def expected(stars):
    index = np.arange(GRAINS)
    radius = 0.05 + 0.4 * (index + 0.5) / GRAINS
    turn = np.exp(1j * (np.pi * index + 1.5 * (index * (1 + 5**0.5) / 2 % 1)))
    place = stars[0] + radius * turn
    velocity = 1j * turn * radius * np.sqrt(0.02 / (radius**2 + 0.03**2) ** 1.5)
    for _ in range(FRAMES * STEPS):
        for star in stars:
            velocity += 0.02 * 0.004 * (star - place) / (abs(star - place) ** 2 + 0.03**2) ** 1.5
        place += 0.004 * velocity
    edges = np.arange(HEIGHT + 1), np.arange(WIDTH + 1)
    density = np.histogram2d(place.imag * HEIGHT, place.real * HEIGHT, edges)[0]
    densest = 40 * GRAINS / (WIDTH * HEIGHT)
    return colormaps["magma"](np.log1p(density) / np.log1p(densest), bytes=True)


@pytest.mark.parametrize("where", ["cuda", pytest.param("simulator", marks=pytest.mark.frameworks)])
def test_the_picture_after_a_click(where, tmp_path, monkeypatch):
    if where == "cuda":
        monkeypatch.setattr(np, "row_stack", np.vstack, raising=False)  # numba-cuda wants it.
        gpu_library("numba.cuda")
        variables = {"NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS": "0"}
    else:
        if not importlib.util.find_spec("numba"):
            missing("needs numba")
        variables = {"NUMBA_ENABLE_CUDASIM": "1", "CUDA_VISIBLE_DEVICES": ""}
    run_python(WITH_A_CLICK, cwd=tmp_path, **variables)
    with Image.open(tmp_path / "renderer.png") as file:
        picture = np.asarray(file.convert("RGBA"))

    def differences(*stars):
        return (picture != expected(stars)).any(axis=2).sum()

    # A grain on the border of two pixels may fall in either.
    assert differences(1 + 0.5j, (21 + 7j) / HEIGHT) <= 2 < 8 < differences(1 + 0.5j)
