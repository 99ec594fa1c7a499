"""Layers that keep only their picture."""

import itertools
import time
import warnings

import lightwell as lw
import numpy as np
import pytest
from page import Page
from PIL import Image
from support import eventually, noise, run_python, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")
SIZE = 420, 330
POINTS = 600_000


def waves(shape=(900, 1100), phase=0.0):
    y, x = np.mgrid[: shape[0], : shape[1]] / np.array(shape)[:, None, None]
    return (np.sin(9 * x + phase) * np.cos(5 * y) + x * y).astype("float32")


def field():
    values = waves() + noise((900, 1100)) / 20
    values[100:130, 200:290] = np.nan
    return values


def colours(channels, dtype="float32"):
    stacked = np.stack([waves((700, 800), phase) / 3 + 0.34 for phase in range(channels)], -1)
    return (stacked * 255).astype(dtype) if dtype == "uint8" else stacked


def cloud(columns=2, seed=0):
    return noise((POINTS, columns), seed=seed)


def walk(shape):
    return noise(shape).cumsum(0)


# The kind, its arrays, those given by name, and its options.
PLOTS = {
    "image": lambda: ("image", [field()], {}, {}),
    "image max": lambda: ("image", [field().T], {}, {"reduce": "max", "origin": "lower"}),
    "image nearest": lambda: ("image", [field()], {}, {"reduce": "nearest"}),
    "image bilinear": lambda: ("image", [field()], {}, {"interpolation": "bilinear"}),
    "image thin": lambda: ("image", [waves((9, 90000))], {}, {"extent": (0, 2, 1, 0)}),
    "image strided": lambda: ("image", [waves((1500, 1500))[::2, 1::2]], {}, {}),
    "image log": lambda: ("image", [field().astype("float64")], {}, {"norm": "log"}),
    "image percentiles": lambda: ("image", [field()], {}, {"percentiles": (5, 90)}),
    "image integers": lambda: ("image", [noise((900, 1100), "int16")], {}, {}),
    "image complex": lambda: ("image", [waves() + 1j * waves(phase=2)], {}, {}),
    "image rgb": lambda: ("image", [colours(3, "uint8")], {}, {"channel_order": "bgr"}),
    "image rgba": lambda: ("image", [colours(4)], {}, {"interpolation": "bilinear"}),
    "image direction": lambda: ("image", [colours(3) - 0.5], {}, {"kind": "direction"}),
    "density": lambda: ("scatter", [cloud()], {}, {"mode": "density", "norm": "equalize"}),
    "pixels": lambda: ("scatter", [cloud()], {}, {"size": 0, "alpha": 0.1}),
    "markers": lambda: ("scatter", [cloud()], {}, {"size": 2}),
    "values": lambda: ("scatter", [cloud()], {"c": cloud()[:, 0].copy()}, {"size": 2}),
    "faint values": lambda: (
        "scatter",
        [cloud()],
        {"c": cloud()[:, 1].copy()},
        {"size": 2, "alpha": 0.3},
    ),
    "colours": lambda: (
        "scatter",
        [cloud()],
        {"c": (cloud(4) / 6 + 0.7).clip(0, 1), "size": cloud(1, 2)[:, 0].clip(1, 3)},
        {},
    ),
    "line": lambda: ("line", [walk((POINTS,))], {}, {}),
    "line with x": lambda: ("line", list(walk((POINTS, 2)).T), {}, {}),
    "many lines": lambda: ("line", [walk((9000, 40))], {}, {"alpha": 0.6}),
    "histogram": lambda: ("histogram", [field()], {}, {}),
    "arrows": lambda: ("arrows", [field(), waves(phase=1)], {}, {"cmap": "magma"}),
}


