"""Contours, against scikit-image's lines and matplotlib's bands."""

import gc
import itertools

import lightwell as lw
import numpy as np
import pytest
from front_ends import C, c_array
from matplotlib import colormaps
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from skimage.measure import find_contours
from support import gpu_library, noise, same

SIZE = 120, 90
RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def hills(rows=18, columns=24):
    y, x = np.mgrid[0 : 5 : rows * 1j, 0 : 7 : columns * 1j]
    return (np.sin(x + 0.3) * np.cos(y + 0.2) + 0.11 * x).astype("float32")


def draw(field, levels=10, size=SIZE, limits=None, **options):
    figure = lw.Figure(size, bare=True)
    figure.set_aspect("auto")
    figure.contour(field, levels, **options)
    if limits:
        figure.limits(*limits)
    return figure.render().numpy()


def ink(*arguments, **options):
    return draw(*arguments, color="red", **options)[..., 3] / 255


def exact_ink(field, levels, size=SIZE, limits=None, width=1, joins="low"):
    """Each pixel's coverage, by its distance from scikit-image's segments."""
    rows, columns = field.shape
    (left, right), (bottom, top) = limits or ((-0.5, columns - 0.5), (rows - 0.5, -0.5))
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    pixels, total = x + 1j * y, np.zeros(x.shape)
    for level in levels:
        nearest = np.full(x.shape, np.inf)
        for line in find_contours(field.astype("float64"), level, fully_connected=joins):
            points = (line[:, 1] - left) * size[0] / (right - left)
            points = points + 1j * (line[:, 0] - top) * size[1] / (bottom - top)
            for start, end in itertools.pairwise(points):
                share = ((pixels - start) / (end - start)).real.clip(0, 1)
                nearest = np.minimum(nearest, abs(pixels - start - share * (end - start)))
        total += (width / 2 + 0.5 - nearest).clip(0, 1)
    assert total.any()
    return total.clip(0, 1)


def close(actual, expected, within=0.006):
    np.testing.assert_allclose(actual, expected, atol=within)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int16", "int64"])
@pytest.mark.parametrize(("size", "width"), [(SIZE, 1), ((150, 50), 2.5), ((24, 18), 1)])
def test_lines_are_scikit_images(device, dtype, size, width):
    field, levels = (hills() * 1000).astype(dtype), [-350.5, 120.1, 1000.3]
    actual = ink(device.put(field), levels, size, width=width)
    close(actual, exact_ink(field, levels, size, width=width))


@pytest.mark.parametrize("shift", [0, 0.3, 0.5])
def test_a_line_many_elements_wide(device, shift):
    field, limits = hills(30, 40), ((shift - 0.5, shift + 39.5), (shift + 29.5, shift - 0.5))
    actual = ink(device.put(field), [0.2], (40, 30), limits, width=4)
    close(actual, exact_ink(field, [0.2], (40, 30), limits, 4))


def test_a_large_field_has_the_lines_of_its_means(device):
    field = hills(120, 160) + noise((120, 160)) / 100
    means = field.reshape(30, 4, 40, 4).mean((1, 3))
    close(ink(device.put(field), [0.1, 0.9], (40, 30)), exact_ink(means, [0.1, 0.9], (40, 30)))


def test_cells_that_split_elements_keep_the_lines_in_place(device):
    y, x = np.mgrid[:333, :333] - 166
    actual = ink(device.put(np.hypot(x, y)), [111], (90, 90), width=2)
    y, x = np.mgrid[:90, :90] - 44.5
    close(actual, (1.5 - abs(np.hypot(x, y) - 30)).clip(0, 1), 0.03)


@pytest.mark.parametrize("width", [0.5, 1, 3, 12])
def test_the_width_is_even_where_the_field_is_steep_or_flat(device, width):
    y, x = np.mgrid[:60, :60]
    # The slope across the line grows by a factor of 1e12 along it.
    field = ((x - 29.3) * 10 ** (y / 5 - 6)).astype("float32")
    close(ink(device.put(field), [0], (60, 60), width=width).sum(1)[1:-1], width, 0.01)
    cliff = device.put(x > 29)
    close(ink(cliff, [0.5], (60, 60), width=width).sum(1)[1:-1], width, 0.01)


