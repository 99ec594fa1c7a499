"""A .npy header's type means what it means to NumPy, however it is spelled."""

import io
import string
import struct
import warnings

import numpy as np
import pytest
from oracle import assert_same, colours, noise

SHAPE = (5, 6)


def header(descr):
    text = repr({"descr": descr, "fortran_order": False, "shape": SHAPE}).encode() + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text


def loaded_type(descr):
    """None if NumPy has no such type."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            return np.lib.format.descr_to_dtype(descr).base
    except (TypeError, ValueError):
        return None


def is_supported(dtype):
    return dtype is not None and dtype.kind in "biufc" and dtype.char not in "gG"


def sample(dtype):
    if dtype.kind == "c":
        return (noise("float64", SHAPE) + 1j * noise("float64", SHAPE)[::-1]).astype(dtype)
    return noise(dtype.name, SHAPE).astype(dtype)


LETTERS = [*string.ascii_letters, "?"]
CODES = [letter + size for letter in LETTERS for size in ("", "1", "2", "4", "8", "16", "32")]
WORDS = [*np.sctypeDict, *(order + code for code in CODES for order in ("", *"<>=|"))]
ODD = ["f04", "f+4", ">i 2", "1f4", "()f4", "(1,)>f4", ">(1, 1)i2", "1 float32 ", "1<float32"]
PAIRS = [(">f4", ()), ("<i2", 1), ("double", (1, 1))]
SUPPORTED = [word for word in dict.fromkeys(WORDS) if is_supported(loaded_type(word))]


def test_the_search_finds_every_kind_of_spelling():
    assert {"float32", "<d", "?", ">H", "=i8", "|b1", "intp", "cdouble"} <= set(SUPPORTED)


@pytest.mark.parametrize("descr", [*SUPPORTED, *ODD, *PAIRS], ids=str)
def test_spelling(lightwell, tmp_path, descr):
    content = header(descr) + sample(loaded_type(descr)).tobytes()
    (tmp_path / "a.npy").write_bytes(content)
    array = np.load(io.BytesIO(content))
    expected = lightwell.bare(array) if array.dtype.kind == "c" else colours(array)
    assert_same(lightwell.bare("a.npy"), expected, array)


@pytest.mark.parametrize(
    ("descr", "dtype"),
    [
        ("bool8", "?"),
        ("int0", "i8"),
        ("uint0", "u8"),
        ("float_", "f8"),
        ("singlecomplex", "c8"),
        ("complex_", "c16"),
        ("cfloat", "c16"),
    ],
)
def test_names_of_numpy_1(lightwell, tmp_path, descr, dtype):
    array = sample(np.dtype(dtype))
    (tmp_path / "a.npy").write_bytes(header(descr) + array.tobytes())
    assert_same(lightwell.bare("a.npy"), lightwell.bare(array))


CONTENTS = {"O": "pickled", "M": "dates", "m": "time spans", "V": "raw bytes"}
CONTENTS |= dict.fromkeys("SUT", "strings") | dict.fromkeys("fc", "unsupported size")
OTHERS = [*np.sctypeDict, *LETTERS, "a4", "<U3", "<M8[ns]", "timedelta64[s]", "f16", "c32", "O8"]
UNKNOWN = ["f3", "i16", "f4 ", "f4x", "f4[s]", "f 4 ", "f-4", "f0", "Float32", "<", "<<f4", "d8"]


@pytest.mark.parametrize("descr", [w for w in OTHERS + UNKNOWN if not is_supported(loaded_type(w))])
def test_other_type_is_refused(lightwell, tmp_path, descr):
    (tmp_path / "a.npy").write_bytes(header(descr) + bytes(1000))
    line = lightwell.refusal("a.npy")
    assert f"its type '{descr}' holds" in line
    if (dtype := loaded_type(descr)) is not None:
        assert CONTENTS[dtype.kind] in line


@pytest.mark.parametrize("descr", ["f4,f4", "f4,", "2f4", "11f4", "(1,3)f4", ("f4", (2,))], ids=str)
def test_several_values_in_an_element(lightwell, tmp_path, descr):
    (tmp_path / "a.npy").write_bytes(header(descr) + bytes(2000))
    assert "structured" in lightwell.refusal("a.npy")
