"""A bad file gets one line that names the cause, before any large allocation."""

import gzip
import io
import os
import pickle
import resource
import struct
import zipfile

import numpy as np
import pytest
from harness import needs_address_limit
from oracle import noise, npy_bytes, npy_header, write_zeros

SOUND = npy_bytes(noise("float32"))
GIB = 1 << 30
# Under this limit, allocating a gibibyte would change the message, even if it was never touched.
SMALL_MEMORY = {resource.RLIMIT_AS: GIB // 2}
# Offsets of fields in a ZIP directory's entry.
FLAGS, CRC, COMPRESSED_SIZE, SIZE, OFFSET = 8, 16, 20, 24, 42


def zipped(content, method=zipfile.ZIP_DEFLATED, name="a.npy", lies=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        archive.writestr(name, content)
    data = bytearray(file.getvalue())
    for field, value in (lies or {}).items():
        struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + field, value)
    return bytes(data)


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 0xFF]) + data[position + 1 :]


def with_vast_directory(data):
    """Adds Zip64 end records that claim 2^36 entries."""
    end = data.rindex(b"PK\x05\x06")
    size, start = struct.unpack_from("<II", data, end + 12)
    record = struct.pack("<4sQHHII4Q", b"PK\x06\x06", 44, 45, 45, 0, 0, 2**36, 2**36, size, start)
    locator = struct.pack("<4sIQI", b"PK\x06\x07", 0, end, 1)
    return data[:end] + record + locator + b"PK\x05\x06" + bytes(4) + b"\xff" * 12 + bytes(2)


