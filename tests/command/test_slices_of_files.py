"""Arrays with more axes than a picture has."""

import numpy as np
import pytest
from harness import both_devices, needs_address_limit, read_png
from oracle import colours, noise
from test_bad_files import SMALL_MEMORY


@pytest.mark.parametrize(
    ("shape", "options", "index"),
    [
        ((5, 6, 7), [], (3,)),
        ((2, 5, 6, 7), [], (1, -2)),
        ((5, 3, 6, 7), [], (4,)),
        ((3, 6, 7), ["--set", "channel_axis=none"], (2,)),
        ((5, 9, 3), ["--kind", "line"], (3,)),
        ((5, 40, 2), [], (1,)),
    ],
    ids=str,
)
def test_a_slice_looks_as_it_would_alone(lightwell, shape, options, index):
    array = np.random.default_rng(0).random(shape)
    options = *options, "--title=same", "--size=300x200"
    picture = lightwell.picture(array, *options, "--slice", ",".join(map(str, index)))
    np.testing.assert_array_equal(picture, lightwell.picture(array[index], *options))


@both_devices
def test_the_title_names_the_slice(lightwell):
    array = noise("float32", (2, 5, 6, 7))
    expected = lightwell.picture(array[1, 0], "--title=array.npy [1, 0]")
    np.testing.assert_array_equal(lightwell.picture(array, "--slice=1"), expected)


@needs_address_limit
def test_only_one_slice_of_a_large_file_is_loaded(lightwell):
    field = noise("float32", (512, 512))
    volume = np.lib.format.open_memmap(lightwell.directory / "a.npy", "w+", "f4", (8192, 512, 512))
    volume[5000] = field
    volume.flush()
    picture = lightwell.bare("a.npy", "--slice=5000", limits=SMALL_MEMORY)
    np.testing.assert_array_equal(picture, colours(field))


@pytest.mark.parametrize(
    ("save", "dtype", "order", "shape"),
    [
        (np.savez, ">f8", "C", (2, 1100, 64, 64)),
        (np.savez_compressed, "<f8", "C", (2, 1100, 64, 64)),
        (np.save, "<f8", "F", (2, 1100, 64, 64)),
        (np.save, "<c16", "F", (2, 6, 600, 600)),
    ],
    ids=["stored", "compressed", "far-apart", "close-together"],
)
def test_a_slice_of_a_large_file_in_any_form(lightwell, save, dtype, order, shape):
    array = np.zeros(shape, dtype, order)
    array[1, -1] = noise("float64", shape[2:]) * (1 + 2j if array.dtype.kind == "c" else 1)
    with open(lightwell.directory / "large", "wb") as file:
        save(file, array)
    picture = lightwell.bare("large", "--slice=1,-1")
    (lightwell.directory / "large").unlink()
    np.testing.assert_array_equal(picture, lightwell.bare(array[1, -1]))


def test_a_video_goes_through_every_further_axis(lightwell):
    array = noise("float32", (2, 5, 6, 7))
    assert lightwell.show(array, "--bare", "--record=%d.png", out=None).returncode == 0
    assert len(list(lightwell.directory.glob("*.png"))) == 10
    np.testing.assert_array_equal(read_png(lightwell.directory / "7.png"), colours(array[1, 2]))


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ((5, 6, 7), "--slice 5", "no slice 5 along axis 0, whose length is 5"),
        ((5, 6, 7), "--slice 1,1", "it has 1, not 2"),
        ((6, 7), "--slice 0", "it has 0, not 1"),
        ((5, 6, 7), "--slice 1,", "whole numbers"),
        ((0, 6, 7), "", "it has no frames"),
        ((5, 6, 7), "--slice 1 --record a%d.png", "takes no --slice"),
    ],
)
def test_refusal(lightwell, shape, options, cause):
    assert cause in lightwell.refusal(np.ones(shape), *options.split())
