"""Percentiles as the black and white of a colour image, against NumPy's."""

import lightwell as lw
import numpy as np
import pytest
from support import noise, same


def drawn(x, size=None, dtype="uint8", **options):
    figure = lw.Figure(size, bare=True, deep_color=dtype == "float16")
    figure.image(x, **options)
    return figure.render(dtype).numpy()


def ends(colours, percentiles):
    vmin, vmax = np.nanpercentile(colours, list(percentiles)).tolist()
    return {"vmin": vmin, "vmax": vmax}


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int32", "float32", "float64"])
@pytest.mark.parametrize(
    "view",
    [{}, {"size": (11, 7)}, {"size": (80, 50), "interpolation": "bilinear"}, {"dtype": "float16"}],
)
def test_they_are_numpys(device, dtype, view):
    x = noise((23, 37, 3), dtype)
    expected = drawn(x, **view, **ends(x, (2, 90)))
    same(drawn(device.put(x), percentiles=(2, 90), **view), expected)
    same(drawn(device.put(x.transpose(2, 0, 1).copy()), percentiles=(2, 90), **view), expected)


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_they_follow_updates_and_leave_out_alpha_and_nan(device, copy):
    figure = lw.Figure((100, 90), bare=True)
    image = figure.image(device.put(noise((9, 9, 3))), percentiles=(10, 99), copy=copy)
    figure.render()
    x = noise((270, 300, 4), seed=1) + 500
    x[..., 3], x[5, 5, 1] = 1, np.nan
    image.update(device.put(x))
    same(figure.render(), drawn(x, (100, 90), **ends(x[..., :3], (10, 99))))


def test_a_given_end_wins(device):
    x = noise((23, 37, 3)) + 20
    found = ends(x, (5, 95))
    figure = lw.Figure(bare=True)
    image = figure.image(device.put(x), percentiles=(5, 95))
    for given in {"vmin": 18}, {"vmin": 1, "vmax": 30}, {"vmax": 21}, {}:
        image.set_clim(**given)
        same(figure.render(), drawn(x, **found | given))


def test_a_flat_image_keeps_its_colour(device):
    x = np.full((5, 6, 3), 90, "uint8")
    assert (drawn(device.put(x), percentiles=(2, 98))[..., :3] == 90).all()
