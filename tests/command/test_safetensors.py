"""Files that the safetensors package writes are shown, and damaged ones are refused."""

import json
import math
import resource
import struct

import numpy as np
import pytest
import safetensors
from harness import needs_address_limit
from oracle import DTYPES, assert_same, colours, noise
from safetensors.numpy import load, save, save_file

FIELD = noise("float32")
GIB = 1 << 30
SMALL_MEMORY = {resource.RLIMIT_AS: GIB // 2}


@pytest.mark.parametrize("dtype", DTYPES)
def test_types(lightwell, tmp_path, dtype):
    save_file({each: noise(each) for each in DTYPES}, tmp_path / "m.safetensors")
    assert_same(lightwell.bare(f"m.safetensors:{dtype}"), colours(noise(dtype)))


@pytest.mark.parametrize(
    "array",
    [FIELD + 1j * FIELD[::-1], FIELD[0], noise("uint8", (9, 8, 3)), noise("float16", (40, 2))],
    ids=["complex", "line", "colours", "points"],
)
def test_kinds_are_those_of_npy(lightwell, tmp_path, array):
    save_file({"x": array}, tmp_path / "m.safetensors")
    expected = lightwell.picture(array, "--title", "x")
    assert_same(lightwell.picture("m.safetensors", "--title", "x"), expected)


@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (5, 6, 7), (2, 5, 6, 3), (2,) * 9], ids=str)
def test_shapes_fare_as_in_an_npz(lightwell, tmp_path, shape):
    outcomes = []
    for write in (lambda file, **arrays: file.write(save(arrays)), np.savez):
        with open(tmp_path / "input", "wb") as file:
            write(file, odd=np.ones(shape, "float32"), field=FIELD)
        assert_same(lightwell.bare("input:field"), colours(FIELD))
        result = lightwell.show("input:odd")
        outcomes.append((result.returncode, result.stderr, (tmp_path / "out.png").read_bytes()))
    assert outcomes[0] == outcomes[1]


def test_stack(lightwell, tmp_path):
    steps = noise("float32", (3, 16, 24))
    save_file({"steps": steps}, tmp_path / "m.safetensors")
    options = ("--bare", "--record", "run.gif")
    assert_same(lightwell.picture("m.safetensors", *options), colours(steps[-1]))
    video = (tmp_path / "run.gif").read_bytes()
    lightwell.picture(steps, *options)
    assert (tmp_path / "run.gif").read_bytes() == video


@pytest.mark.parametrize(
    "key", ["h.0.attn.weight", "a:b:", "höhe", "温度😀", 'a"\\\n', "", "dtype", "a.npy", "{0}%s"]
)
def test_keys(lightwell, tmp_path, key):
    metadata = {"format": "np", "shape": "[1]", key: '{"'}
    save_file({"a": np.eye(3), key: FIELD}, tmp_path / "12:30.bin", metadata)
    assert_same(lightwell.bare(f"12:30.bin:{key}"), colours(FIELD))


def test_only_tensor_needs_no_key_and_gives_the_title(lightwell, tmp_path):
    save_file({"w": FIELD}, tmp_path / "m.safetensors", {"format": "np"})
    expected = lightwell.picture(FIELD, "--title", "m.safetensors:w")
    assert_same(lightwell.picture("m.safetensors"), expected)


def test_keys_are_listed(lightwell, tmp_path):
    save_file({"a": FIELD, "b": FIELD}, tmp_path / "m.safetensors", {"format": "np"})
    assert lightwell.refusal("m.safetensors").endswith(
        "2 arrays; choose one by its key: 'a', 'b'\n"
    )
    assert "no key '__metadata__'; it has 'a', 'b'" in lightwell.refusal(
        "m.safetensors:__metadata__"
    )


def test_thousands_of_keys(lightwell, tmp_path):
    tensors = {f"layer.{index}": np.full(2, index) for index in range(20_000)}
    save_file(tensors | {"layer.777": FIELD}, tmp_path / "m.safetensors")
    assert_same(lightwell.bare("m.safetensors:layer.777"), colours(FIELD))
    assert lightwell.refusal("m.safetensors").endswith(" and 19500 more\n")


def framed(header, data=b"", length=None):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    text = text.ljust(length or 0)
    return struct.pack("<Q", len(text)) + text + data


def tensor(**changes):
    return {"dtype": "F32", "shape": [23, 37], "data_offsets": [0, FIELD.nbytes]} | changes


def one(**changes):
    return framed({"w": tensor(**changes)}, FIELD.tobytes())


OTHER_WRITERS = {
    "length like a pickle": framed({"w": tensor()}, FIELD.tobytes(), 0x0280),
    "length like gzip": framed({"w": tensor()}, FIELD.tobytes(), 0x8B1F),
    "length like a TIFF": framed({"w": tensor()}, FIELD.tobytes(), 0x2A4949),
    "unaligned": framed({"w": tensor()}, FIELD.tobytes(), 101),
    "indented": framed(b"\n " + json.dumps({"w": tensor()}, indent=2).encode(), FIELD.tobytes()),
    "reordered": framed({"w": dict(reversed(tensor().items()))}, FIELD.tobytes()),
    "unknown field": one(more={"shape": [[-1.5, None, True], "dtype"]}),
    "null metadata": framed({"w": tensor(), "__metadata__": None}, FIELD.tobytes()),
}