@pytest.mark.parametrize(("level", "joins"), [(0.3, "high"), (0.7, "low")])
@pytest.mark.parametrize("field", [np.eye(2), 1 - np.eye(2)], ids=["falling", "rising"])
def test_a_saddle_joins_the_corners_on_the_side_of_its_mean(device, field, level, joins):
    close(ink(device.put(field), [level]), exact_ink(field, [level], joins=joins))


def test_a_plateau_on_a_level_has_a_line_only_where_the_field_rises(device):
    field = np.tile(np.float32([0, 1, 1, 1, 2, 2]), (4, 1))
    actual = ink(device.put(field), [1])
    close(actual, exact_ink(field, [1]))
    assert np.flatnonzero(actual[45]).tolist() == [69, 70]
    # As a float, a tenth is a little more than the level.
    assert np.flatnonzero(ink(device.put(field / 10), [0.1])[45]).tolist() == [29, 30]
    pit = np.float32([[1, 1, 1], [1, 0, 1], [1, 1, 1]])
    assert not ink(device.put(pit), [0]).any()


@pytest.mark.parametrize("hole", [np.nan, np.inf, -np.inf])
def test_nothing_is_drawn_beside_a_missing_element(device, hole):
    field = hills()
    field[6:9, 8:12] = np.nan
    expected, blank = exact_ink(field, [0, 0.5]), np.zeros(SIZE[::-1], bool)
    blank[28:47, 38:62] = True
    field[6:9, 8:12] = hole
    actual = ink(device.put(field), [0, 0.5])
    assert not actual[blank].any() and exact_ink(hills(), [0, 0.5])[blank].any()
    blank[27:48, 37:63] = True
    close(actual[~blank], expected[~blank])
    alpha = draw(device.put(field), filled=True)[..., 3]
    assert not alpha[28:47, 38:62].any() and (alpha[~blank] == 255).all()


def test_masked_elements_are_missing():
    hidden = hills() > 1.2
    same(draw(np.ma.array(hills(), mask=hidden)), draw(np.where(hidden, np.nan, hills())))


@pytest.mark.parametrize("shape", [(5, 7), (1, 1), (1, 9), (0, 4)])
@pytest.mark.parametrize("value", [3, np.nan])
def test_a_field_with_no_slope_has_no_lines(device, shape, value):
    field = device.put(np.full(shape, value, "float32"))
    assert lw.Figure().contour(field).get_levels() == []
    assert not draw(field).any() and not draw(field, [3]).any()
    filled = draw(field, filled=True)
    assert (filled == filled[0, 0]).all() and filled.any() == (value == 3 and 0 not in shape)


@pytest.mark.parametrize("span", [3, 1e-2, 1e-5, 1e-9])
def test_a_line_stays_straight_and_even_in_a_deep_zoom(device, span):
    field = hills()
    line = find_contours(field.astype("float64"), 0.1)[0]
    y, x = (line[3] + line[4]) / 2
    limits = (x - span, x + 0.7 * span), (y + span, y - 0.8 * span)
    close(ink(device.put(field), [0.1], limits=limits), exact_ink(field, [0.1], limits=limits))


def test_values_far_from_zero_keep_their_precision(device):
    steps = np.rint(hills() * 4)
    expected = exact_ink(steps, [1.3])
    close(ink(device.put(steps + np.float32(1e7)), [1e7 + 1.3]), expected)
    close(ink(device.put(steps.astype("float64") * 1e300), [1.3e300]), expected)


def test_extent_origin_and_strides(device):
    field, place = hills(), {"extent": (10, 34, -9, 9)}
    expected = exact_ink(field, [0.1])
    close(ink(device.put(field), [0.1], **place), expected)
    close(ink(device.put(field), [0.1], origin="lower", **place), expected[::-1])
    close(ink(device.put(field), [0.1], limits=((34, 10), (-9, 9)), **place), expected[:, ::-1])
    wide = hills(70, 200)
    same(draw(device.put(wide.T.copy()).T[:, ::2]), draw(wide[:, ::2].copy()))
    assert not draw(device.put(field), limits=((100, 200), (0, 1)), filled=True).any()
    ramp = np.arange(24, dtype="float32")
    vast = np.broadcast_to(ramp, (1 << 30, 24))
    same(draw(vast, [7.5])[5:-5], draw(np.tile(ramp, (18, 1)), [7.5])[5:-5])