class Twins:
    """One plot, from a snapshot and from its picture alone."""

    def __init__(self, name, device, **figure_options):
        self.kind, self.arrays, self.named, options = PLOTS[name]()
        self.device = device
        self.figures = [lw.Figure(SIZE, **figure_options) for _ in range(2)]
        self.layers = [
            self.give(getattr(figure, self.kind), copy=copy, **options)
            for figure, copy in zip(self.figures, (True, "picture"), strict=True)
        ]

    def give(self, function, **options):
        """It spoils the arrays straight afterwards."""

        def put(array):
            # With the same gaps, and in the same order.
            base = array.base if isinstance(array.base, np.ndarray) else array
            if self.device.name == "cpu" and base is not array and base.dtype == array.dtype:
                offset = array.ctypes.data - base.ctypes.data
                return np.ndarray(array.shape, array.dtype, base.copy(), offset, array.strides)
            return array.copy("K")

        arrays = [self.device.put(put(array)) for array in self.arrays]
        named = {name: self.device.put(put(array)) for name, array in self.named.items()}
        result = function(*arrays, **named, **options)
        for array in [*arrays, *named.values()]:
            array[...] = 0
        return result

    def update(self):
        for layer in self.layers:
            self.give(layer.update)

    def zoom(self, share, middle=0.45):
        x, y = (
            (low + (high - low) * (middle - share / 2), low + (high - low) * (middle + share / 2))
            for low, high in self.figures[0].get_limits()
        )
        for figure in self.figures:
            figure.limits(x, y)

    def pictures(self):
        return [figure.render().numpy() for figure in self.figures]


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("name", PLOTS)
def test_it_is_a_snapshots_picture_in_any_view_that_it_was_updated_for(name, bare, device):
    twins = Twins(name, device, bare=bare)
    same(*twins.pictures())
    for share in (0.6, 0.05, 60):
        twins.zoom(share)
        twins.update()
        same(*twins.pictures())


@pytest.mark.parametrize("name", PLOTS)
def test_another_view_is_approximate_and_says_so_until_the_next_update(name, device):
    twins = Twins(name, device)
    for share in (0.7, 1.3):
        twins.zoom(share)
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            exact, rough = twins.pictures()
        assert ["approximate" in str(each.message) for each in told] == [True] * (
            name != "histogram"
        )
        blurred = [
            each[:330, :420].reshape(22, 15, 28, 15, 4).mean((1, 3)) for each in (exact, rough)
        ]
        # A sample of points is thinner where they are few.
        assert np.abs(blurred[0] - blurred[1]).mean() < (12 if twins.kind == "scatter" else 3)
        twins.update()
        same(*twins.pictures())


@pytest.mark.parametrize("name", ["image", "image nearest", "image log", "density", "values"])
def test_other_colours_need_no_new_data(name, device):
    twins = Twins(name, device)
    for change in (("set_cmap", "magma"), ("set_clim", 0.2, 0.9), ("set_clim", None, None)):
        for layer in twins.layers:
            getattr(layer, change[0])(*change[1:])
        same(*twins.pictures())


def test_what_a_layer_tells_of_its_data_is_exact(device):
    assert len({layer.get_clim() for layer in Twins("image", device).layers}) == 1
    first, second = (layer.bins() for layer in Twins("histogram", device).layers)
    assert first == second
    assert len({figure.get_limits() for figure in Twins("line", device).figures}) == 1


def test_save_warns_too_and_small_arrays_are_always_exact(tmp_path):
    figure = lw.Figure(SIZE)
    image = figure.image(field(), copy="picture")
    figure.set_xlabel("a label, which takes room from the axes")
    figure.limits((0, 500))
    with pytest.warns(lw.FallbackWarning, match="approximate"):
        figure.save(tmp_path / "rough.png")
    image.update(noise())
    figure.limits((0, 5))
    figure.save(tmp_path / "exact.png")
    assert repr(image) == "<lightwell.Image, picture>"
    with pytest.raises(lw.ArgumentError, match="True, False or 'picture'"):
        figure.image(field(), copy="pictures")


def is_marked(pixels):
    return tuple(pixels[1, -2, :3]) == (255, 214, 102)


