"""Images on uneven and log axes, against matplotlib's `pcolormesh` and sums by area."""

import warnings

import lightwell as lw
import numpy as np
import pytest
from front_ends import SIZE, C, c_array, c_options
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from support import colours, noise, same


def uneven(count, seed=0):
    return 1 + np.cumsum(np.random.default_rng(seed).uniform(1, 4, count))


def bare(values, coordinates, size=(160, 120), log="", limits=None, **options):
    figure = lw.Figure(size, bare=True)
    if "x" in log:
        figure.set_xscale("log")
    if "y" in log:
        figure.set_yscale("log")
    if limits:
        figure.limits(*limits)
    return figure, figure.image(values, coordinates=coordinates, **options)


def drawn(*arguments, **options):
    return bare(*arguments, **options)[0].render().numpy()


def by_pcolormesh(values, x, y, log="", limits=None):
    figure = Figure((1.6, 1.2), 100, facecolor="none")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.set(**{f"{axis}scale": "log" for axis in log})
    axes.pcolormesh(x, y, values, antialiased=False, snap=True)
    if limits:
        axes.set(xlim=limits[0], ylim=limits[1])
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.array(canvas.buffer_rgba())
    return np.where(pixels[..., 3:] > 0, pixels, 0), (axes.get_xlim(), axes.get_ylim())


def assert_near(actual, expected):
    """Rounding may move a pixel to the next colour."""
    np.testing.assert_allclose(actual.astype(int), expected.astype(int), rtol=0, atol=3)


def overlaps(edges, pixels):
    """How much of each element lies in each pixel."""
    sides = np.linspace(edges[0], edges[-1], pixels + 1)[:, None]
    return np.maximum(np.minimum(edges[1:], sides[1:]) - np.maximum(edges[:-1], sides[:-1]), 0)


@pytest.mark.parametrize("log", ["", "xy"])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("more", [0, 1], ids=["centres", "edges"])
def test_it_matches_pcolormesh(device, more, step, log):
    values, x, y = noise((7, 9)), uneven(9 + more)[::step].copy(), uneven(7 + more, 1)
    expected, limits = by_pcolormesh(values, x, y, log)
    figure, _ = bare(device.put(values), (device.put(x), device.put(y)), log=log)
    assert_near(figure.render().numpy(), expected)
    np.testing.assert_allclose(figure.get_limits(), limits)


@pytest.mark.parametrize("limits", [((-5.1, 40), (30, -3.2)), ((14, 6.1), (5, 9.1))])
def test_any_view_matches_pcolormesh(device, limits):
    values, x, y = noise((7, 9)), uneven(10), uneven(8, 1)[::-1]
    expected, _ = by_pcolormesh(values, x, y, limits=limits)
    assert_near(drawn(device.put(values), (x, y), limits=limits), expected)


def test_a_positive_extent_suits_log_axes(device):
    values = noise((7, 9))
    expected, _ = by_pcolormesh(values, np.linspace(2, 50, 10), np.linspace(9, 1, 8), "xy")
    assert_near(drawn(device.put(values), None, log="xy", extent=(2, 50, 1, 9)), expected)
    with pytest.raises(lw.ArgumentError, match="coordinates or a positive extent"):
        bare(values, (uneven(9), None), log="xy")


def test_an_extent_that_turns_negative_leaves_a_log_axis_as_if_empty():
    figure, image = bare(noise((7, 9)), None, log="x", extent=(2, 50, 1, 9))
    image.set_extent((-5, -1, 1, 9))
    assert (
        figure.get_limits()[0] == bare(noise((7, 2)), ([-2, -1], None), log="x")[0].get_limits()[0]
    )


def test_a_log_axis_starts_at_the_first_positive_edge(device):
    figure, _ = bare(device.put(noise((5, 3))), (None, device.put(np.arange(5) * 10)), log="y")
    np.testing.assert_allclose(figure.get_limits(), [(-0.5, 2.5), (5, 45)])
    assert figure.render().numpy()[..., 3].all()


