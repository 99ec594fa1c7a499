"""Each example's picture against NumPy, on CUDA where there is a GPU and else on the CPU."""

import os
import subprocess
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

NEEDS_GPU = os.environ.get("LIGHTWELL_REQUIRE_GPU") == "1"


@pytest.fixture
def run(tmp_path):
    def picture_of(name, *options):
        program = Path(os.environ["LIGHTWELL_BIN_DIR"], f"example-{name}").resolve()
        if name == "imgui-panel" and not program.exists():
            pytest.skip("Dear ImGui (libimgui-dev) was not installed when this was built")
        # On a GPU, a window needs the display that the GPU serves.
        virtual = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1024x768x24"]
        wrapper = virtual if "--window" in options and not NEEDS_GPU else []
        result = subprocess.run(
            [*wrapper, program, *options], cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        assert result.returncode == 0, result.stdout + result.stderr
        report = dict(line.split(": ", 1) for line in result.stdout.splitlines())
        if NEEDS_GPU:
            assert report["device"] == "cuda:0" and report["route"] in ("registered", "imported")
            # Life's first cells come from the host.
            assert int(report["bytes through the host"]) <= 161 * 121 * (name == "ping-pong")
        with Image.open(tmp_path / report["wrote"]) as image:
            return np.asarray(image)[..., :3].astype(int)

    return picture_of


def neighbourhood(array):
    """Shifted by one each way, around a torus: [dy + 1][dx + 1] holds (y + dy, x + dx)."""
    return np.array(
        [[np.roll(array, (-dy, -dx), (0, 1)) for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
    )


def test_particles(run):
    index = np.arange(30_000)
    radius = 0.95 * index / index.size
    angle = index % 3 * 2 * np.pi / 3 + index * (1 + 5**0.5) / 2 % 1 + 90 * 0.02 / (radius + 0.25)
    expected = np.zeros((600, 600), bool)
    rows, columns = 300 * (1 - radius * np.sin(angle)), 300 * (1 + radius * np.cos(angle))
    expected[rows.astype(int), columns.astype(int)] = True
    lit = run("particles").any(axis=2)
    # A particle on the border of two pixels may fall in either.
    assert (lit != expected).sum() < 0.02 * expected.sum()


def test_post_process(run):
    rendered, edges = np.hsplit(run("post-process"), 2)
    assert len(np.unique(rendered.reshape(-1, 3), axis=0)) == 8
    near = neighbourhood(rendered)
    sobel = np.outer([1, 2, 1], [-1, 0, 1])
    slope = abs(np.tensordot(sobel, near)) + abs(np.tensordot(sobel.T, near))
    np.testing.assert_array_equal(edges, slope.clip(0, 255))


def test_ping_pong(run):
    cells = np.zeros((121, 161), int)
    cells[60:63, 80:83] = [[0, 255, 255], [255, 255, 0], [0, 255, 0]]
    for _ in range(250):
        alive = cells == 255
        neighbours = neighbourhood(alive).sum(axis=(0, 1)) - alive
        faded = np.where(alive, 110, cells * 63 // 64)
        cells = np.where((neighbours == 3) | alive & (neighbours == 2), 255, faded)
    expected = cells[::-1].repeat(4, 0).repeat(4, 1)
    np.testing.assert_array_equal(run("ping-pong"), np.dstack([expected] * 3))


@pytest.mark.parametrize(
    "options", [(), ("--window", "--frames", "15")], ids=["headless", "window"]
)
def test_camera(run, options):
    y, x = np.mgrid[:401, :601]
    green = np.where(((x + 14) // 40 + y // 40) % 2, 160, 40)
    expected = np.dstack([255 * x // 600, green, 255 * (400 - y) // 400])
    np.testing.assert_array_equal(run("camera", *options), expected)


def test_a_viewer_shows_another_processs_simulation(run, tmp_path):
    y, x = np.mgrid[:401, :601]
    shore = np.minimum(600 - abs(2 * x - 600), 400 - abs(2 * y - 400))
    keep = 1 - 0.2 * (1 - shore / 80).clip(0)
    before = water = np.zeros((401, 601))
    for step in range(1, 100):
        pull = sum(np.roll(water, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - 4 * water
        before, water = water, (water + keep * (water - before) + 0.4 * pull) * (shore > 0)
        water[[160, 240], 200] += 5 * np.sin(0.15 * step)
    light = 0.5 + 0.5 * np.tanh(0.7 * water[::-1])

    program = Path(os.environ["LIGHTWELL_BIN_DIR"], "example-simulation").resolve()
    with subprocess.Popen([program, "tank", "100"], cwd=tmp_path, stdout=subprocess.PIPE) as tank:
        try:
            assert tank.stdout.readline().startswith(b"done")
            picture = run("viewer", "tank", "--frames", "5")
            assert tank.wait(60) == 0
        finally:
            tank.kill()
    assert abs(picture - 255 * np.dstack([light**3, light, light**0.5])).max() < 1.5


@pytest.mark.parametrize("words", [["--help"], ["tank", "many"], ["tank", "5x"], ["tank", "0"]])
def test_the_simulation_names_its_arguments(words, tmp_path):
    program = Path(os.environ["LIGHTWELL_BIN_DIR"], "example-simulation").resolve()
    result = subprocess.run(
        [program, *words], cwd=tmp_path, capture_output=True, timeout=60, check=False
    )
    assert result.returncode == 1
    assert b"SOCKET [STEPS]" in result.stderr
    assert not list(tmp_path.iterdir())


def test_imgui_panel(run):
    picture = run("imgui-panel", "--window", "--frames", "5")
    table = matplotlib.colormaps["viridis"](np.arange(256), bytes=True)[:, :3].astype(int)
    middle = picture[:, 300]
    distance = abs(middle[:, None] - table).max(axis=2)
    levels = distance.argmin(axis=1)[distance.min(axis=1) <= 1]
    assert levels.size > 350

    # That column crosses the field from top to bottom. Some column of the field must match it.
    down, across = np.linspace(0, 0.75, levels.size)[:, None], np.linspace(0, 1, 512)
    field = 4 * down + 0.5 * np.sin(50 * np.hypot(across - 0.3, down - 0.3) - 5 * 0.1)
    expected = 255 * (field - field.min()) / np.ptp(field)
    assert abs(expected - levels[:, None]).mean(axis=0).min() < 2


def test_the_gallery_in_the_manual_is_what_the_example_draws(tmp_path):
    program = Path(os.environ["LIGHTWELL_BIN_DIR"], "example-gallery").resolve()
    subprocess.run([program, tmp_path], check=True, timeout=250)
    for name in ("density", "markers", "lines", "fields", "flow"):
        published = Path(__file__).parents[2] / "docs" / "images" / f"{name}.png"
        with Image.open(tmp_path / f"{name}.png") as drawn, Image.open(published) as expected:
            difference = np.abs(np.asarray(drawn, int) - np.asarray(expected, int)).max(axis=2)
        # Another FreeType or C library moves some pixels.
        assert (difference > 48).mean() < 0.03, name
