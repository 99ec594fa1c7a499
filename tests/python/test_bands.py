"""Bands, and lines and spans across a panel."""

import datetime
import warnings

import lightwell as lw
import numpy as np
import pytest
from support import gpu_library, same

WIDTH, HEIGHT = 60, 40
INK = {"color": "black", "alpha": 1}


def sheet(x=(0, WIDTH), y=(0, HEIGHT), **options):
    figure = lw.Figure((WIDTH, HEIGHT), bare=True, **options)
    figure.limits(x, y)
    return figure


def ink(figure):
    """From 0 to 1, with row 0 at the bottom."""
    return figure.render().numpy()[::-1, :, 3] / 255


def box(left, right, bottom, top):
    expected = np.zeros((HEIGHT, WIDTH))
    expected[bottom:top, left:right] = 1
    return expected


def area_between(x, low, high, fine=32):
    """The share of each pixel that lies between two lines over a rising x."""
    across, up = (np.arange(WIDTH * fine) + 0.5) / fine, (np.arange(HEIGHT * fine) + 0.5) / fine
    one, other = (np.interp(across, x, edge, np.nan, np.nan) for edge in (low, high))
    inside = (up[:, None] >= np.minimum(one, other)) & (up[:, None] <= np.maximum(one, other))
    return inside.reshape(HEIGHT, fine, WIDTH, fine).mean((1, 3))


@pytest.mark.parametrize("count", [2, 9, 500])
@pytest.mark.parametrize("step", [1, -1])
def test_a_band_covers_the_area_between_lines_that_cross(device, count, step):
    x = np.linspace(-7, 52.5, count)
    low, high = 18 + 9 * np.sin(x / 11), 44 - 0.6 * x
    figure = sheet()
    figure.band(*(device.put(each[::step].copy()) for each in (x, low, high)), **INK)
    # A slice is a quarter of a pixel wide, and reaches as far as the band does within it.
    np.testing.assert_allclose(ink(figure), area_between(x, low, high), atol=0.16)


def test_what_is_not_finite_makes_a_gap(device):
    x, low, high = np.arange(7) * 10.0, np.full(7, 5.0), np.full(7, 30.0)
    for array, bad in ((x, np.nan), (low, np.nan), (high, np.inf)):
        good, array[3] = array[3], bad
        figure = sheet()
        figure.band(*map(device.put, (x, low, high)), **INK)
        array[3] = good
        same(ink(figure), box(0, 20, 5, 30) + box(40, 60, 5, 30))
    figure = sheet()
    figure.band(device.put(x), device.put(np.where(x == 30, 5, np.nan)), device.put(high), **INK)
    same(ink(figure), box(30, 31, 5, 30) * 64 / 255)


def test_other_forms_and_types(device):
    figure = sheet()
    band = figure.band(device.put(np.full(11, 3, "int16")), device.put(np.full(11, 9, "f2")), **INK)
    same(ink(figure), box(0, 10, 3, 9))
    edges = device.put(np.array([[20, 2, 7], [30, 2, 7]], "float32"))
    band.update(edges[:, 0], edges[:, 1], edges[:, 2])
    same(ink(figure), box(20, 30, 2, 7))
    band.update(edges[:, 0], 0, edges[:, 2])
    same(ink(figure), box(20, 30, 0, 7))
    band.update(edges[:0, 0], edges[:0, 1], edges[:0, 2])
    assert not ink(figure).any()


def test_reversed_and_logarithmic_axes(device):
    x, low, high = (device.put(np.array(each, "f8")) for each in ([10, 30], [-1, 0], [10, 10]))
    figure = sheet((WIDTH, 0), (HEIGHT, 0))
    figure.band(x, low, high, **INK)
    same(ink(figure), box(30, 50, 30, 40))
    # What a log axis has no place for reaches its start, whichever way it runs.
    for y, expected in (((1, 1e4), box(10, 30, 0, 10)), ((1e4, 1), box(10, 30, 30, 40))):
        figure.limits((0, WIDTH), y)
        figure.set_yscale("log")
        same(ink(figure), expected)