BAD_FILES = {
    "empty": (b"", "is empty"),
    "text": (b"1,2,3\n4,5,6\n", "a CSV file"),
    "noise": (SOUND[200:], "not a .npy, .npz or .safetensors file"),
    "png": (b"\x89PNG\r\n\x1a\n" + bytes(40), "a PNG image"),
    "gzip": (gzip.compress(SOUND), "a gzip file"),
    "pickle": (pickle.dumps(np.eye(2)), "a Python pickle"),
    "cut in magic": (SOUND[:3], "truncated"),
    "cut in header": (SOUND[:60], "truncated"),
    "cut in data": (SOUND[:-1], "truncated"),
    "version": (SOUND[:6] + b"\x04" + SOUND[7:], "version is 4.0"),
    "garbled header": (SOUND.replace(b"False", b"Maybe"), "header is damaged"),
    "vast header": (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{}", "within its header"),
    "vast shape": (npy_header("<f8", (2**40, 2**40)), "limit of 2^40"),
    "objects": (npy_bytes(np.array([[{}, None]])), "pickled"),
    "structured": (npy_bytes(np.zeros((2, 2), "f4,i2")), "structured"),
    "utf-8 fields": (npy_bytes(np.zeros((2, 2), [("温", "f4")]), (3, 0)), "structured"),
    "complex": (npy_bytes(np.zeros((2, 2), np.clongdouble)), "complex numbers of an unsupported"),
    "complex 0-d": (npy_bytes(np.array(1j)), "these have 0"),
    "unicode": (npy_bytes(np.array([["a"]])), "strings"),
    "bytes": (npy_bytes(np.array([[b"a"]])), "strings"),
    "dates": (npy_bytes(np.zeros((2, 2), "M8[s]")), "dates"),
    "time spans": (npy_bytes(np.zeros((2, 2), "m8[s]")), "time spans"),
    "long double": (npy_bytes(np.zeros((2, 2), np.longdouble)), "unsupported size"),
    "void": (npy_bytes(np.zeros((2, 2), "V2")), "raw bytes"),
    "0-d": (npy_bytes(np.array(1.0)), "shape ()"),
    "9-d": (npy_bytes(np.ones((2,) * 9)), "9 dimensions"),
    "empty archive": (b"PK\x05\x06" + bytes(18), "no NumPy array"),
    "foreign archive": (zipped(b"<xml/>", name="a.xml"), "no NumPy array"),
    "foreign member": (zipped(b"1,2,3,4,5,6"), "not in NumPy's .npy format"),
    "cut archive": (zipped(SOUND)[:-30], "truncated"),
    "cut member": (zipped(SOUND[:-1]), "truncated"),
    "long member": (zipped(SOUND + b"?"), "1 byte more than the array"),
    "flipped stored": (flipped(zipped(SOUND, zipfile.ZIP_STORED), 500), "CRC"),
    "flipped deflated": (flipped(zipped(SOUND), 40), "damaged"),
    "wrong crc": (zipped(SOUND, lies={CRC: 1}), "CRC"),
    "small entry": (zipped(SOUND + b"?", lies={SIZE: len(SOUND)}), "more than its entry"),
    "stray offset": (zipped(SOUND, lies={OFFSET: GIB}), "damaged"),
    "vast directory": (with_vast_directory(zipped(SOUND)), "damaged"),
    "encrypted": (zipped(SOUND, lies={FLAGS: 1}), "encrypted"),
    "bzip2": (zipped(SOUND, zipfile.ZIP_BZIP2), "compression method"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file(lightwell, tmp_path, name):
    content, cause = BAD_FILES[name]
    (tmp_path / "input").write_bytes(content)
    line = lightwell.refusal("input")
    assert cause in line
    assert "'input'" in line


def test_not_a_file(lightwell, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "'missing.npy': No such file" in lightwell.refusal("missing.npy")
    assert "'missing.npz:key': No such file" in lightwell.refusal("missing.npz:key")
    assert "'two\\x0alines'" in lightwell.refusal("two\nlines")
    assert "directory" in lightwell.refusal(".")
    assert "pipe" in lightwell.refusal("pipe")
    assert "device" in lightwell.refusal("/dev/zero")


def test_key_for_a_single_array(lightwell):
    assert "not an archive" in lightwell.refusal(lightwell.save(np.eye(2)) + ":key")


CLAIM = npy_header("<f4", (16384, 16384))
TOTAL = len(CLAIM) + GIB
RANDOM = np.random.default_rng(1).bytes(2 << 20)
LIES = {
    "header": lambda: CLAIM + RANDOM,
    "member's header": lambda: zipped(CLAIM + RANDOM),
    "stored entry": lambda: zipped(CLAIM, zipfile.ZIP_STORED, lies={SIZE: TOTAL}),
    "both sizes": lambda: zipped(CLAIM, lies={SIZE: TOTAL, COMPRESSED_SIZE: TOTAL}),
    "impossible ratio": lambda: zipped(CLAIM + bytes(1000), lies={SIZE: TOTAL}),
    "possible ratio": lambda: zipped(CLAIM + RANDOM, lies={SIZE: TOTAL}),
}


@needs_address_limit
@pytest.mark.parametrize("name", LIES)
def test_false_claim_allocates_nothing(lightwell, tmp_path, name):
    (tmp_path / "input").write_bytes(LIES[name]())
    line = lightwell.refusal("input", limits=SMALL_MEMORY)
    assert "claims" in line and "it holds" in line


def test_entry_that_ends_late(lightwell, tmp_path):
    content = zipped(CLAIM + RANDOM + bytes(40 << 20), lies={SIZE: TOTAL})
    (tmp_path / "input").write_bytes(content)
    assert "more than it holds" in lightwell.refusal("input")


@needs_address_limit
def test_failed_allocation(lightwell, tmp_path):
    write_zeros(tmp_path / "a.npy", "<f4", (16384, 16384))
    line = lightwell.refusal("a.npy", limits=SMALL_MEMORY)
    assert "out of memory" in line and "1.0 GiB" in line


@needs_address_limit
def test_failed_allocation_of_the_picture(lightwell):
    line = lightwell.refusal(np.eye(2), "--size", "16000x16000", limits=SMALL_MEMORY)
    assert "out of memory" in line


@needs_address_limit
@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ((GIB,), ["--kind", "image"], f"shape ({GIB},)"),
        ((GIB // 4, 4), ["--kind", "scatter"], "2 or 3 columns"),
        ((GIB,), ["--kind", "histogram", "--bins", "0"], "bins"),
        ((1024, 1024, 1024), ["--channels", "last"], "(1024, 1024, 1024)"),
        ((32768, 32768), ["--cmap", "sunset"], "sunset"),
        ((32768, 32768), ["--vmin", "2", "--vmax", "1"], "vmin"),
        ((32768, 32768), ["--out", "missing/a.png"], "directory does not exist"),
        ((32768, 32768), ["--size", "999999x999999"], "--size"),
        ((32768, 32768), ["--device", "cuda"], "needs a GPU"),
        ((4, GIB // 4), ["--bare"], "--size"),
    ],
)
def test_cheap_checks_come_before_loading(lightwell, tmp_path, shape, options, cause):
    write_zeros(tmp_path / "a.npy", "|u1", shape)
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    assert cause in lightwell.refusal("a.npy", *options, limits=SMALL_MEMORY, env=hidden)


@needs_address_limit
def test_display_is_checked_before_loading(lightwell, tmp_path):
    write_zeros(tmp_path / "a.npy", "|u1", (32768, 32768))
    line = lightwell.refusal("a.npy", out=None, limits=SMALL_MEMORY)
    assert "display" in line and "--out" in line