@pytest.mark.parametrize("name", ["image", "density", "line"])
def test_a_page_is_marked_after_a_zoom_and_is_due_at_once(name, device):
    twins = Twins(name, device)
    snapshot, picture = twins.figures
    with Page(picture, SIZE, fps=0.01) as page:
        eventually(lambda: page.picture)
        twins.update()
        assert page.flush()
        page.comes_to_show(snapshot.render().numpy())
        page.say("scroll 2 0 0.5 0.5", "move 0 0")
        eventually(lambda: page.kind == "png" and is_marked(page.pixels()), "the mark")
        assert page.due
        # A live view, to hold the margins of before the zoom as the page does.
        with snapshot.show(headless=True) as view:
            assert view.flush()
            snapshot.limits(*picture.get_limits())
            twins.update()
            # Above the mark that says that the panel has been moved.
            upper = view.read().numpy()[: SIZE[1] // 2, :, :3]
        eventually(lambda: np.array_equal(page.pixels()[: len(upper)], upper), "the picture")
        assert not page.due


def test_a_live_view_stays_exact_while_its_limits_drift(device):
    figure = lw.Figure(SIZE)
    points = figure.scatter(device.put(cloud()), mode="density", copy="picture")
    with figure.show(headless=True) as view:
        for growth in (1.01, 0.98, 1.03):
            points.update(device.put(cloud() * growth))
            assert not is_marked(view.read().numpy())
        points.update(device.put(cloud() * 3))
        assert is_marked(view.read().numpy())
        points.update(device.put(cloud() * 3))
        assert not is_marked(view.read().numpy())
        assert figure.get_limits()[0][1] > 3 * cloud()[:, 0].max()


def test_a_server_that_nobody_watches_leaves_render_to_choose_the_view():
    figure, plain = lw.Figure(SIZE), lw.Figure(SIZE)
    line = figure.line(walk((POINTS,)), copy="picture")
    plain.line(2 * walk((POINTS,)))
    with figure.serve(quiet=True):
        line.update(2 * walk((POINTS,)))
        with pytest.warns(lw.FallbackWarning, match="and then update"):
            figure.render()
        line.update(2 * walk((POINTS,)))
        same(figure.render(), plain.render().numpy())
        line.update(1.98 * walk((POINTS,)))
        assert figure.get_limits() == plain.get_limits()
    assert figure.get_limits() != plain.get_limits()


def test_a_change_of_limits_or_shape_just_before_an_update_is_drawn_exactly(device):
    twins = Twins("image", device)
    with twins.figures[1].show(headless=True) as view:
        for shape in ((900, 1100), (1400, 500)):
            twins.arrays = [waves(shape)]
            twins.zoom(0.8)
            deadline = time.monotonic() + 30
            # A frame that holds the figure for long makes the update go by the last plan.
            while twins.update() or is_marked(shown := view.read().numpy()):
                assert time.monotonic() < deadline
            same(shown, twins.figures[0].render().numpy())


@pytest.mark.parametrize("after_a_third", [False, True])
def test_of_two_views_the_larger_stays_exact(device, after_a_third):
    figure, values = lw.Figure(SIZE), device.put(waves())
    image = figure.image(values, copy="picture")

    sizes = itertools.cycle([(210, 150), (200, 150)])

    def is_exact():
        image.update(values)
        shown = large.read().numpy()
        # The small view has the last word.
        frames = page.frames
        page.resize(*next(sizes))
        eventually(lambda: page.frames > frames)
        return not is_marked(shown)

    with figure.show(headless=True) as large:
        # A page's first frame has the figure's own size, and of equals the first to draw guides.
        assert large.flush()
        if after_a_third:
            with Page(figure, (200, 150)) as gone:
                eventually(lambda: gone.picture)
        with Page(figure, (200, 150), budget=1) as page:
            eventually(lambda: page.picture)
            assert all(is_exact() for _ in range(9))


def test_render_stays_exact_in_margins_that_a_recording_has_grown(device, tmp_path):
    figure, values = lw.Figure(SIZE), device.put(walk((POINTS,)))
    line = figure.line(values, copy="picture")
    with figure.record(tmp_path / "frame.png") as video:
        for limit in (900_000, 9):
            figure.limits(y=(-limit, limit))
            line.update(values)
            video.add_frame()
    same(figure.render(), np.asarray(Image.open(tmp_path / "frame-000001.png")))


def test_a_line_with_no_series(device):
    figure = lw.Figure(SIZE)
    x = device.put(np.arange(POINTS, dtype="float32"))
    figure.line(x, device.put(np.zeros((POINTS, 0), "float32")), copy="picture")
    assert figure.render().shape == (SIZE[1], SIZE[0], 4)


def test_another_theme_needs_no_new_data_for_a_line(device):
    pictures = []
    for copy in (True, "picture"):
        figure = lw.Figure(SIZE)
        figure.line(device.put(walk((POINTS, 2))), copy=copy)
        figure.set_theme("dark")
        pictures.append(figure.render().numpy())
    same(*pictures)


def test_a_paused_picture_is_zoomed_as_it_is_shown(device):
    limits = []
    for copy in (True, "picture"):
        figure = lw.Figure(SIZE)
        image = figure.image(device.put(waves((700, 700))), copy=copy)
        with Page(figure, SIZE, budget=1) as page:
            said = page.say("key space 0")
            eventually(lambda page=page, said=said: page.heard >= said)
            image.update(device.put(waves((300, 2000))))
            page.say("scroll 1 0 0.5 0.5")
            eventually(lambda figure=figure: figure.get_limits()[0][0] > 0)
            limits.append(figure.get_limits())
    assert limits[0] == limits[1]


def test_show_chooses_it_for_a_vast_array(monkeypatch):
    monkeypatch.setattr(lw._operands, "device_memory", lambda _: 16 * field().nbytes - 16)
    with pytest.warns(lw.FallbackWarning, match="a sixteenth") as told:
        view = lw.show(field(), headless=True)
    with view:
        view.update(field())
        assert "picture" in repr(view.layer) and len(told) == 1
    for array, options in (
        (field(), {"copy": True}),
        (field()[1:], {}),
        (np.broadcast_to(field()[0], (5000, 1100)), {}),
    ):
        with lw.show(array, headless=True, **options) as view:
            assert "copied" in repr(view.layer)


SHORT_OF_MEMORY = """
    import os, re, resource, warnings
    # With more cores, TBB may start a thread at any time, and aborts if that finds no room.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    import numpy as np, lightwell as lw
    def used():
        return int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
    def allow(megabytes):
        resource.setrlimit(resource.RLIMIT_AS, (used() + (megabytes << 20), -1))
    x = np.zeros((9000, 9000), "float32")
    x[:, 4500:] = 1
    lw.colorize(x[:2000, :2000])
    figure = lw.Figure((64, 48), bare=True)
"""


def test_any_layer_falls_back_on_it_with_no_room_for_a_snapshot():
    code = """
    allow(100)
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        image = figure.image(x, "gray")
        image.update(x[:, ::-1])
        print(figure.render().numpy()[0, [0, -1], 0], len(told), told[0].message)
    """
    assert run_python(SHORT_OF_MEMORY + code).startswith("[255   0] 1 there is no room on cpu")


def test_a_view_has_one_spare_snapshot_of_a_large_array_and_gives_it_back():
    code = """
    figure.image(x[:9, :9])
    figure.serve(quiet=True).close()
    figure.clear()
    before = used()
    image, copies = figure.image(x), []
    with figure.serve(quiet=True) as server:
        for step in range(8):
            image.update(x)
            copies.append((used() - before) // x.nbytes)
    print(max(copies), (used() - before) // x.nbytes)
    """
    assert run_python(SHORT_OF_MEMORY + code, MALLOC_ARENA_MAX="1") == "2 1"