def test_vast_values_stay_in_the_panel(device):
    values = np.array([0, 7, -1e-320, 3e9, 1e308, -1e308, np.nan, np.inf, 20])
    x, low, high = (device.put(each.ravel()) for each in np.meshgrid(values, values, values))
    figure = lw.Figure((37, 46), bare=True, rows=2)
    figure.limits((0, 1e-3), (0, 1e-3))
    figure.band(x, low, high, **INK)
    same(ink(figure)[:23], np.zeros((23, 37)))
    same(ink(figure)[23:], np.ones((23, 37)))


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_a_long_band_loses_no_peak_and_keeps_its_gaps(device, copy):
    count = 1_200_000  # Enough that a thread takes several samples.
    low, high = np.full(count, 10, "float32"), np.full(count, 20, "float32")
    high[302_345], low[600_000:800_000] = 35, np.nan
    figure = sheet((0, count))
    figure.band(device.put(low), device.put(high), copy=copy, **INK)
    expected = box(0, 30, 10, 20) + box(40, 60, 10, 20) + box(15, 16, 20, 35) * 64 / 255
    same(ink(figure), expected)

    figure.limits(x=(count / 4, count * 3 / 4))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        zoomed = ink(figure)
    assert ["approximate" in str(each.message) for each in caught] == [True] * (copy == "picture")
    same(zoomed[:20].round(), (box(0, 30, 10, 20) + box(50, 60, 10, 20))[:20])
    assert zoomed[34, 0] > 0


@pytest.mark.parametrize("count", [300, 1_100_000])
@pytest.mark.parametrize("gpu", ["cuda"])
def test_the_gpu_draws_the_bytes_of_the_cpu(gpu, count):
    torch, random = gpu_library("torch"), np.random.default_rng(0)
    x, low = np.sort(random.random(count)), np.cumsum(random.normal(size=count))
    low[random.integers(0, count, 20)] = np.nan
    figures = lw.Figure(), lw.Figure()
    figures[0].band(x, low, low / 2)
    figures[1].band(*(torch.tensor(each, device=gpu) for each in (x, low, low / 2)))
    for limits in ("auto", (x[100], x[104])):
        for figure in figures:
            figure.limits(x=limits)
        same(figures[1].render(), figures[0].render().numpy())


def test_a_borrowed_band_follows_its_arrays_and_a_snapshot_does_not(device):
    for copy, top in ((False, 30), (True, 10)):
        x, high = device.put(np.array([0.0, 60])), device.put(np.array([10.0, 10]))
        figure = sheet()
        figure.band(x, 0, high, copy=copy, **INK)
        figure.render()
        high[:] = 30
        same(ink(figure), box(0, 60, 0, top))


def test_limits_follow_what_is_drawn(device):
    figure = lw.Figure(bare=True)
    figure.band(
        *(device.put(np.array(each)) for each in ([1.0, 2, 9], [3.0, 4, -9], [7, 5, np.nan]))
    )
    assert figure.get_limits() == ((1, 2), (3, 7))
    line = figure.hline(-2)
    figure.vspan(-np.inf, 6)
    assert figure.get_limits() == ((1, 6), (-2, 7))
    line.update(11)
    assert figure.get_limits() == ((1, 6), (3, 11))


def test_bands_take_the_colours_of_lines_in_their_own_turn():
    figure = sheet()
    for _ in range(2):
        figure.clear()
        figure.band([0, 60], 0, 10, alpha=1)
        figure.line([0, 60], [15, 15], width=4)
        figure.line([0, 60], [25, 25], width=4)
        figure.band([0, 60], 30, 40, alpha=1)
        column = figure.render().numpy()[::-1, 30]
        same(column[[5, 35]], column[[15, 25]])
        assert (column[5] != column[35]).any()


def test_lines_and_spans_cover_whole_pixels_and_move(device):
    figure = sheet()
    figure.scatter(device.put(np.full((1, 2), -50.0)))  # It decides the figure's device.
    level, upright = figure.hline(7.3), figure.vline(20, width=2)
    same(ink(figure), np.maximum(box(0, 60, 7, 8), box(19, 21, 0, 40)))
    level.update(HEIGHT)
    upright.update(1e300)
    same(ink(figure), box(0, 60, 39, 40))
    figure.clear()
    level.update(5)
    span = figure.vspan(30, 9.8, alpha=1)
    figure.hspan(35, np.inf, alpha=1)
    same(ink(figure), np.maximum(box(10, 30, 0, 40), box(0, 60, 35, 40)))
    span.update(4.1, 4.2)
    same(ink(figure), np.maximum(box(4, 5, 0, 40), box(0, 60, 35, 40)))


def test_references_suit_a_figure_that_later_gets_arrays(device):
    figure = lw.Figure((WIDTH, HEIGHT), bare=True)
    figure.hline(10, color="red")
    figure.render()
    points = figure.scatter(device.put(np.array([[0.0, 0], [1, HEIGHT]])), size=0)
    same(figure.render().numpy()[::-1][10], np.tile([255, 0, 0, 255], (WIDTH, 1)))
    points.update(device.put(np.array([[0.0, 0], [1, 20]])))
    assert figure.get_limits()[1] == (0, 20)