@pytest.mark.parametrize(
    ("ends", "count", "expected"),
    [
        ((0, 1), 10, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]),
        ((-1.1, 1.1), 10, [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1]),
        ((0, 1), 1, [0.5]),
        ((0, 0.3), 2, [0.1, 0.2]),
        ((273, 312), 4, [280, 290, 300, 310]),
        ((1e-9, 7e-9), 3, [2e-9, 4e-9, 6e-9]),
    ],
)
def test_round_levels(device, ends, count, expected):
    field = device.put(np.linspace([ends[0]] * 3, ends[1], 9, dtype="float32"))
    assert lw.Figure().contour(field, count).get_levels() == expected
    same(ink(field, count), ink(field, expected))


def test_round_levels_are_between_half_as_many_and_as_many():
    random, contour = np.random.default_rng(0), lw.Figure().contour(hills())
    for count in random.integers(1, 257, 200).tolist() + [1, 2, 3] * 30:
        low = random.normal()
        ends = np.array([[low, low + random.exponential()]]) * 10.0 ** random.integers(-300, 300)
        contour.update(ends)
        contour.set_levels(count)
        levels = contour.get_levels()
        assert max(count // 2, 1) <= len(levels) <= count, (ends, count)
        assert ends[0, 0] < levels[0] and levels[-1] < ends[0, 1]


def test_levels_go_by_the_whole_field_or_by_the_limits_given(device):
    field, part = device.put(hills()), ((3, 9), (8, 2))
    levels = lw.Figure().contour(field).get_levels()
    same(ink(field, 10, limits=part), ink(field, levels, limits=part))
    same(ink(field, 3, vmin=0, vmax=2), ink(field, [1.5, 0.5, 1, 1]))


def test_panels_that_share_a_bar_share_their_levels(device):
    def picture(**options):
        figure = lw.Figure((400, 180), columns=2, colorbar="shared")
        for column, high in enumerate((1, 4)):
            figure[0, column].contour(device.put(np.linspace([0] * 9, high, 9)), **options)
        return figure.render().numpy()

    same(picture(levels=7), picture(levels=np.arange(1, 8) / 2, vmin=0, vmax=4))


def test_lines_by_value_have_the_colour_of_their_level(device):
    ramp = device.put(np.tile(np.arange(12, dtype="float32"), (9, 1)))
    row = draw(ramp, [2, 4, 10], width=2, cmap="magma")[45]
    same(row[[25, 45, 105]], colormaps["magma"]([0, 0.25, 1.0], bytes=True))


@pytest.mark.parametrize("field", [hills(), noise((6, 8)) / 3], ids=["smooth", "saddles"])
def test_bands_are_matplotlibs(device, field):
    levels, (rows, columns) = [-0.5, 0, 0.5, 1], field.shape
    colours = colormaps["viridis"](np.linspace(0.1, 0.9, 5), bytes=True)
    limits = (0, columns - 1), (rows - 1, 0)
    finer = 8
    figure = Figure(np.divide(SIZE, 10), dpi=10 * finer)
    axes = figure.add_axes((0, 0, 1, 1), xlim=limits[0], ylim=limits[1])
    axes.set_axis_off()
    axes.contourf(field, [-99, *levels, 99], colors=colours / 255)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    expected = np.reshape(canvas.buffer_rgba(), (SIZE[1], finer, SIZE[0], finer, 4)).mean((1, 3))
    actual = draw(device.put(field), levels, limits=limits, filled=True)
    error = abs(actual - expected)[1:-1, 1:-1]
    assert error.max() < 32 and error.mean() < 0.6, (error.max(), error.mean())


def test_bands_in_one_colour_grow_more_opaque(device):
    ramp = device.put(np.tile(np.arange(12, dtype="float32"), (9, 1)))
    close(ink(ramp, [3, 8], filled=True, alpha=0.8)[45, [0, 60, 119]], [0, 0.4, 0.8])


def bar_of(add):
    """The middle column of the colour bar, from the top, and the whole picture."""
    figure = lw.Figure((320, 300))
    add(figure)
    picture = figure.render().numpy()
    is_coloured = np.ptp(picture[..., :3], axis=2) > 20
    column = np.flatnonzero(is_coloured.sum(0) > 100)[-1] - 4
    rows = np.flatnonzero(is_coloured[:, column])
    return picture[rows[0] : rows[-1] + 1, column]


def places_of(colour, bar):
    return 1 - (np.flatnonzero((bar == colour).all(1))[::-1] + 0.5) / len(bar)


@pytest.mark.parametrize("copy", [True, "picture"])
@pytest.mark.parametrize("on_host", [False, True])
def test_lines_mark_the_bar_of_the_image_underneath(device, copy, on_host):
    field = np.linspace([1] * 520, 100, 520, dtype="float32")
    own = field if on_host else device.put(field)

    def add(figure, marks=True, norm="linear"):
        figure.image(device.put(field), norm=norm, vmin=0 if norm == "linear" else 1)
        figure.contour(own, 4, color="red", marks=marks, copy=copy)
        figure.contour(own, [-5, 10, 500], color="#00ff00", marks=marks, copy=copy)

    bar, plain = bar_of(add), bar_of(lambda figure: add(figure, marks=False))
    close(places_of(RED, bar), [0.2, 0.4, 0.6, 0.8])
    close(places_of(GREEN, bar), [0.1])
    assert (bar != plain).any(1).sum() == 5
    close(places_of(GREEN, bar_of(lambda figure: add(figure, norm="log"))), [0.5])


@pytest.mark.parametrize(
    ("kind", "how"),
    [
        ("image", {"cmap": "magma"}),
        ("image", {"coordinates": (np.arange(24), np.arange(18))}),
        ("contour", {"filled": True}),
    ],
)
def test_lines_over_an_image_or_bands_have_the_colour_of_text(kind, how):
    def picture(**options):
        figure = lw.Figure((320, 240))
        getattr(figure, kind)(hills(), **how)
        figure.contour(hills(), extent=(-0.5, 23.5, 17.5, -0.5), **options)
        return figure.render().numpy()

    same(picture(), picture(color="#18181c"))
    assert (picture() != picture(marks=False)).any()


def test_lines_do_not_mark_a_bar_of_speeds():
    def picture(marks):
        figure = lw.Figure((320, 240))
        figure.image(hills())
        figure.streamlines(hills() + 0.1j, cmap="magma")
        figure.contour(hills(), marks=marks)
        return figure.render().numpy()

    same(picture(True), picture(False))


@pytest.mark.parametrize("copy", [True, "picture"])
def test_the_bar_of_bands_has_their_colours(device, copy):
    field = device.put(np.linspace([0] * 520, 4, 520, dtype="float32"))
    bar = bar_of(lambda figure: figure.contour(field, 3, filled=True, copy=copy))
    for band, colour in enumerate(colormaps["viridis"](np.arange(1, 8, 2) / 8, bytes=True)):
        close(places_of(colour, bar)[[0, -1]], [band / 4, (band + 1) / 4], 0.01)


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize("limits", [None, ((100, 130), (90, 70))], ids=["all", "zoomed"])
def test_every_copy_mode_draws_the_same_with_no_wait(device, filled, limits):
    first, second = hills(520, 530), hills(520, 530)[::-1] * 3
    pictures = []
    for copy in (True, False, "picture"):
        figure = lw.Figure((240, 180))
        if limits:
            figure.limits(*limits)
        contour = figure.contour(device.put(first), 30, filled=filled, copy=copy)
        frame = figure.render()
        field = device.put(second.copy())
        gc.collect()
        before = lw.counters()
        with figure.hold():
            contour.update(field)
        frame = [frame, figure.render()]
        spent = lw.counters() - before
        assert (spent.host_waits, spent.host_bytes) == (0, 0), copy
        pictures.append(frame[1].numpy())
        assert (pictures[-1] != frame[0].numpy()).any()
    same(pictures[1], pictures[0])
    same(pictures[2], pictures[0])


def test_a_kept_picture_is_approximate_in_another_view(device):
    field, part = hills(520, 530), ((100, 400), (400, 100))
    figure = lw.Figure((90, 90), bare=True)
    contour = figure.contour(device.put(field), color="red", copy="picture")
    assert contour.get_levels() == lw.Figure().contour(field).get_levels()
    figure.limits(*part)
    with pytest.warns(Warning, match="approximate"):
        rough = figure.render().numpy()[..., 3] / 255
    close(rough, ink(field, 10, (90, 90), part), 0.3)


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize("dtype", ["float32", "float64", "uint8"])
@pytest.mark.parametrize("shape", [(9, 13), (700, 900)])
def test_cuda_has_the_same_bytes(filled, dtype, shape):
    torch = gpu_library("torch")
    field = noise(shape, dtype)
    field[3:5, 4:7] = 0 if dtype == "uint8" else np.nan

    def picture(array):
        figure = lw.Figure((400, 300))
        figure.contour(array, 40, filled=filled, width=1.5)
        return figure.render().numpy()

    same(picture(torch.from_numpy(field).cuda()), picture(field))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"levels": 0}, ValueError, "1 to 256 levels, not 0"),
        ({"levels": []}, ValueError, "1 to 256 levels, not 0"),
        ({"levels": 257}, lw.TooLargeError, "1 to 256 levels, not 257"),
        ({"levels": [1, np.nan]}, ValueError, "must be finite"),
        ({"levels": "ten"}, TypeError, "a count or a list"),
        ({"levels": [[1, 2]]}, TypeError, "levels"),
        ({"width": 0}, ValueError, "width of contours"),
        ({"field": noise((4, 4, 3))}, ValueError, "2 dimensions"),
        ({"field": np.ones((4, 4), complex)}, TypeError, "real numbers"),
    ],
)
def test_bad_input_changes_nothing(arguments, error, words):
    figure = lw.Figure(SIZE)
    figure.contour(hills())
    before = figure.render().numpy()
    with pytest.raises(error, match=words):
        figure.contour(**{"field": hills()} | arguments)
    same(figure.render(), before)


