"""Colour images, in every layout."""

import numpy as np
import pytest
from harness import on_devices
from matplotlib.cm import ScalarMappable
from oracle import FLOATS, assert_same, colours, noise

LAYOUTS = [
    f"{order},{axis}" for order in ("rgb", "bgr", "rgba", "bgra") for axis in ("first", "last")
]


def matplotlib_pixels(image):
    return ScalarMappable().to_rgba(image, bytes=True)


def stored_as(image, layout):
    order, axis = layout.split(",")
    image = image[..., ["rgba".index(letter) for letter in order]]
    return np.ascontiguousarray(np.moveaxis(image, 2, 0) if axis == "first" else image)


@on_devices("layout", LAYOUTS, cuda=["rgb,last", "bgra,first"])
def test_layouts(lightwell, layout):
    order = layout.split(",")[0]
    image = noise("uint8", (23, 37, len(order)))
    picture = lightwell.bare(stored_as(image, layout), "--channels", order)
    assert_same(picture, matplotlib_pixels(image), image)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_channels_option_settles_an_ambiguous_shape(lightwell, layout):
    image = noise("uint8", (3, 4, len(layout.split(",")[0])))
    picture = lightwell.bare(stored_as(image, layout), "--channels", layout)
    assert_same(picture, matplotlib_pixels(image))


def test_ambiguous_shape_has_its_channels_last(lightwell):
    image = noise("uint8", (3, 5, 4))
    assert_same(lightwell.bare(np.asfortranarray(image)), matplotlib_pixels(image))


def test_channels_on_an_axis_that_cannot_hold_them(lightwell):
    assert "first axis" in lightwell.refusal(np.ones((5, 6, 3)), "--channels", "first")


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("channels", [3, 4])
def test_floats_at_the_edges_of_bytes(lightwell, dtype, channels):
    edges = (np.arange(256) / 255).astype(dtype)
    rows = np.array([np.nextafter(edges, edges[0]), edges, np.nextafter(edges, edges[-1])] * 2)
    image = np.stack([np.roll(rows, 50 * channel, axis=1) for channel in range(channels)], axis=2)
    assert_same(lightwell.bare(image), matplotlib_pixels(image), image)


def test_floats_are_clipped_and_nan_is_transparent(lightwell):
    image = noise("float32", (23, 37, 3))
    image[2, 3, 1] = np.nan
    wanted = matplotlib_pixels(image.clip(0, 1))
    assert_same(lightwell.bare(image, "--vmin", "0", "--vmax", "1"), wanted, image)
    unasked = lightwell.show(image, "--bare")
    assert unasked.returncode == 0
    assert b"far above" in unasked.stderr
    assert b"vmin and vmax" in unasked.stderr


@pytest.mark.parametrize(("dtype", "white"), [("uint16", 65535), ("int32", 255), ("bool", 1)])
def test_full_brightness(lightwell, dtype, white):
    levels = (
        noise("uint8", (23, 37, 3)) if white > 1 else noise("bool", (23, 37, 3)) * np.uint8(255)
    )
    image = (levels.astype(int) * white // 255).astype(dtype)
    assert_same(lightwell.bare(image), matplotlib_pixels(levels), image)


def test_limits_set_black_and_white(lightwell):
    levels = noise("uint8", (23, 37, 3))
    picture = lightwell.bare(levels.astype("int16") * 4 - 20, "--vmin", "-20", "--vmax", "1000")
    assert_same(picture, matplotlib_pixels(levels))


@pytest.mark.parametrize("axis", [0, 2])
def test_one_channel_is_a_field(lightwell, axis):
    field = noise("float32")
    assert_same(lightwell.bare(np.expand_dims(field, axis)), colours(field))