def test_references_on_reversed_and_logarithmic_axes():
    figure = sheet((WIDTH, 0), (1, 1e4), scale=2)
    figure.set_yscale("log")
    figure.vline(10)
    figure.hline(-3)
    figure.hspan(-np.inf, 10, alpha=1)
    same(ink(figure), np.maximum(box(49, 51, 0, 40), box(0, 60, 0, 10)))


def test_each_hides_and_goes_like_any_layer():
    figure = sheet()
    for add in (
        lambda: figure.band([0, 9], 0, 9),
        lambda: figure.hline(5),
        lambda: figure.vspan(1, 9),
    ):
        layer = add()
        layer.visible = False
        assert not ink(figure).any()
        layer.visible = True
        assert ink(figure).any()
        layer.remove()
        assert not ink(figure).any()


def test_a_move_shows_with_its_step():
    figure = sheet()
    line = figure.hline(5.5)
    with figure.hold():
        line.update(9.5)
        same(ink(figure), box(0, 60, 5, 6))
    same(ink(figure), box(0, 60, 9, 10))


def test_dashes_and_opacity():
    rows = {}
    for dashes in ("solid", "dashed", "dotted", "dashdot"):
        figure = sheet()
        figure.hline(5.5, dashes=dashes, alpha=0.2)
        rows[dashes] = "".join({0: " ", 0.2: "-"}[each] for each in ink(figure)[5, :16])
    assert rows == {
        "solid": "----------------",
        "dashed": "--------    ----",
        "dotted": "--  --  --  --  ",
        "dashdot": "--------  --  --",
    }


def test_labels_make_a_legend():
    def picture(add):
        figure = lw.Figure((300, 200))
        figure.limits((0, 1), (0, 1))
        add(figure)
        return figure.render().numpy()

    red = {"color": "red", "alpha": 1, "label": "Red"}
    filled = picture(lambda figure: figure.band([5, 6], 5, 6, **red))
    same(picture(lambda figure: figure.vspan(5, 6, **red)), filled)
    solid = picture(lambda figure: figure.hline(5, **red))
    same(picture(lambda figure: figure.line([5, 6], [5, 6], **red)), solid)
    dashed = picture(lambda figure: figure.hline(5, dashes="dashed", **red))
    counts = [(each == [255, 0, 0, 255]).all(-1).sum() for each in (dashed, solid, filled)]
    assert 0 < counts[0] < counts[1] < counts[2]


def test_dates_make_a_date_axis():
    def picture(days, is_dated):
        figure = lw.Figure((300, 200))
        if not is_dated:
            figure.set_xscale("date")
        figure.vline(days[0]).update(days[1])
        figure.vspan(days[2], days[3])
        alone = figure.render().numpy()
        figure.clear()
        figure.band(days, 0, [1, 3, 2, 4])
        return np.stack([alone, figure.render().numpy()])

    dates = [datetime.date(1970, 1, 1) + datetime.timedelta(day) for day in range(20000, 20004)]
    same(picture(dates, True), picture(list(range(20000, 20004)), False))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda f: f.band([0, 1], [0, 1, 2], [0, 1]), ValueError, r"low must have shape \(2,\)"),
        (lambda f: f.band([0, 1], [[0, 1]]), ValueError, r"high must .* has \(1, 2\)"),
        (lambda f: f.band([[0, 1]], 0, 1), ValueError, r"x of shape \(N,\), not \(1, 2\)"),
        (lambda f: f.band(0, 1), ValueError, r"low or high of shape \(N,\)"),
        (lambda f: f.band([0, 1], None, [0, 1]), TypeError, "low is None"),
        (lambda f: f.band([0, 1], 0, 1, alpha=2), ValueError, "from 0 to 1"),
        (lambda f: f.hline(np.nan), ValueError, "y must be finite"),
        (lambda f: f.vline("3"), TypeError, "x must be a number"),
        (lambda f: f.vline(None), TypeError, "x must be a number"),
        (lambda f: f.hline(1, width=-1), ValueError, "width must be from 0 to 100"),
        (lambda f: f.hline(1, dashes="wavy"), ValueError, "dotted"),
        (lambda f: f.hspan(0, np.nan), ValueError, "edges must be numbers"),
        (lambda f: f.vline(-9).update(np.inf), ValueError, "x must be finite"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, words):
    figure = sheet()
    with pytest.raises(error, match=words):
        call(figure)
    assert not ink(figure).any()


@pytest.mark.parametrize("gpu", ["cuda"])
def test_a_place_on_the_gpu_is_refused_as_reading_it_would_wait(gpu):
    place = gpu_library("torch").ones((), device=gpu)
    with pytest.raises(TypeError, match="on a GPU"):
        sheet().hline(place)
