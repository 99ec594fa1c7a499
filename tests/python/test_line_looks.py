"""Dashes, and lines of many series."""

import lightwell as lw
import numpy as np
import pytest
from support import noise, same


def sheet(width=200, height=100):
    """A pixel for each unit, centred on whole numbers."""
    figure = lw.Figure((width, height), bare=True)
    figure.limits((-0.5, width - 0.5), (height - 0.5, -0.5))
    return figure


def ink(device, x, y, figure=None, **options):
    figure = figure or sheet()
    figure.line(
        device.put(np.asarray(x, "float64")), device.put(np.asarray(y, "float64")), **options
    )
    return figure.render().numpy()[..., 3]


def words(alphas):
    return "".join("#" if alpha > 200 else " " if alpha < 60 else "." for alpha in alphas)


@pytest.mark.parametrize("count", [2, 57, 3000, 200_000])
@pytest.mark.parametrize(
    ("dashes", "period"),
    [("dashed", "########.    ."), ("dotted", "#.   ."), ("dashdot", "#########.   .#.   .")],
)
def test_dashes_do_not_depend_on_the_number_of_samples(device, count, dashes, period):
    along, level = np.linspace(10, 97, count), np.full(count, 20)
    expected = (period * 20)[:80]
    assert words(ink(device, along, level, width=2, dashes=dashes)[20, 10:90]) == expected
    assert words(ink(device, level, along, width=2, dashes=dashes)[10:90, 20]) == expected


@pytest.mark.parametrize("count", [300, 100_000])
def test_dashes_are_measured_along_a_circle(device, count):
    turn, radius = np.linspace(0, 2 * np.pi, count), 14 * 20 / (2 * np.pi)
    alphas = ink(
        device, 100 + radius * np.cos(turn), 50 + radius * np.sin(turn), dashes="dashed", width=2
    )

    def at(distance):
        angles = (np.arange(20) * 14 + distance) / radius
        place = np.rint([50 + radius * np.sin(angles), 100 + radius * np.cos(angles)])
        return alphas[tuple(place.astype(int))]

    assert at(3.5).min() > 200 and at(10.5).max() == 0


def test_a_pan_carries_the_dashes_along(device):
    x = np.linspace(-500, 700, 40)
    y, moved = 50 + 70 * np.sin(x / 40), sheet()
    moved.limits(x=(32.5, 232.5))
    one = ink(device, x, y, dashes="dashdot")[:, 33:].astype(int)
    other = ink(device, x, y, moved, dashes="dashdot")[:, :-33]
    assert one.max() == 255 and np.abs(one - other).max() <= 2


def test_dashes_hide_no_spike_and_no_lone_sample(device):
    x = np.linspace(0, 199, 100_000)
    y = 80 + noise(x.shape, "float64") / 100
    y[2000::2003] = 10
    alphas = ink(device, x, y, dashes="dotted")
    assert (alphas[12, np.rint(x[2000::2003]).astype(int)] > 128).all()
    lone = ink(device, [5, 6, 8, 9, 10], [5, np.nan, 5, np.nan, 5], dashes="dashed")
    assert lone[5, [5, 8, 10]].tolist() == [255] * 3


def test_faint_noise_does_not_close_the_breaks(device):
    x = np.linspace(0, 1999, 1_000_000)
    alphas = ink(device, x, 20 + noise(x.shape) / 60, sheet(2000, 40), dashes="dashed", width=2)
    assert 0.2 < np.mean(alphas[20] == 0) < 0.35


def test_dashes_survive_any_coordinate(device):
    values = [0, 7, -1e-320, 3e9, -1e38, 1.7e308, -1.7e308, np.nan, np.inf, 20]
    x, y = (each.ravel() for each in np.meshgrid(values, values))
    dashed, solid = (ink(device, x, y, dashes=dashes) for dashes in ("dashed", "solid"))
    assert dashed.any() and not dashed[solid == 0].any()


def crowd(kind):
    y = noise((60, 70), "float64") * 4 + 30
    x = np.arange(60.0)
    if kind == "gaps":
        y[noise(y.shape, seed=1) > 2] = np.nan
        y[7], y[30, ::3] = 1e300, -np.inf
    elif kind == "walks":
        y = 30 + (y - 30).cumsum(0) / 9
    elif kind == "uneven":
        x = np.abs(noise(x.shape, "float64")).cumsum() / 3 + x / 4
        x[20] = np.nan
    elif kind == "own x":
        x = (x[:, None] + noise(y.shape) / 30)[::-1].copy()
    elif kind == "wandering":
        x = 30 + noise(x.shape, "float64") * 5
    elif kind == "upright":
        x = x // 2
    return x, y


@pytest.mark.parametrize("options", [{}, {"alpha": 0.3, "width": 0.7}, {"width": 5}])
@pytest.mark.parametrize("limits", [(0, 59), (70, -200), (20.3, 21.1)])
@pytest.mark.parametrize("kind", ["gaps", "walks", "uneven", "own x", "wandering", "upright"])
def test_many_series_have_the_bytes_that_masks_give(device, kind, limits, options):
    x, y = crowd(kind)

    def picture(*arrays):
        figure = lw.Figure((101, 70), bare=True)
        figure.limits(limits, (0, 60))
        figure.line(*arrays, **options)
        return figure.render().numpy()

    # So many samples, though they are only gaps, are drawn through a mask for each series.
    padded = (np.concatenate([each, np.full((400, *each.shape[1:]), np.nan)]) for each in (x, y))
    expected = picture(*padded)
    assert expected.any()
    same(picture(device.put(x), device.put(y)), expected)
    if kind in ("gaps", "walks"):
        same(picture(device.put(y)), expected)


def test_series_past_one_batch_lie_on_top(device):
    y = np.full((2, 2500), 5.0)
    y[:, 1500:] = 15
    figure = sheet(2, 20)
    figure.line(device.put(y), color=["#ff0000", "#00ff00", "#0000ff"], width=2)
    assert figure.render().numpy()[[5, 15], 0].tolist() == [[0, 0, 255, 255], [255, 0, 0, 255]]
