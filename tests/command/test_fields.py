"""Norms, percentiles, origins, directions and complex numbers."""

import numpy as np
import pytest
from harness import both_devices, on_devices
from matplotlib import colormaps
from matplotlib.colors import CenteredNorm, LogNorm, SymLogNorm, hsv_to_rgb
from oracle import DTYPES, assert_same, colours, noise

FIELD = noise("float64", (61, 47)) ** 3
POSITIVE = FIELD[FIELD > 0]
NORMS = {
    "log": LogNorm(POSITIVE.min(), POSITIVE.max()),
    "log --vmin 0.01 --vmax 50": LogNorm(0.01, 50),
    "log --percentile 10": LogNorm(*np.percentile(POSITIVE, [10, 90])),
    "symmetric": CenteredNorm(),
    "symmetric --vmax 7": CenteredNorm(halfrange=7),
    "symlog": SymLogNorm(1),
    "symlog --linear-width 0.03 --vmin -9 --vmax 100": SymLogNorm(0.03, vmin=-9, vmax=100),
}


def assert_close(picture, rgb):
    assert (picture[..., 3] == 255).all()
    assert np.abs(picture[..., :3] - np.clip(rgb, 0, 1) * 255).max() < 2


@on_devices("norm", NORMS, cuda=["log", "symlog"])
def test_norm(lightwell, norm):
    expected = colormaps["viridis"](NORMS[norm](FIELD), bytes=True)
    assert_same(lightwell.bare(FIELD, "--norm", *norm.split()), expected, FIELD)


@on_devices("dtype", DTYPES, cuda=["float32", "int64"])
def test_percentiles(lightwell, dtype):
    array = noise(dtype)
    if array.dtype.kind == "f":
        array[0, :3] = np.nan, np.inf, -np.inf
    finite = np.where(np.isfinite(array), array, np.nan)
    limits = np.nanpercentile(finite, [2.5, 90]).tolist()
    assert_same(lightwell.bare(array, "--percentile", "2.5,90"), colours(array, *limits), array)


def test_origin_and_extent(lightwell):
    assert_same(lightwell.bare(FIELD, "--origin", "lower"), colours(FIELD)[::-1])
    assert_same(lightwell.bare(FIELD, "--extent", "-1,1,5,2"), colours(FIELD))
    assert (lightwell.picture(FIELD, "--extent", "-1,1,5,2") != lightwell.picture(FIELD)).any()


def test_bilinear(lightwell):
    row = np.array([0.0, 7, 2, 5])
    expected = np.interp((np.arange(32) + 0.5) / 8 - 0.5, np.arange(4), row)
    picture = lightwell.bare(row[None], "--interpolation", "bilinear", "--size", "32x1")
    assert_same(picture, colours(expected[None], 0, 7))


@both_devices
def test_directions(lightwell):
    vectors = noise("float64", (3, 20, 30))
    x, y, z = vectors = vectors / np.linalg.norm(vectors, axis=0)
    hue = (0.5 + np.arctan2(x, y) / (2 * np.pi)) % 1
    full = hsv_to_rgb(np.dstack([hue, (1 - np.tanh(3 * z - 1.5)) / 2, np.ones_like(z)]))
    assert_close(lightwell.bare(vectors, "--kind", "direction"), full * (1 + z)[..., None])


@on_devices("layout", ["<c8 C", "<c16 F", ">c8 F", ">c16 C"], cuda=["<c16 F"])
def test_complex(lightwell, layout):
    dtype, order = layout.split()
    real, imaginary = noise("float64", (2, 9, 2))
    array = (real + 1j * imaginary).astype(dtype, order=order)
    hue = np.angle(array) / (2 * np.pi) % 1
    expected = hsv_to_rgb(np.dstack([hue, np.ones_like(hue), abs(array) / abs(array).max()]))
    assert_close(lightwell.bare(array), expected)
    assert_close(lightwell.bare(np.dstack([real, imaginary]), "--kind", "complex"), expected)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--norm sqrt", "linear, log, symmetric, symlog"),
        ("--norm equalize", "for densities"),
        ("--norm log --vmin 0", "positive on a log scale"),
        ("--percentile 90,10", "the lower first"),
        ("--percentile 101", "from 0 to 100"),
        ("--percentile 1,2,3", "LOW,HIGH"),
        ("--extent 0,1,2", "LEFT,RIGHT,BOTTOM,TOP"),
        ("--extent 0,0,1,2", "not zero"),
        ("--origin left", "upper, lower"),
        ("--log y", "linear axes"),
        ("--kind direction", "3 components"),
    ],
)
def test_bad_option(lightwell, options, cause):
    assert cause in lightwell.refusal(FIELD, *options.split())
