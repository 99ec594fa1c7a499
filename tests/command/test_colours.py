"""A bare picture has matplotlib's colours, to the byte."""

import numpy as np
import pytest
from harness import both_devices, on_devices
from matplotlib import colormaps
from oracle import DTYPES, FLOATS, assert_same, colours, noise, npy_header

NAMES = ["viridis", "magma", "inferno", "plasma", "cividis"]
NAMES += ["turbo", "twilight", "coolwarm", "jet", "gray", "RdBu", "tab10", "tab20"]
COLORMAPS = NAMES + [f"{name}_r" for name in NAMES]
SPECIAL = [np.nan, np.inf, -np.inf, 0.0, -0.0]


def limits(vmin, vmax):
    return "--vmin", repr(vmin), "--vmax", repr(vmax)


def around_edges(dtype, vmin, vmax, bins=256):
    """Each edge between two colours, the three values of the type either side, and the extremes."""
    edges = np.linspace(vmin, vmax, bins + 1)
    if dtype == "bool":
        return noise(dtype)
    if dtype not in FLOATS:
        info = np.iinfo(dtype)
        rows = [[int(edge) + step for edge in edges] for step in range(-3, 4)]
        rows += [[info.min] * len(edges), [info.max] * len(edges)]
        return np.array([[min(max(x, info.min), info.max) for x in row] for row in rows], dtype)
    info = np.finfo(dtype)
    rows = [edges.astype(dtype)]
    for _ in range(3):
        rows = [np.nextafter(rows[0], info.min), *rows, np.nextafter(rows[-1], info.max)]
    extremes = [*SPECIAL, info.min, info.max, info.smallest_subnormal, -info.smallest_subnormal]
    return np.array([*rows, np.resize(extremes, len(edges))], dtype)


def awkward_limits(dtype):
    """Limits that the type cannot hold exactly, well inside its range."""
    if dtype == "bool" or dtype in FLOATS:
        return -0.3, 1.7
    return np.iinfo(dtype).min * 0.7 + 3.3, np.iinfo(dtype).max * 0.9


@on_devices("cmap", COLORMAPS, cuda=["twilight_r"])
def test_colormaps(lightwell, cmap):
    array = around_edges("float32", -0.3, 1.7, colormaps[cmap].N)
    picture = lightwell.bare(array, "--cmap", cmap, *limits(-0.3, 1.7))
    assert_same(picture, colours(array, -0.3, 1.7, cmap), array)


@on_devices("dtype", DTYPES, cuda=["bool", "int8", "uint16", "int32", "uint64", *FLOATS])
def test_types_at_the_edges(lightwell, dtype):
    vmin, vmax = awkward_limits(dtype)
    array = around_edges(dtype, vmin, vmax)
    assert_same(lightwell.bare(array, *limits(vmin, vmax)), colours(array, vmin, vmax), array)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("cmap", ["jet", "twilight"])
@pytest.mark.parametrize("span", [(0.0, 1.0), (0.0, 255.0), (-1e3, 24.0), (100.1, 100.7)], ids=str)
def test_types_with_other_limits(lightwell, dtype, cmap, span):
    array = around_edges(dtype, *span, colormaps[cmap].N)
    picture = lightwell.bare(array, "--cmap", cmap, *limits(*span))
    assert_same(picture, colours(array, *span, cmap), array)


@pytest.mark.parametrize("dtype", ["float16", "int16", "uint16"])
def test_every_16_bit_value(lightwell, dtype):
    array = np.arange(65536, dtype="uint16").view(dtype).reshape(256, 256)
    vmin, vmax = awkward_limits(dtype)
    assert_same(lightwell.bare(array, *limits(vmin, vmax)), colours(array, vmin, vmax), array)


@on_devices("byte_order", "<>", cuda="<")
def test_every_bfloat16_value(lightwell, tmp_path, byte_order):
    """The file is as ml_dtypes saves it. Each value has the colour of the float32 equal to it."""
    bits = np.arange(65536, dtype="uint32").reshape(256, 256)
    array = (bits << 16).view("float32")
    header = npy_header(f"{byte_order}V2", bits.shape)
    (tmp_path / "a.npy").write_bytes(header + bits.astype(f"{byte_order}u2").tobytes())
    assert_same(lightwell.bare("a.npy", *limits(-0.3, 1.7)), colours(array, -0.3, 1.7), array)


def test_bool_is_true_unless_zero(lightwell):
    stored = np.array([[0, 1, 2, 255]], "uint8")
    assert_same(lightwell.bare(stored.view(bool)), colours(stored != 0))


@on_devices("dtype", FLOATS, cuda=["float32"])
def test_automatic_range_takes_finite_values(lightwell, dtype):
    array = noise(dtype, (301, 517))
    array.flat[::7] = np.resize(SPECIAL, array.flat[::7].size)
    array[-1, -1] = 40
    assert_same(lightwell.bare(array), colours(array), array)


@pytest.mark.parametrize("scale", [1e-310, 1e-30, 1e300])
def test_automatic_range_at_any_scale(lightwell, scale):
    array = noise("float64") * scale
    assert_same(lightwell.bare(array), colours(array), array)


@pytest.mark.parametrize("name", ["vmin", "vmax"])
def test_one_limit(lightwell, name):
    array = noise("float32")
    assert_same(lightwell.bare(array, f"--{name}", "0.5"), colours(array, **{name: 0.5}), array)


@pytest.mark.parametrize("dtype", ["bool", "int32", "float32"])
def test_constant_array(lightwell, dtype):
    array = np.full((3, 5), 7).astype(dtype)
    assert_same(lightwell.bare(array), colours(array))
    lightwell.picture(array)


def test_nan_keeps_its_colour_between_equal_limits(lightwell):
    """matplotlib gives NaN the first colour here, which hides it."""
    array = np.array([[2, np.nan, 2]], "float32")
    expected = colours(array)
    expected[0, 1] = 0
    assert_same(lightwell.bare(array), expected)
    assert_same(lightwell.bare(array, *limits(2.0, 2.0)), expected)


@both_devices
def test_all_nan(lightwell):
    array = np.full((3, 5), np.nan, "float32")
    assert_same(lightwell.bare(array), colours(array, 0, 1))


def test_no_finite_value(lightwell):
    array = np.array([[np.nan, np.inf, -np.inf]])
    assert_same(lightwell.bare(array), colours(array, 0, 1))
    lightwell.picture(array)


@on_devices("shape", [(0, 0), (0, 5), (5, 0), (0, 5, 3)], cuda=[(0, 5)])
def test_empty_array_is_a_blank_picture(lightwell, shape):
    picture = lightwell.bare(np.zeros(shape, "float32"), "--size", "7x3")
    assert_same(picture, np.zeros((3, 7, 4), "uint8"))


@pytest.mark.parametrize("shape", [(0, 0), (0, 5)])
def test_empty_array_needs_no_size(lightwell, shape):
    assert not lightwell.bare(np.zeros(shape)).any()
    lightwell.picture(np.zeros(shape))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (3, 4)])
def test_thin_arrays(lightwell, shape):
    array = noise("float32", shape)
    assert_same(lightwell.bare(array), colours(array))
