"""Streamlines, against the exact ones of fields that have a stream function."""

import gc

import lightwell as lw
import numpy as np
import pytest
from front_ends import C, c_array
from scipy import ndimage
from support import colours, gpu_library, noise, same

SIDE = 240
PLACE = {"extent": (-1, 1, -1, 1), "origin": "lower"}


def centres(rows, columns):
    """x and y of elements that fill the square from -1 to 1."""
    return np.meshgrid(*((np.arange(count) + 0.5) * 2 / count - 1 for count in (columns, rows)))


X, Y = centres(100, 100)


def vortex(x=X, y=Y):
    """Lamb and Oseen's: it turns as a body at the middle, and ever more slowly further out."""
    square = x * x + y * y
    return np.stack([-y, x]) * -np.expm1(-square / 0.1) / square


def eddies(x=X, y=Y, time=0.0):
    """A stream function, and its field."""
    waves = np.random.default_rng(1).uniform(-4, 4, (6, 4, 1, 1))
    a, b, start, rate = waves.transpose(1, 0, 2, 3)
    phase = a * x + b * y + start + rate * time
    return np.sin(phase).sum(0), np.stack([(each * np.cos(phase)).sum(0) for each in (b, -a)])


def plot(field, size=(SIDE, SIDE), **options):
    figure = lw.Figure(size, bare=True)
    layer = figure.streamlines(field, **PLACE | options)
    figure.set_aspect("auto")
    return figure, layer


def ink(figure):
    """From 0 to 1, with y upwards."""
    return figure.render().numpy()[::-1, :, 3] / 255


def ink_of(field, **options):
    return ink(plot(field, **options)[0])


def lines_in(picture):
    labels, count = ndimage.label(picture > 0.2, np.ones((3, 3)))
    return [labels == index + 1 for index in range(count)]


def strays(before, after):
    """The share of the ink that is not within two pixels of earlier ink."""
    return (ndimage.distance_transform_edt(before < 0.5)[after >= 0.5] > 2).mean()


