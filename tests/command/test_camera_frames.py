"""A camera's frames in files."""

import numpy as np


def test_the_pairs_of_yuyv_are_no_axis_to_slice(lightwell):
    frames = np.random.default_rng(0).integers(0, 256, (3, 6, 8, 2), dtype="uint8")
    options = "--set", "format=yuyv", "--title=same", "--size=300x200"
    expected = lightwell.picture(frames[1].reshape(6, 16), *options)
    np.testing.assert_array_equal(lightwell.picture(frames[1], *options), expected)
    np.testing.assert_array_equal(lightwell.picture(frames, *options, "--slice", "1"), expected)
