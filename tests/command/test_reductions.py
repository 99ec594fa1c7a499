"""A picture of another size than its array, against NumPy."""

import numpy as np
import pytest
from harness import on_devices
from oracle import DTYPES, assert_same, colours, noise

REDUCTIONS = ["mean", "min", "max", "nearest"]


def overlaps(elements, pixels):
    """How much of each element (a column) each pixel (a row) covers, in exact integers."""
    pixel_edges = np.arange(pixels + 1)[:, None] * elements
    element_edges = np.arange(elements + 1) * pixels
    ends = np.minimum(pixel_edges[1:], element_edges[1:])
    return np.maximum(ends - np.maximum(pixel_edges[:-1], element_edges[:-1]), 0)


def reduced_rows(array, pixels, how):
    """An axis with fewer elements than pixels repeats its elements, whatever the reduction."""
    if how == "nearest" or pixels >= len(array):
        return array[(2 * np.arange(pixels) + 1) * len(array) // (2 * pixels)]
    weights = overlaps(len(array), pixels)
    if how == "mean":
        return np.array([np.average(array[row > 0], 0, row[row > 0]) for row in weights])
    return np.array([getattr(np, how)(array[row > 0], axis=0) for row in weights])


def reduced(array, width, height, how):
    with np.errstate(invalid="ignore"):
        rows = reduced_rows(array.astype("float64") if how == "mean" else array, height, how)
        return reduced_rows(rows.swapaxes(0, 1), width, how).swapaxes(0, 1)


def check(lightwell, array, width, height, how):
    picture = lightwell.bare(array, "--size", f"{width}x{height}", "--reduce", how)
    finite = array[np.isfinite(array)]
    vmin, vmax = float(finite.min()), float(finite.max())
    values = reduced(array, width, height, how)
    expected = colours(values, vmin, vmax)
    if how == "mean":
        # The order of a sum is free, so a mean this close to an edge may take either colour.
        slack = (vmax - vmin) * 2e-6
        for nudged in (colours(values - slack, vmin, vmax), colours(values + slack, vmin, vmax)):
            expected = np.where((picture == nudged).all(axis=2, keepdims=True), nudged, expected)
    assert_same(picture, expected, values)


def wavy(dtype, shape):
    """Noise on waves, so that means spread over many colours."""
    rows, columns = np.indices(shape)
    waves = 8 * np.sin(rows * 7 / shape[0]) + 5 * np.cos(columns * 11 / shape[1])
    return (noise("float64", shape) + waves).astype(dtype)


@on_devices("how", REDUCTIONS, cuda=["mean"])
def test_whole_ratio(lightwell, how):
    check(lightwell, wavy("float32", (23 * 8, 37 * 5)), 37, 23, how)


@on_devices("how", REDUCTIONS, cuda=REDUCTIONS)
def test_fractional_ratio_with_nan_and_infinities(lightwell, how):
    array = wavy("float32", (311, 1499))
    array[5, 7], array[100, 200], array[200, 300] = np.nan, np.inf, -np.inf
    check(lightwell, np.asfortranarray(array) if how == "max" else array, 101, 47, how)


@pytest.mark.parametrize("how", REDUCTIONS)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ((30, 45), (30, 20)),
        ((100, 101), (100, 99)),
        ((700, 3001), (1, 1)),
        ((3, 100_003), (13, 2)),
        ((100_003, 3), (2, 13)),
        ((7, 500), (33, 21)),
        ((7, 9), (45, 31)),
    ],
    ids=str,
)
def test_shapes(lightwell, how, order, shape, size):
    check(lightwell, np.asarray(wavy("float64", shape), order=order), *size, how)


@pytest.mark.parametrize("how", ["mean", "max"])
@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype != "float16"])
def test_types(lightwell, dtype, how):
    check(lightwell, noise(dtype, (50, 77)), 31, 19, how)


def test_float16_mean(lightwell):
    """Means that float16 holds exactly, so that rounding has no say."""
    means = np.round(noise("float16") * 16) / 16
    array = np.kron(means, np.ones((2, 2))) + np.tile([[1, -2], [3, -2]], means.shape)
    picture = lightwell.bare(array.astype("float16"), "--size", "37x23", "--vmin=-8", "--vmax=8")
    assert_same(picture, colours(means, -8, 8), means)


def test_mean_is_the_default_and_does_not_alias(lightwell):
    checkerboard = np.indices((400, 600)).sum(axis=0) % 2
    picture = lightwell.bare(checkerboard, "--size", "60x40")
    assert_same(picture, colours(np.full((40, 60), 0.5), 0, 1))


@pytest.mark.parametrize("how", REDUCTIONS)
def test_colour_image(lightwell, how):
    image = noise("uint8", (50, 77, 3))
    picture = lightwell.bare(image, "--size", "31x19", "--reduce", how)
    assert np.abs(picture[..., :3] - reduced(image, 31, 19, how).astype(float)).max() < 0.501
    assert (picture[..., 3] == 255).all()


def test_transparent_elements_lend_no_colour(lightwell):
    image = np.array([[[200, 100, 0, 254], [0, 0, 255, 0]]], "uint8")
    assert lightwell.bare(image, "--size", "1x1").tolist() == [[[200, 100, 0, 127]]]


@pytest.mark.parametrize("how", REDUCTIONS)
def test_both_infinities_under_one_pixel(lightwell, how):
    check(lightwell, np.array([[np.inf, -np.inf, 0, 1]], "float32"), 2, 1, how)