@pytest.mark.parametrize("reduce", ["mean", "min", "max", "extreme"])
def test_crowded_elements_are_reduced_by_area(device, reduce):
    # The first pixel holds over half of each axis.
    x, y = np.geomspace(1, 1e6, 701), np.geomspace(1, 1e5, 501)
    values = noise((500, 700)) + np.linspace(-4, 4, 700, dtype="float32")
    across, down = overlaps(x, 16), overlaps(y, 12)[::-1]
    if reduce == "mean":
        expected = down @ values @ across.T / np.outer(down.sum(1), across.sum(1))
    else:
        pick = {"min": np.min, "max": np.max, "extreme": lambda a: a.flat[abs(a).argmax()]}[reduce]
        expected = np.array([[pick(values[r > 0][:, c > 0]) for c in across] for r in down])
    actual = drawn(device.put(values), (x, y), (16, 12), reduce=reduce, vmin=-16, vmax=16)
    assert_near(actual, colours(expected, -16, 16))
    same(actual, drawn(values, (x, y), (16, 12), reduce=reduce, vmin=-16, vmax=16))


@pytest.mark.parametrize("dtype", ["uint8", "float16", "int32", "float64"])
def test_crowded_colours_are_averaged_by_area(device, dtype):
    x, y = np.geomspace(1, 1e6, 201), np.geomspace(1, 1e3, 151)
    ramps = np.mgrid[:150, :200].transpose(1, 2, 0)
    values = np.dstack([ramps, noise((150, 200), "uint8")]).astype(dtype)
    across, down = overlaps(x, 16), overlaps(y, 12)[::-1]
    sums = down @ values.astype(float).transpose(2, 0, 1) @ across.T
    expected = (sums / np.outer(down.sum(1), across.sum(1))).transpose(1, 2, 0)
    actual = drawn(device.put(values), (x, y), (16, 12), vmax=255)
    np.testing.assert_allclose(actual[..., :3], expected, rtol=0, atol=1.1)
    same(actual, drawn(values, (x, y), (16, 12), vmax=255))


@pytest.mark.parametrize("hole", [np.nan, np.inf])
def test_crowded_cells_leave_out_many_holes(device, hole):
    x, y = np.geomspace(1, 1e3, 401), np.geomspace(1, 1e3, 301)
    values = noise((300, 400)) + np.linspace(-8, 8, 400, dtype="float32")
    present = np.random.default_rng(1).random(values.shape) > 0.1
    across, down = overlaps(x, 8), overlaps(y, 6)[::-1]
    expected = (down @ (values * present) @ across.T) / (down @ present @ across.T)
    values[~present] = hole
    actual = drawn(device.put(values), (x, y), (8, 6), vmin=-16, vmax=16)
    assert_near(actual, colours(expected, -16, 16))
    same(actual, drawn(values, (x, y), (8, 6), vmin=-16, vmax=16))


def with_holes(share):
    values = noise((96, 128))
    values[np.random.default_rng(1).random(values.shape) < share] = np.nan
    values[5, 7] = np.inf
    return values