def test_c_takes_a_count_or_one_level_and_updates(tmp_path):
    for levels in (3, 0.5):
        c, expected, field = C(), lw.Figure(SIZE), hills()
        figure = c.figure(size=SIZE)
        c.call("contour_update", c.plot(figure, "contour", noise(), levels=levels), c_array(field))
        expected.contour(field, levels)
        same(c.picture(figure, tmp_path), expected.render().numpy())


def test_a_stack_of_fields_gets_a_slider():
    with lw.show(noise((3, 8, 9)), kind="contour", headless=True, size=SIZE) as view:
        assert list(view.figure.controls) == ["axis 0"]


def test_a_board_shows_contours():
    with lw.Board("run", where=None, size=(240, 180)) as board:
        board.add("height", "contour", levels=[0.5], color="red", width=3)
        board.update(height=hills(), now=True)
        assert (board.figure.render().numpy() == RED).all(2).sum() > 100


@pytest.mark.parametrize("kind", ["contour", "streamlines", "arrows"])
def test_a_field_over_an_image_with_coordinates_needs_an_extent(kind):
    field = hills() if kind == "contour" else hills() + 1j
    figure = lw.Figure((320, 240))
    with figure.hold():
        image = figure.image(hills(), coordinates=(None, np.geomspace(1, 9, 18)))
        with pytest.raises(lw.ArgumentError, match="cannot follow an image's coordinates"):
            getattr(figure, kind)(field)
    before, limits = figure.render().numpy(), figure.get_limits()
    layer = getattr(figure, kind)(field, extent=(2, 20, 2, 8))
    assert (figure.render().numpy() != before).any()
    assert figure.get_limits() == limits
    layer.remove()
    same(figure.render().numpy(), before)
    image.remove()
    getattr(figure, kind)(field)