@pytest.mark.parametrize("name", OTHER_WRITERS)
def test_other_writers(lightwell, tmp_path, name):
    (tmp_path / "input").write_bytes(OTHER_WRITERS[name])
    assert_same(lightwell.bare("input"), colours(load(OTHER_WRITERS[name])["w"]))


SOUND = save({"w": FIELD})
ENTRY = json.dumps(tensor()).encode()
BAD_FILES = {
    "cut in header": (SOUND[:30], "ends within its header"),
    "cut in data": (SOUND[:-1], "truncated: its header claims 3404 bytes"),
    "long": (SOUND + b"?", "but it holds 3405"),
    "vast header": (b"\xff" * 8 + SOUND[8:], "ends within its header"),
    "not json": (SOUND.replace(b":", b"=", 1), "not valid JSON at byte 5"),
    "not utf-8": (SOUND.replace(b'"w"', b'"\xff"', 1), "not valid JSON"),
    "after the json": (framed(b'{"w":' + ENTRY + b"}{}", FIELD.tobytes()), "not valid JSON"),
    "deep": (framed(b'{"__metadata__":' + b"[" * 1_000_000), "limit of 128 levels"),
    "no object": (framed({"w": [1]}), "'w' is not a JSON object"),
    "no type": (framed({"w": {"shape": [], "data_offsets": [0, 0]}}), "'w' has no 'dtype'"),
    "field twice": (framed(b'{"w":{"shape":[1],"shape":[2]}}'), "its 'shape' twice"),
    "number as type": (one(dtype=4), "'dtype' that is not a string"),
    "unknown type": (one(dtype="F31"), "'F31' holds an unknown"),
    "negative": (one(shape=[-23, -37]), "'shape' that is not a list of whole numbers"),
    "fraction": (one(shape=[23.5, 37]), "'shape' that is not a list of whole numbers"),
    "nested": (one(shape=[[23, 37]]), "'shape' that is not a list of whole numbers"),
    "bare extent": (one(shape=851), "'shape' that is not a list of whole numbers"),
    "long shape": (one(shape=[1] * 100_000), "over 64 numbers"),
    "vast shape": (one(shape=[2**40, 2**40]), "limit of 2^40"),
    "wrong shape": (one(shape=[23, 36]), "needs 3312 bytes, but it holds 3404"),
    "vast offset": (one(data_offsets=[0, 2**64 - 1]), "'data_offsets' that is not a list"),
    "one offset": (one(data_offsets=[0]), "not a start and an end"),
    "backwards": (one(data_offsets=[3404, 0]), "not a start and an end"),
    "gap": (one(data_offsets=[4, 3408]) + bytes(4), "leave a gap at offset 0"),
    "overlap": (framed({"w": tensor(), "v": tensor()}, FIELD.tobytes()), "overlap at offset 0"),
}
# The package opens these, but they hold nothing that can be drawn for certain.
UNFIT_FILES = {
    "no tensor": (save({}, {"format": "np"}), "no tensor in it"),
    "key twice": (framed(b'{"w":%s,"w":%s}' % (ENTRY, ENTRY), FIELD.tobytes()), "there twice"),
    "four bits": (one(dtype="F4", shape=[23, 37 * 8]), "packed floats"),
}


@pytest.mark.parametrize("name", BAD_FILES | UNFIT_FILES)
def test_bad_file(lightwell, tmp_path, name):
    content, cause = (BAD_FILES | UNFIT_FILES)[name]
    (tmp_path / "input").write_bytes(content)
    line = lightwell.refusal("input")
    assert cause in line
    assert "'input'" in line
    if name in BAD_FILES:
        with pytest.raises(safetensors.SafetensorError):
            safetensors.deserialize(content)


def test_header_past_the_limit(lightwell, tmp_path):
    with open(tmp_path / "input", "wb") as file:
        file.write(struct.pack("<Q", 100_000_001) + b'{"')
        file.truncate(GIB)
    assert "header of 100000001 bytes is past the limit" in lightwell.refusal("input")


@needs_address_limit
def test_only_the_chosen_tensor_of_a_vast_file_is_read(lightwell, tmp_path):
    """Reading, or mapping, a tebibyte would pass the limit on time or that on memory."""
    shape = [1 << 19, 1 << 19]
    size = 4 * math.prod(shape)
    header = {
        "vast": tensor(shape=shape, data_offsets=[0, size]),
        "last": tensor(data_offsets=[size, size + FIELD.nbytes]),
    }
    with open(tmp_path / "input", "wb") as file:
        file.write(framed(header))
        file.seek(size, 1)
        file.write(FIELD.tobytes())
    assert_same(lightwell.bare("input:last", limits=SMALL_MEMORY), colours(FIELD))
    assert "sunset" in lightwell.refusal("input:vast", "--cmap", "sunset", limits=SMALL_MEMORY)
    assert "out of memory" in lightwell.refusal("input:vast", limits=SMALL_MEMORY)


@needs_address_limit
def test_false_claim_allocates_nothing(lightwell, tmp_path):
    (tmp_path / "input").write_bytes(one(shape=[16384, 16384], data_offsets=[0, GIB]))
    assert "truncated" in lightwell.refusal("input", limits=SMALL_MEMORY)
