"""Every way that NumPy stores an array gives the same picture."""

import io
import zipfile

import numpy as np
import pytest
from harness import both_devices
from matplotlib.cbook import get_sample_data
from oracle import DTYPES, assert_same, colours, noise, npy_bytes, npy_header

FIELD = noise("float32")


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("order", "CF")
def test_types_and_orders(lightwell, dtype, byte_order, order):
    array = noise(dtype)
    stored = array.astype(array.dtype.newbyteorder(byte_order), order=order)
    assert_same(lightwell.bare(stored), colours(array), array)


@both_devices
def test_large_swapped_fortran_array(lightwell, tmp_path):
    array = noise("float64", (611, 433))
    np.savez_compressed(tmp_path / "a.npz", array.astype(">f8", order="F"))
    assert_same(lightwell.bare("a.npz"), colours(array), array)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_format_versions(lightwell, tmp_path, version):
    (tmp_path / "a.npy").write_bytes(npy_bytes(FIELD, version))
    assert_same(lightwell.bare("a.npy"), colours(FIELD))


@pytest.mark.parametrize(("shape", "size"), [("(23L, 37L)", 80), ("(23, 37)", 80), ("(23,37)", 73)])
def test_old_headers(lightwell, tmp_path, shape, size):
    (tmp_path / "a.npy").write_bytes(npy_header("<f4", shape, size) + FIELD.tobytes())
    assert_same(lightwell.bare("a.npy"), colours(FIELD))


def test_first_of_several_arrays_saved_to_one_file(lightwell, tmp_path):
    (tmp_path / "a.npy").write_bytes(npy_bytes(FIELD) + npy_bytes(np.eye(3)))
    assert_same(lightwell.bare("a.npy"), colours(FIELD))


class Unseekable(io.BytesIO):
    """Makes zipfile put each member's sizes after its data."""

    def seek(self, *_):
        raise OSError


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("layout", ["plain", "descriptors", "zip64"])
def test_archives(lightwell, tmp_path, monkeypatch, save, layout):
    if layout == "zip64":
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    file = Unseekable() if layout == "descriptors" else io.BytesIO()
    save(file, other=np.eye(3), pickled=np.array([{}]), field=FIELD, text=np.array(["a"]))
    assert (b"PK\x07\x08" in file.getvalue()) == (layout == "descriptors")
    assert (b"PK\x06\x06" in file.getvalue()) == (layout == "zip64")
    (tmp_path / "a.npz").write_bytes(file.getvalue())
    assert_same(lightwell.bare("a.npz:field"), colours(FIELD))


def test_archive_that_inflates_hundreds_of_times(lightwell, tmp_path):
    array = np.zeros((2048, 2560))
    array[-1024:, -1280:] = 1
    np.savez_compressed(tmp_path / "a.npz", array)
    assert array.nbytes > 500 * (tmp_path / "a.npz").stat().st_size
    picture = lightwell.bare("a.npz", "--size", "10x8")
    assert_same(picture, colours(array[::256, ::256]))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_appended_member_hides_the_earlier_one(lightwell, tmp_path):
    np.savez(tmp_path / "a.npz", field=np.eye(3))
    with zipfile.ZipFile(tmp_path / "a.npz", "a") as archive:
        archive.writestr("field.npy", npy_bytes(FIELD))
    assert_same(lightwell.bare("a.npz"), colours(np.load(tmp_path / "a.npz")["field"]))


def write_members(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else npy_bytes(content))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_member_is_known_by_its_content(lightwell, tmp_path, method):
    members = {"run/": b"", "notes": b"no array", "n": b"\x93", "run/depth.NPY": FIELD}
    write_members(tmp_path / "a.npz", members, method)
    assert_same(lightwell.bare("a.npz"), colours(FIELD))


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["a", "b.npy"], ["a", "b"]),
        (["a", "a.npy"], ["a", "a.npy"]),
        (["a.npy", "a"], ["a.npy", "a"]),
        (["a.npy.npy", "a.npy", "a"], ["a.npy.npy", "a.npy", "a"]),
    ],
    ids=str,
)
def test_members_are_found_as_numpy_finds_them(lightwell, tmp_path, names, keys):
    write_members(tmp_path / "a.npz", {name: FIELD[row:] for row, name in enumerate(names)})
    assert lightwell.refusal("a.npz").endswith(f"by its key: {', '.join(map(repr, keys))}\n")
    with np.load(tmp_path / "a.npz") as archive:
        for key in {*archive.files, *names}:
            assert_same(lightwell.bare(f"a.npz:{key}"), colours(archive[key]))


def test_member_that_cannot_be_read_may_be_an_array(lightwell, tmp_path):
    write_members(tmp_path / "a.npz", {"a": np.eye(3)}, zipfile.ZIP_LZMA)
    with zipfile.ZipFile(tmp_path / "a.npz", "a") as archive:
        archive.writestr("b.npy", npy_bytes(FIELD))
    assert "by its key: 'a', 'b'" in lightwell.refusal("a.npz")
    assert "compression method" in lightwell.refusal("a.npz:a")
    assert_same(lightwell.bare("a.npz:b"), colours(FIELD))


@pytest.mark.parametrize("key", ["höhe", "温度", "a:b", "run/1", "a b", "a.npy", "", "{0}%s"])
def test_keys(lightwell, tmp_path, key):
    np.savez(tmp_path / "12:30.npz", **{"a": np.eye(3), key: FIELD})
    assert_same(lightwell.bare(f"12:30.npz:{key}"), colours(FIELD))
    lightwell.picture(f"12:30.npz:{key}")


@pytest.mark.parametrize("name", ["12:30.npy", "12:30/a.npy", "a.npz", "data", "caf\udce9 .npy"])
def test_file_names(lightwell, tmp_path, name):
    np.savez(tmp_path / "decoy", np.eye(3))
    (tmp_path / "decoy.npz").rename(tmp_path / "12")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(npy_bytes(FIELD))
    assert_same(lightwell.bare(name), colours(FIELD))
    lightwell.picture(name)


def test_archive_is_known_by_its_content(lightwell, tmp_path):
    with open(tmp_path / "a.npy", "wb") as file:
        np.savez(file, FIELD)
    assert_same(lightwell.bare("a.npy:arr_0"), colours(FIELD))


@both_devices
def test_jacksboro_fault(lightwell):
    path = get_sample_data("jacksboro_fault_dem.npz", asfileobj=False)
    elevation = np.load(path)["elevation"]
    assert_same(lightwell.bare(f"{path}:elevation"), colours(elevation), elevation)


def test_keys_are_listed(lightwell):
    path = get_sample_data("jacksboro_fault_dem.npz", asfileobj=False)
    keys = ", ".join(f"'{key}'" for key in np.load(path))
    assert keys in lightwell.refusal(path)
    assert f"no key 'height'; it has {keys}" in lightwell.refusal(f"{path}:height")
    assert "shape ()" in lightwell.refusal(f"{path}:dx")
