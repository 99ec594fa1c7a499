"""A file that Python must read is named, with a line that shows it."""

import numpy as np
import pytest
from oracle import noise
from PIL import Image
from python_line import shown_by

FIELD = noise("float32", (6, 5))
NAMES = [
    "it's",
    'a "b"',
    "a\\n",
    "a\nb\x7f",
    "höhe 😀",
    'caf\udce9"\\',
    "~",
    "file:a",
    "*",
    "{0}%s",
]


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize("byte_order", "<>")
def test_tiff(lightwell, tmp_path, byte_order, big):
    tifffile = pytest.importorskip("tifffile")
    pages = np.stack([FIELD, -FIELD]).astype("float64")
    tifffile.imwrite(tmp_path / "input", pages, byteorder=byte_order, bigtiff=big)
    assert np.array_equal(shown_by(lightwell, "input", "a TIFF image"), FIELD)


def test_tiff_from_pillow_with_a_name_like_a_pattern(lightwell, tmp_path):
    colours = noise("uint8", (6, 5, 3))
    Image.fromarray(colours).save(tmp_path / "[a]*.tif")
    assert "it is a TIFF image" in lightwell.refusal("[a]*.tif")
    pytest.importorskip("tifffile")
    assert np.array_equal(shown_by(lightwell, "[a]*.tif", "a TIFF image"), colours)


@pytest.mark.parametrize(
    ("name", "kind", "byte_order", "shape", "middle"),
    [
        ("a.nii", "Nifti1Image", "<", (4, 5, 7), (3,)),
        ("a.nii.gz", "Nifti1Image", ">", (4, 5, 7, 2), (3, 1)),
        ("a.nii", "Nifti2Image", ">", (4, 5), ()),
        ("a.nii.gz", "Nifti2Image", "<", (4, 5, 7), (3,)),
        ("a.hdr", "Nifti1Pair", "<", (4, 5, 7), (3,)),
    ],
)
def test_nifti(lightwell, tmp_path, name, kind, byte_order, shape, middle):
    image = getattr(pytest.importorskip("nibabel"), kind)
    volume = noise("float32", shape)
    image(volume, np.eye(4), image.header_class(endianness=byte_order)).to_filename(tmp_path / name)
    assert np.array_equal(shown_by(lightwell, name, "a NIfTI image"), volume[(..., *middle)].T)


ROWS = [[1.5, -2, 3e-5], [4, 5.25, 6], [7, 8, 9]]
PLAIN = "1.5,-2,3e-05\n4,5.25,6\n7,8,9\n"
TABLES = {
    "plain": PLAIN.encode(),
    "no last newline": PLAIN.strip().encode(),
    "names": f"x,y,z\n{PLAIN}".encode(),
    "quoted": b'"x, m","y\nz","z"\n"1.5","-2","3e-05"\n"4","5.25","6"\n"7","8","9"\n',
    "title": f"# Run 3, at noon\n\nx,y,z\n{PLAIN}\n\n".encode(),
    "excel": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "european": f"höhe,y,z\n{PLAIN}".replace(",", ";").replace(".", ",").encode("cp1252"),
    "tabs": PLAIN.replace(",", "\t").encode(),
    "spaces": PLAIN.replace(",", "  ").encode(),
    "padded": PLAIN.replace(",", ", ").encode(),
    "trailing commas": PLAIN.replace("\n", ",\n").encode(),
    "words": b"name,x,y,z\na,1.5,-2,3e-05\nb,4,5.25,6\nc,7,8,9\n",
    "index": b",x,y,z\n0,1.5,-2,3e-05\n1,4,5.25,6\n2,7,8,9\n",
    "numbered": b",0,1,2\n0,1.5,-2,3e-05\n1,4,5.25,6\n2,7,8,9\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_table(lightwell, tmp_path, name):
    (tmp_path / "input").write_bytes(TABLES[name])
    assert shown_by(lightwell, "input", "a CSV file").tolist() == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("loss\n3\n2.5\n1\n", [3, 2.5, 1]),
        ("1,2,3\n", [1, 2, 3]),
        (",2\n3,\n5,6\n", [[np.nan, 2], [3, np.nan], [5, 6]]),
        ("x,y\n1,2\n3,4\n5,\n", [[1, 2], [3, 4], [5, np.nan]]),
    ],
)
def test_small_table(lightwell, tmp_path, text, expected):
    (tmp_path / "input").write_text(text)
    assert np.array_equal(shown_by(lightwell, "input", "a CSV file"), expected, equal_nan=True)


@pytest.mark.parametrize("text", ["x,y\n1,oops\n3,4\n5,6\n", "1,2\n3,4\n5,oops\n"])
def test_stray_word_loses_no_row_or_column(lightwell, tmp_path, text):
    (tmp_path / "input").write_text(text)
    with pytest.raises(ValueError, match="oops"):
        shown_by(lightwell, "input", "a CSV file")


def test_table_longer_than_what_is_examined(lightwell, tmp_path):
    array = noise("int64", (300, 300)) >> 12
    np.savetxt(tmp_path / "input", array, "%d", ",")
    assert (tmp_path / "input").stat().st_size > 1 << 20
    assert np.array_equal(shown_by(lightwell, "input", "a CSV file"), array)


def test_table_is_also_known_by_its_name(lightwell, tmp_path):
    (tmp_path / "a.CSV").write_text("x,y\n")
    assert "it is a CSV file" in lightwell.refusal("a.CSV")


@pytest.mark.parametrize(
    "text",
    ["Dear all,\nsee run 3, at noon.\n", '{"abc": {"d": [1, 2, 3]}}', "<html>\n404\n</html>"],
)
def test_other_text_is_no_table(lightwell, tmp_path, text):
    (tmp_path / "input").write_text(text)
    assert lightwell.refusal("input").endswith("it is not a .npy, .npz or .safetensors file\n")


@pytest.mark.parametrize("name", [*NAMES, "/".join(["long" * 50] * 3)], ids=ascii)
def test_the_name_stays_text(lightwell, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(PLAIN)
    assert shown_by(lightwell, name, "a CSV file").tolist() == ROWS