KINDS = {
    "a few NaNs": (with_holes(0.0003), {}),
    "many NaNs": (with_holes(0.3), {}),
    "masked": (np.ma.masked_invalid(with_holes(0.5)), {}),
    "phases": (noise((96, 128)) % 1, {"cmap": "twilight"}),
    "classes": (noise((96, 128), "int32") % 3, {"cmap": ["red", "green", "blue"]}),
    "doubles": (noise((128, 96), "float64").T, {"percentiles": (5, 95), "alpha": 0.5}),
    "colours": (noise((96, 128, 4), "uint8"), {}),
    "complex": ((noise((96, 128)) + 1j * noise((96, 128), seed=1)).astype("complex64"), {}),
    "directions": (noise((96, 128, 3)), {"kind": "direction"}),
    "bilinear": (with_holes(0.05)[:6, :8], {"interpolation": "bilinear"}),
    "broadcast": (np.broadcast_to(noise((1, 128)), (96, 128)), {}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_even_coordinates_give_the_plain_picture(device, kind):
    values, options = KINDS[kind]
    coordinates = np.arange(values.shape[1]), np.arange(values.shape[0])
    given = values if kind in ("masked", "broadcast") else device.put(values)
    actual = drawn(given, coordinates, (32, 24), **options)
    assert_near(actual, drawn(given, None, (32, 24), origin="lower", **options))
    same(actual, drawn(values, coordinates, (32, 24), **options))


def test_a_thin_element_at_the_edge_is_not_lost(device):
    x = np.append(0, np.geomspace(1e-30, 1, 40))
    values = np.zeros((1, 40), "float32")
    values[0, 0] = 1
    for limits in (0, 1), (-0.55, 1), (-1e9, 2e9):
        pixels = drawn(device.put(values), (x, None), (10, 1), limits=(limits, None), reduce="max")
        assert (pixels == colours(values)[0, 0]).all(axis=-1).sum() == 1, limits


def test_interpolation_leans_on_a_thin_element_that_no_pixel_picks(device):
    x, values = np.array([0, 0.01, 10, 19.99, 20]), np.array([[0.5, 1, 0, 0.7]], "float32")
    expected = np.interp(np.arange(20) + 0.5, (x[1:] + x[:-1]) / 2, values[0])[None]
    pixels = drawn(
        device.put(values), (x, None), (20, 1), reduce="nearest", interpolation="bilinear"
    )
    assert_near(pixels[:, 1:-1], colours(expected, 0, 1)[:, 1:-1])


def test_what_lies_beyond_it_stays(device):
    figure = lw.Figure((40, 10), bare=True, deep_color=True)
    figure.image(device.put(noise((10, 40))))
    before = figure.render("float16").numpy()
    holes = device.put(np.full((10, 2), np.nan))
    figure.image(holes, coordinates=([9.5, 12, 19.5], None), nan_color="#ff00ff")
    before[:, 10:20] = 1, 0, 1, 1
    figure.set_aspect("auto")
    same(figure.render("float16"), before)


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_updates_keep_or_replace_the_coordinates(device, copy):
    first, second = noise((500, 600)), noise((500, 600), seed=1)
    x, y, other = uneven(600), uneven(501), np.geomspace(1, 9, 601)
    figure, image = bare(device.put(first), (device.put(x), y), log="y", copy=copy)
    same(figure.render(), drawn(first, (x, y), log="y"))
    with figure.hold():
        image.update(device.put(second), coordinates=(device.put(other), y))
    same(figure.render(), drawn(second, (other, y), log="y"))

    again = device.put(first)
    for _ in range(3):
        before = lw.counters()
        image.update(again)
        frame = figure.render()
        cost = lw.counters() - before
        same(frame, drawn(first, (other, y), log="y"))
    assert (cost.host_waits, cost.host_bytes, cost.allocations) == (0, 0, 0)

    figure.set_yscale("linear")
    image.update(again, coordinates=(None, None))
    same(figure.render(), drawn(first, None))


def test_a_grid_that_moves_stops_allocating(device):
    values = device.put(noise((7, 9)))
    # Limits that follow the grid wait only if the GPU is behind, and their first wait allocates.
    limits = (0, 30), (7, -1)
    figure, image = bare(values, None, limits=limits)
    frame = device.put(np.zeros((120, 160, 4), "uint8"))
    for seed in range(5):
        x = device.put(uneven(9, seed))
        before = lw.counters()
        image.update(values, coordinates=(x, None))
        figure.render_into(frame)
        cost = lw.counters() - before
        same(device.get(frame), drawn(noise((7, 9)), (uneven(9, seed), None), limits=limits))
    assert (cost.allocations, cost.host_waits) == (0, 0)


def test_a_picture_is_approximate_in_another_view(device):
    values = np.add.outer(np.arange(300), np.arange(2000)).astype("float32")
    coordinates, limits = (uneven(2000), uneven(300)), ((100, 3000), (900, 50))
    figure, _ = bare(device.put(values), coordinates, copy="picture")
    figure.limits(*limits)
    with pytest.warns(Warning, match="approximate"):
        assert_near(figure.render().numpy(), drawn(values, coordinates, limits=limits))


def test_a_live_picture_stays_exact_while_its_grid_scrolls(device):
    values, x, y = noise((500, 600)), uneven(600), uneven(501)
    figure, image = bare(device.put(values), (x, y), log="y", copy="picture")
    with figure.show(headless=True) as view:
        view.flush()
        for shift in 40, 80:
            image.update(device.put(values), coordinates=(x + shift, y))
            view.flush()
            same(figure.render(), drawn(values, (x + shift, y), log="y"))


def test_coordinates_on_a_device_serve_an_array_on_the_host(device):
    values, x = noise((7, 9)), uneven(9).astype("float32")
    same(drawn(values, (device.put(x), None)), drawn(values, (x, None)))


@pytest.mark.parametrize(
    ("coordinates", "words"),
    [
        (([1, 2], None), r"3 columns, so its x coordinates must be centres of shape \(3,\)"),
        ((None, np.ones((2, 3))), r"edges of shape \(3,\), and they have \(2, 3\)"),
        (([1, 3, 2], None), "x coordinates must be finite, and rise or fall"),
        ((None, [1, np.nan, 3]), "y coordinates must be finite"),
        (([1, 2, np.inf], None), "must be finite"),
        (([2, 2, 2], None), "rise or fall"),
        (np.arange(3), "is a pair"),
    ],
)
def test_bad_coordinates_say_why_and_change_nothing(coordinates, words):
    figure, image = bare(noise((2, 3)), ([1, 2, 4], None))
    before = figure.render().numpy()
    with pytest.raises(lw.ArgumentError, match=words):
        image.update(noise((2, 3), seed=1), coordinates=coordinates)
    with pytest.raises(lw.ArgumentError, match="are for 3 columns, and this array has 2"):
        image.update(noise((2, 2)))
    same(figure.render(), before)


def test_coordinates_out_of_order_draw_nothing(device):
    values, x = device.put(noise((2, 3))), device.put(np.array([1.0, 3, 2]))
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        try:
            assert not drawn(values, (x, None)).any()
        except lw.ArgumentError as error:
            assert device.name == "cpu"
            warnings.warn(str(error), stacklevel=1)
    assert ["rise or fall" in str(each.message) for each in told] == [True]


def test_odd_shapes():
    assert not drawn(np.zeros((0, 3)), ([1, 2, 4], [])).any()
    assert bare(noise((1, 1)), ([5], [1, 3]))[0].get_limits() == ((4.5, 5.5), (1, 3))
    # An element with no width is not shown.
    values = np.array([[0, 9, 1]], "float32")
    pixels = drawn(values, ([0, 1.1, 1.1, 2], None), (2, 1), reduce="max")
    same(pixels, colours(values)[:, ::2])


def test_show_takes_two_columns_with_coordinates_for_an_image():
    values, coordinates = noise((9, 2)), ([1, 2, 5], None)
    with lw.show(
        values, coordinates=coordinates, size=(160, 120), bare=True, headless=True
    ) as view:
        same(view.figure.render(), drawn(values, coordinates))


def test_dates_make_a_date_axis():
    days = np.array(["2024-01-01", "2024-01-02", "2024-02-01"], "datetime64[D]")
    figure = lw.Figure()
    figure.image(noise((2, 2)), coordinates=(days, None))
    assert "Jan" in " ".join(t.get_text() for t in figure.to_matplotlib().axes[0].get_xticklabels())


def test_c_draws_the_same(tmp_path):
    values, x, y = noise((7, 9)), uneven(9).astype("float32"), uneven(8).astype("float32")
    c, ours = C(), lw.Figure(SIZE)
    theirs = c.figure()
    arrays = c_array(values), c_array(x), None
    layer = c.make("figure_uneven_image", theirs, *arrays, c_options(88, {}))
    image = ours.image(values, coordinates=(x, None))
    same(ours.render(), c.picture(theirs, tmp_path))
    c.call("uneven_image_update", layer, c_array(values), None, c_array(y))
    image.update(values, coordinates=(None, y))
    same(ours.render(), c.picture(theirs, tmp_path))
