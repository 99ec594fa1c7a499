"""The wheel that explains directions and phases."""

import lightwell as lw
import numpy as np
import pytest
from support import same

GREY_DIRECTIONS = np.zeros((8, 8, 3), "float32")
BLACK_FIELD = np.zeros((8, 8), "complex64")


def coloured(pixels):
    return np.ptp(pixels[..., :3], axis=-1) > 40


def disc(side):
    """x and y at the centres of a square's pixels, from the top left, and those well inside."""
    x = (np.arange(side) + 0.5) / side * 2 - 1
    x, y = np.meshgrid(x, -x)
    return x, y, np.hypot(x, y) < 1 - 2 / side


def directions(x, y):
    polar, azimuth = np.pi * np.minimum(x * x + y * y, 1), np.arctan2(y, x)
    parts = np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)
    return lw.colorize(np.stack(parts, -1), kind="direction").numpy()


def phases(x, y):
    return lw.colorize(np.exp(1j * np.arctan2(y, x)), vmax=0.5).numpy()


def test_a_frame_has_the_colours_of_the_phases(device):
    figure = lw.Figure((500, 400))
    figure.image(device.put(BLACK_FIELD), vmax=1)
    pixels = figure.render().numpy()
    rows, columns = np.nonzero(coloured(pixels))
    wheel = pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    assert len(wheel) > 30 and columns.min() > 380
    x, y, inside = disc(len(wheel))
    same(wheel[inside], phases(x, y)[inside])


@pytest.mark.parametrize(("origin", "up"), [("lower", 1), ("upper", -1)])
def test_the_wheel_of_directions_turns_with_the_axes(origin, up):
    figure = lw.Figure((500, 400))
    figure.image(GREY_DIRECTIONS, kind="direction", origin=origin)
    (axes,) = figure.to_matplotlib().axes[0].child_axes
    wheel = np.asarray(axes.images[0].get_array())
    x, y, inside = disc(len(wheel))
    same(wheel[inside], directions(x, up * y)[inside])
    assert {text.get_text(): text.xy for text in axes.texts if text.get_text()} == {
        "x": (1, 0),
        "y": (0, up),
    }
    # Red is -y.
    pixels = figure.render().numpy().astype(int)
    redness = pixels[..., 0] - pixels[..., 1] - pixels[..., 2]
    assert (np.nonzero(redness > 150)[0].mean() - np.nonzero(coloured(pixels))[0].mean()) * up > 5


@pytest.mark.parametrize("kind", ["direction", "complex"])
def test_it_goes_with_the_colour_bar_and_the_layer(kind):
    figure = lw.Figure((400, 300))
    image = figure.image(GREY_DIRECTIONS if kind == "direction" else BLACK_FIELD, kind=kind)
    for mode, is_visible in ("own", True), ("none", True), ("own", False), ("own", True):
        figure.colorbar(mode)
        image.visible = is_visible
        is_shown = is_visible and mode == "own"
        assert coloured(figure.render().numpy()).any() == is_shown
        insets = figure.to_matplotlib().axes[0].child_axes
        assert sum(len(axes.images) for axes in insets) == is_shown
