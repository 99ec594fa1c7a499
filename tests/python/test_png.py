"""What `save` writes, as other decoders see it."""

import zlib

import lightwell as lw
import numpy as np
import pytest
from PIL import Image
from support import noise, run_python, same

WAVES = np.sin(np.arange(400)[:, None] / 70) * np.cos(np.arange(600) / 90)
PLOTS = {
    "noise": lambda figure: figure.image(noise((480, 640))),
    "colour noise": lambda figure: figure.image(noise((480, 640, 4), "uint8") * 2),
    "grain": lambda figure: figure.image(128 + noise((480, 640, 3), "uint8") % 32),
    "smooth": lambda figure: figure.image(WAVES),
    "blocks": lambda figure: figure.image(noise((28, 28))),
    "lines": lambda figure: figure.line(np.cumsum(noise((2000, 3)), 0)),
    "points": lambda figure: figure.scatter(noise((3000, 2))),
    "nothing": lambda figure: None,
}


def size_as_one_stream(pixels):
    """At zlib's lowest level, with each pixel's difference from its left, and nothing else."""
    rows = np.diff(pixels, axis=1, prepend=np.uint8(0)).reshape(len(pixels), -1)
    return len(zlib.compress(np.pad(rows, ((0, 0), (1, 0)), constant_values=1).tobytes(), 1))


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("plot", PLOTS)
def test_a_file_has_the_pixels_and_strips_cost_no_room(plot, bare, tmp_path):
    figure, path = lw.Figure((640, 480), bare), tmp_path / "a.png"
    PLOTS[plot](figure)
    figure.save(path)
    pixels = figure.render().numpy()
    Image.open(path).verify()
    same(np.asarray(Image.open(path)), pixels)
    # What would shrink by less than a sixth is stored.
    slack = 1.2 if plot == "colour noise" else 1
    assert path.stat().st_size <= size_as_one_stream(pixels) * slack


@pytest.mark.parametrize("shape", [(1, 1500), (13, 700), (4000, 23), (40, 9000), (14, 40000)])
@pytest.mark.parametrize("kind", ["few colours", "runs", "grain", "pure"])
def test_noise_of_every_kind_keeps_its_pixels(kind, shape, tmp_path):
    random = np.random.default_rng(0)
    count = shape[0] * shape[1]
    pixels = random.integers(0, 256, (count, 3), "uint8")
    if kind == "few colours":
        pixels = pixels[random.integers(0, 1400, count)]
    elif kind == "runs":
        lengths = np.where(random.random(count) < 0.01, random.integers(2, 150, count), 1)
        pixels = np.repeat(pixels, lengths, 0)[:count]
    elif kind == "grain":
        pixels //= 8
    figure = lw.Figure(shape[::-1], bare=True)
    figure.image(pixels.reshape(*shape, 3))
    figure.save(tmp_path / "a.png")
    Image.open(tmp_path / "a.png").verify()
    same(np.asarray(Image.open(tmp_path / "a.png"))[..., :3], pixels.reshape(*shape, 3))


def test_a_forked_child_saves_the_same_file(tmp_path):
    run_python(
        """
        import os, warnings
        import lightwell as lw, numpy as np
        warnings.simplefilter("ignore", DeprecationWarning)
        def save(name):
            figure = lw.Figure((1200, 900), bare=True)
            figure.image(np.random.default_rng(0).random((90, 120)))
            figure.save(name)
        save("parent.png")
        if os.fork() == 0:
            save("child.png")
            os._exit(0)
        os.wait()
        """,
        cwd=tmp_path,
    )
    assert (tmp_path / "child.png").read_bytes() == (tmp_path / "parent.png").read_bytes()