@pytest.mark.parametrize(
    ("elements", "size", "reach"),
    [
        (100, (SIDE, SIDE), 1),
        (701, (SIDE, SIDE), 1),
        (100, (400, 200), 1),
        (100, (SIDE, SIDE), 0.1),
    ],
    ids=["enlarged", "reduced", "stretched", "zoomed"],
)
def test_a_vortex_has_whole_circles(device, elements, size, reach):
    field = vortex(*centres(elements, elements + 1)).astype("float32")
    figure, _ = plot(device.put(field), size, head_size=0, spacing=16)
    figure.limits((-reach, reach), (-reach, reach))
    picture = ink(figure)
    x, y = centres(size[1], size[0])
    radius = np.hypot(x, y) * min(size) / 2
    sector = (np.arctan2(y, x) // (np.pi / 8)).astype(int) + 8
    rings = [line for line in lines_in(picture) if radius[line].max() < min(size) / 2 - 3]
    closed = [ndimage.binary_fill_holes(ring)[size[1] // 2, size[0] // 2] for ring in rings]
    # Ellipses come nearer to each other at their sides, where some must end.
    assert sum(closed) >= 5 and (all(closed) or size[0] != size[1])
    for ring, is_closed in zip(rings, closed, strict=True):
        assert np.ptp(radius[ring]) < 2.2
        if is_closed:
            near = ndimage.binary_dilation(ring)
            weights = [np.bincount(sector[near], (picture * each)[near]) for each in (radius, 1)]
            assert np.ptp(weights[0] / weights[1]) < 0.2


def test_a_stream_function_keeps_its_value_along_each_line(device):
    lines = lines_in(ink_of(device.put(eddies()[1]), head_size=0, width=1))
    values, field = eddies(*centres(SIDE, SIDE))
    per_pixel = np.hypot(*field) * 2 / SIDE
    assert len(lines) > 10
    for line in lines:
        # Some one value is within a pixel of all its ink.
        assert (values - per_pixel)[line].max() < (values + per_pixel)[line].min() + 0.005


FLOWS = {
    "eddies": eddies()[1],
    "slant": np.stack([1 + 0 * X, 0.3 + 0 * Y]),
    "sink": np.stack([-X, -Y]),
    "saddle": np.stack([X, -Y]),
    "spiral": np.stack([-Y - 0.03 * X, X - 0.03 * Y]),
    "limit cycle": np.stack([Y, (1 - 9 * X * X) * Y - X]),
}


@pytest.mark.parametrize("name", FLOWS)
def test_lines_are_long_and_leave_no_holes_and_no_crowds(device, name):
    spacing = 20
    picture = ink_of(device.put(FLOWS[name]), head_size=0, spacing=spacing, width=1)
    inner = (slice(spacing, -spacing),) * 2
    assert ndimage.distance_transform_edt(picture < 0.5)[inner].max() < 1.4 * spacing
    assert 0.8 < picture.mean() * spacing < 1.4
    lines = lines_in(picture)
    assert picture.sum() / len(lines) > 4 * spacing
    for line in lines:
        others = (picture > 0.2) & ~line
        assert ndimage.distance_transform_edt(~line)[others].min() > spacing / 6


@pytest.mark.parametrize("spacing", [4, 10, 50])
def test_a_level_flow_has_lines_one_spacing_apart_from_edge_to_edge(device, spacing):
    field = device.put(np.array([[[1.0, 0.0]]]))
    picture = ink_of(field, size=(300, 201), spacing=spacing, width=1, head_size=0)
    rows = np.flatnonzero(picture.any(1))
    assert (picture[rows] == 1).all()
    assert set(np.diff(rows)) == {spacing} and len(rows) >= 200 // spacing - 1


@pytest.mark.parametrize(
    ("options", "rightward", "upward"),
    [({}, 3, 4), ({"extent": None, "origin": "upper"}, 3, -4), ({"extent": (1, 0, 0, 4)}, -3, 1)],
)
def test_a_head_points_along_the_flow_in_data_coordinates(device, options, rightward, upward):
    field = device.put(np.array([[[3.0, 4.0]]]))
    with_head, without = (
        ink_of(field, size=(80, 80), spacing=100, width=1, head_size=size, **options)
        for size in (4, 0)
    )
    x, y = centres(80, 80)
    along = (x * rightward + y * upward) / np.hypot(rightward, upward)
    aside = np.abs(x * upward - y * rightward) / np.hypot(rightward, upward)
    assert without.sum() > 70 and aside[without > 0].max() * 40 < 1
    head = with_head > without + 0.5
    assert np.corrcoef(along[head], aside[head])[0, 1] < -0.3


def test_lines_depend_on_the_field_alone_and_change_little_with_it(device):
    figure, layer = plot(device.put(eddies()[1]))
    pictures = []
    for time in [*np.arange(8) * 0.001, 1, 0]:
        layer.update(device.put(eddies(time=time)[1]))
        pictures.append(ink(figure))
    same(pictures[-1], pictures[0])
    changes = [strays(*pictures[index : index + 2]) for index in range(8)]
    assert np.mean(changes[:-1]) < 0.03 and changes[-1] > 0.5


def test_lines_move_with_a_pan(device):
    figure, _ = plot(device.put(eddies()[1]))
    figure.limits((-0.8, 0.8), (-0.8, 0.8))
    before = ink(figure)
    figure.limits((-0.8 + 7 / 150, 0.8 + 7 / 150), (-0.8, 0.8))
    assert strays(before[:, 7:], ink(figure)[:, :-7]) < 0.15


@pytest.mark.parametrize("missing", [np.nan, np.inf])
def test_lines_end_at_an_obstacle_and_at_the_fields_edge(device, missing):
    field = np.stack([np.ones((10, 10)), np.zeros((10, 10))])
    field[1, 3:7, 4:6] = missing
    figure, _ = plot(device.put(field), head_size=0, spacing=11)
    figure.limits((-1.2, 1.2), (-1.2, 1.2))
    flows = np.pad(np.isfinite(field[1]), 1).repeat(20, 0).repeat(20, 1)
    drawn = ink(figure) > 0
    assert drawn[80:160].any()
    same(drawn, flows & drawn.any(1, keepdims=True))


def test_scattered_gaps_in_a_fine_field_break_no_line(device):
    field = np.stack([np.ones((900, 900), "float32"), np.zeros((900, 900), "float32")])
    expected = ink_of(field)
    field[:, noise((900, 900)) > 6] = np.nan
    same(ink_of(device.put(field)), expected)


@pytest.mark.parametrize(
    "field", [np.zeros((2, 5, 5)), np.full((2, 5, 5), np.nan), np.ones((2, 0, 5))]
)
def test_no_flow_has_no_lines(device, field):
    assert not ink_of(device.put(field), cmap="magma").any()


def test_only_directions_matter(device):
    field = eddies()[1]
    expected = ink_of(field)
    for factor in (2.0**-1000, 2.0**1000):
        same(ink_of(device.put(field * factor)), expected)
    fading = np.stack([np.exp(-60 * (Y + 1)), 0 * Y])
    assert strays(ink_of(device.put(fading)), ink_of(np.array([[[1.0, 0.0]]]))) == 0


def test_every_form_of_a_field_is_the_same(source):
    field = np.round(eddies()[1] * 5)
    expected = ink_of(field.astype("float32"))
    figure, layer = plot(source.put(vortex()))
    for arrays in (
        [field.astype("int16")],
        [np.moveaxis(field, 0, 2).astype("float16", order="C")],
        [(field[0] + 1j * field[1]).astype("complex64")],
        [field[0].astype("float32"), field[1].astype("float32", order="F")],
    ):
        layer.update(*map(source.put, arrays))
        same(ink(figure), expected)


@pytest.mark.parametrize("limits", [{}, {"vmin": 1, "vmax": 2}])
def test_colours_follow_the_speed_in_the_data(device, limits):
    """The axes' gains differ, so speeds on the screen would be others."""
    field = np.stack([X + 2, 0.5 + 0 * Y])
    picture = (
        plot(device.put(field), (400, 100), cmap="gray", width=3, **limits)[0].render().numpy()
    )
    speeds = np.hypot(centres(100, 400)[0].clip(X.min(), X.max()) + 2, 0.5)
    solid = picture[..., 3] == 255
    assert solid.sum() > 2000
    expected = colours(speeds, cmap="gray", **limits).astype(int)
    assert np.abs(picture - expected)[solid].max() <= 2


def test_a_translucent_line_is_no_darker_under_its_head(device):
    picture = plot(device.put(vortex()), color="red", alpha=0.4)[0].render().numpy()
    assert picture[..., 3].max() == 102
    assert (picture[picture[..., 3] > 0][:, :3] == (255, 0, 0)).all()


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_an_update_in_a_hold_neither_waits_nor_allocates(device, copy):
    fine = centres(600, 600)
    first, second = (
        device.put(each.astype("float32")) for each in (eddies(*fine)[1], vortex(*fine))
    )
    figure, layer = plot(first, copy=copy, cmap="viridis")
    frame = device.put(np.zeros((SIDE, SIDE, 4), "uint8"))

    def step(field):
        with figure.hold():
            layer.update(field)
        figure.render_into(frame)

    for _ in range(4):
        step(first)
        device.get(frame)
    gc.collect()
    before = lw.counters()
    step(second)
    spent = lw.counters() - before
    assert (spent.host_waits, spent.host_bytes, spent.allocations) == (0, 0, 0)
    same(device.get(frame), plot(device.get(second), cmap="viridis")[0].render().numpy())


def test_a_picture_alone_is_approximate_after_a_zoom(device):
    field = eddies(*centres(1100, 1100))[1].astype("float32")
    figures = [plot(device.put(field), copy=copy)[0] for copy in (True, "picture")]
    for figure in figures:
        figure.limits((-0.5, 0.5), (-0.5, 0.5))
    with pytest.warns(lw.FallbackWarning, match="approximate"):
        assert strays(*map(ink, figures)) < 0.1


def test_a_masked_element_is_an_obstacle():
    field = np.ma.masked_where(np.stack([X, X]) > 0.5, vortex())
    same(ink_of(field), ink_of(field.filled(np.nan)))


@pytest.mark.parametrize("spacing", [4, 24, 300])
@pytest.mark.parametrize("name", [*FLOWS, "noise"])
def test_cuda_draws_the_same_bytes(name, spacing):
    """At the least spacing, what lines have taken is too much for a block's shared memory."""
    torch = gpu_library("torch")
    field = FLOWS.get(name, noise((2, 100, 100)) + 2).copy()
    field[:, 20:30, 60:80] = np.nan
    on_cuda, on_cpu = (
        plot(each, (900, 500), spacing=spacing, cmap="viridis")[0].render().numpy()
        for each in (torch.from_numpy(field).cuda(), field)
    )
    assert on_cpu.any()
    same(on_cuda, on_cpu)


@pytest.mark.parametrize("size", [(1, 1), (3, 200), (2500, 9)])
def test_any_view_stays_in_bounds(device, size):
    field = eddies()[1]
    for options in ({"spacing": 4}, {"spacing": 1000, "width": 100, "head_size": 10}):
        figures = [plot(each, size, **options)[0] for each in (device.put(field), field)]
        for limits in ((1, -1), (0.3, 0.3 + 1e-12), (-1e30, 1e30), (0.999, 5), (7, 8)):
            for figure in figures:
                figure.limits(limits, limits)
            same(*map(ink, figures))
        assert not ink(figures[0]).any()


def test_c_updates_it_in_either_form(tmp_path):
    c, field = C(), eddies()[1].astype("float32")
    figure, expected = c.figure(), c.figure()
    layer = c.plot(figure, "streamlines", -field)
    c.plot(expected, "streamlines", field)
    for arrays in ([c_array(field[0]), c_array(field[1])], [c_array(field), None]):
        c.call("streamlines_update", layer, *arrays)
        same(c.picture(figure, tmp_path), c.picture(expected, tmp_path))


def test_a_board_shows_them():
    with lw.Board(where=None, size=(400, 300)) as board:
        board.add("wind", "streamlines", color="red")
        board.update(wind=vortex())
        assert (board.figure.render().numpy() == (255, 0, 0, 255)).all(-1).sum() > 500


def test_bad_input_is_refused_and_changes_nothing():
    figure, layer = plot(vortex())
    before = ink(figure)
    for call, message in (
        (lambda: layer.update(X, Y[1:]), "streamlines need u and v of one shape"),
        (lambda: layer.update(X), "a field of streamlines"),
        (lambda: figure.streamlines(X, Y, spacing=3), "spacing of streamlines"),
        (lambda: figure.streamlines(X, Y, width=0), "width of streamlines"),
        (lambda: figure.streamlines(X, Y, head_size=np.nan), "head size"),
        (lambda: figure.set_yscale("log"), "streamlines need linear axes"),
    ):
        with pytest.raises(lw.ArgumentError, match=message):
            call()
    same(ink(figure), before)
