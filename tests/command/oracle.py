"""Right answers, from NumPy and matplotlib."""

import io
import struct

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Normalize

INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
FLOATS = ["float16", "float32", "float64"]
DTYPES = ["bool", *INTEGERS, *FLOATS]


def colours(array, vmin=None, vmax=None, cmap="viridis"):
    """matplotlib's pixels, except that a missing limit comes from the finite values alone."""
    finite = array[np.isfinite(array)]
    vmin = float(finite.min()) if vmin is None else vmin
    vmax = float(finite.max()) if vmax is None else vmax
    with np.errstate(all="ignore"):
        return colormaps[cmap](Normalize(vmin, vmax)(array), bytes=True)


def assert_same(actual, expected, values=None):
    assert actual.shape == expected.shape
    wrong = np.argwhere((actual != expected).any(axis=-1))
    if len(wrong):
        at = tuple(wrong[0].tolist())
        value = "" if values is None else f", for {values[at]!r},"
        raise AssertionError(
            f"{len(wrong)} pixels differ; {at}{value} is {actual[at]}, not {expected[at]}"
        )


def noise(dtype, shape=(23, 37)):
    """Values that differ from place to place, and in every byte."""
    random = np.random.default_rng(1)
    if dtype == "bool":
        return random.random(shape) < 0.5
    if dtype in FLOATS:
        return random.normal(0, 3, shape).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def npy_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def npy_header(descr, shape, size=128):
    """A version 1.0 header of `size` bytes, for files that today's NumPy would not write."""
    text = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}"
    text = text.ljust(size - 11) + "\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode()


def write_zeros(path, descr, shape):
    """A sound file of any size, which takes no room on the disk."""
    with open(path, "wb") as file:
        file.write(npy_header(descr, shape))
        file.truncate(file.tell() + int(np.prod(shape)) * np.dtype(descr).itemsize)
