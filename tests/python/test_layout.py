"""Margins, ticks, grids, colour bars, shared axes, and figures that gain panels."""

import datetime
import itertools
import warnings

import lightwell as lw
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.figure import Figure as PaperFigure
from support import colours, noise, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")
MAGENTA = 255, 0, 255, 255
CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


def marked(shape, low=-0.75, high=0.75):
    """It is drawn in the colour of NaN, but for two elements that give its bar a range."""
    field = np.full(shape, np.nan, "float32")
    field[shape[0] // 2, shape[1] // 2 - 1 : shape[1] // 2 + 1] = low, high
    return field


def pixels(figure):
    return figure.render().numpy()


def where(picture, colour=MAGENTA):
    return picture.view("uint32")[..., 0] == np.array(colour, "uint8").view("uint32")[0]


def box(mask):
    """(left, top, width, height) of what is set."""
    x, y = np.flatnonzero(mask.any(0)), np.flatnonzero(mask.any(1))
    return int(x[0]), int(y[0]), int(x[-1] - x[0] + 1), int(y[-1] - y[0] + 1)


def cells(array, rows, columns):
    height, width = array.shape[:2]
    return [
        array[
            height * row // rows : height * (row + 1) // rows,
            width * column // columns : width * (column + 1) // columns,
        ]
        for row in range(rows)
        for column in range(columns)
    ]


def ink(picture):
    return (picture[..., :3] < 110).all(-1) & (np.ptp(picture[..., :3], axis=-1) < 12)


def left_out(figure, folder):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.save(folder / "figure.png")
    text = " ".join(str(each.message) for each in caught)
    listed = text.partition("no room for ")[2].partition(";")[0]
    return set(listed.replace(" and ", ", ").split(", ")) - {""}


def dress(panel, field, title="Title"):
    panel.image(field)
    panel.set_title(title)
    panel.set_xlabel("across")
    panel.set_ylabel("down")
    panel.set_colorbar_label("value")


@pytest.mark.parametrize("size", [(960, 720), (1200, 900), (1920, 1080)])
def test_a_grid_of_images_gives_the_data_47_percent_and_no_less_than_matplotlib(size, tmp_path):
    field = marked((256, 256))
    figure = lw.Figure(size, rows=3, columns=4)
    paper = PaperFigure(np.divide(size, 100), dpi=100, layout="constrained")
    theirs = paper.subplots(3, 4).ravel()
    for index, axes in enumerate(theirs):
        for panel in figure[divmod(index, 4)], axes:
            panel.set_title(f"layer {index}")
        figure[divmod(index, 4)].image(field)
        paper.colorbar(axes.imshow(field), ax=axes)
    paper.draw_without_rendering()
    their_share = sum(np.prod(axes.get_position().size) for axes in theirs)

    sides = [box(cell)[2:] for cell in cells(where(pixels(figure)), 3, 4)]
    assert all(width == height for width, height in sides)
    assert sum(np.prod(sides, axis=1)) / np.prod(size) >= max(0.47, their_share)
    assert left_out(figure, tmp_path) == set()


def test_four_labelled_images_keep_every_part(device, tmp_path):
    def figure_on(put):
        figure = lw.Figure(columns=4)
        for column in range(4):
            dress(figure[0, column], put(marked((64, 64), 0, 10.0 ** (3 * column - 4))))
        return figure

    figure = figure_on(device.put)
    assert left_out(figure, tmp_path) == set()
    picture = pixels(figure)
    same(picture, pixels(figure_on(np.asarray)))
    for cell in cells(picture, 1, 4):
        left, top, width, height = box(where(cell))
        assert width == height > 120
        marks = ink(cell)
        assert marks[: top - 4].any() and marks[top + height + 22 :].any()
        assert marks[:, : left - 24].any() and marks[:, left + width + 30 :].any()


def test_parts_go_one_at_a_time_and_save_names_them(tmp_path):
    def steps(sizes):
        losses = []
        for size in sizes:
            figure = lw.Figure(size)
            dress(figure, marked((100, 100)))
            losses.append(left_out(figure, tmp_path))
            assert len(set(box(where(pixels(figure)))[2:])) == 1, size
        assert all(before <= after for before, after in itertools.pairwise(losses))
        return [after - before for before, after in itertools.pairwise(losses) if after != before]

    assert steps((width, 120) for width in range(180, 20, -4)) == [
        {"colour bar labels"},
        {"y labels"},
        {"y ticks"},
        {"colour bars"},
    ]
    assert steps((180, height) for height in range(120, 30, -2))[:3] == [
        {"x labels"},
        {"x ticks"},
        {"titles"},
    ]


def test_only_save_warns_and_it_knows_of_legends_and_the_figures_title(tmp_path):
    figure = lw.Figure((70, 60), title="Both", columns=2)
    figure.line([1, 2], label="a line")
    figure.render()
    assert {"legends", "the figure's title"} <= left_out(figure, tmp_path)
    bare = lw.Figure((20, 20), bare=True)
    dress(bare, marked((8, 8)))
    assert left_out(bare, tmp_path) == set()


@pytest.mark.parametrize("shape", [(40, 40), (10, 300), (300, 10), (10, 1000)])
@pytest.mark.parametrize("size", [(40, 30), (120, 90), (200, 500), (640, 130)])
def test_the_aspect_holds(shape, size):
    figure = lw.Figure(size, title="A title")
    figure.image(np.full(shape, np.nan), vmin=0, vmax=1)
    width, height = box(where(pixels(figure)))[2:]
    unit = max(width, height) / max(shape)
    assert (height, width) == pytest.approx(np.multiply(shape, unit), abs=1)


def test_a_hairline_is_widened_unless_its_aspect_was_asked_for():
    figure = lw.Figure((400, 300))
    figure.image(np.full((1, 3000), np.nan), vmin=0, vmax=1)
    assert box(where(pixels(figure)))[3] == 64
    figure.set_aspect("equal")
    assert box(where(pixels(figure)))[3] == 1


def test_titles_in_a_row_are_level_whatever_is_under_them():
    figure = lw.Figure((1000, 300), columns=4)
    figure[0, 0].line([1, 3, 2])
    for column, shape in enumerate([(20, 200), (200, 20), (50, 50)], 1):
        figure[0, column].image(noise(shape))
    plain = pixels(figure)
    for column in range(4):
        figure[0, column].set_title("H")
    tops = {box(ink(cell))[1] for cell in cells(pixels(figure), 1, 4)}
    assert len(tops) == 1 and tops.pop() < box(ink(plain))[1]


def test_margins_fit_their_labels():
    def left_and_bottom(rows, hides=False):
        figure = lw.Figure((400, 300))
        figure.image(np.full((4, 4), np.nan), vmin=0, vmax=1, extent=(0, 1, 0, rows))
        figure.set_aspect("auto")
        if hides:
            figure.set_xticks([])
            figure.set_yticks([])
        left, top, _, height = box(where(pixels(figure)))
        return left, 300 - top - height

    short, long, hidden = left_and_bottom(8), left_and_bottom(80000), left_and_bottom(8, True)
    assert 25 <= long[0] - short[0] <= 35 and long[1] == short[1]
    assert max(hidden) <= 10 < min(short)


@pytest.mark.parametrize("high", [1e-7, 0.004, 9000, 123456, 1e300])
def test_a_narrow_colour_bars_labels_keep_to_their_cell(device, high):
    for low in -high, high * (1 - 1e-5):
        figure = lw.Figure((480, 200), columns=2)
        figure.image(device.put(np.array([[low, high]] * 2)))
        figure[0, 0].set_title("A title that is too long for this panel")
        reference = lw.Figure((480, 200), columns=2)
        reference.image(np.array([[low, high]] * 2))
        reference[0, 0].set_title("A title that is too long for this panel")
        picture = pixels(figure)
        same(picture, pixels(reference))
        assert (picture[:, 239:241] == 255).all()


def test_many_panels_are_the_same_on_every_device(device):
    def picture(put):
        figure = lw.Figure((1100, 700), rows=6, columns=7)
        for index in range(42):
            panel = figure[divmod(index, 7)]
            panel.image(put(noise((9, 9), seed=index) * index))
            panel.set_title(f"panel {index}")
            panel.set_colorbar_label("v" if index % 5 else "")
        return pixels(figure)

    drawn = picture(device.put)
    same(drawn, picture(np.asarray))
    top_of_a_bar = colormaps["viridis"](1.0, bytes=True)
    assert all(where(cell, top_of_a_bar).any() for cell in cells(drawn, 6, 7)[1:])


def test_a_change_to_one_panel_gives_the_picture_of_a_new_figure():
    changes = [
        lambda panel: panel.set_title("one"),
        lambda panel: panel.set_title("two"),
        lambda panel: panel.set_colorbar_label("a"),
        lambda panel: panel.set_colorbar_label("b"),
        lambda panel: panel.set_xticks([0, 1], ["a long name", "another long name"]),
        lambda panel: panel.set_xticks([0, 3], ["c", "d"]),
        lambda panel: panel.grid("y"),
        lambda panel: panel.line([1, 2], label="e"),
        lambda panel: panel.legend("lower left"),
        lambda panel: panel.text("words"),
        lambda panel: panel.colorbar("none"),
    ]

    def figure_after(count):
        figure = lw.Figure((420, 200), columns=2)
        for column in range(2):
            figure[0, column].image(noise((5, 5)))
        for change in changes[:count]:
            change(figure[0, 1])
        return figure

    live = figure_after(0)
    for count, change in enumerate(changes, 1):
        before = pixels(live)
        change(live[0, 1])
        assert (pixels(live) != before).any(), count
        same(pixels(live), pixels(figure_after(count)))


def test_a_grid_of_kept_pictures_is_exact(tmp_path):
    figure = lw.Figure((500, 400), rows=2, columns=2)
    for index in range(4):
        figure[divmod(index, 2)].image(noise((600, 600), seed=index), copy="picture")
    figure.save(tmp_path / "exact.png")


def test_a_kept_picture_stays_exact_beside_labels_that_keep_changing(device):
    figure, field = lw.Figure((300, 400), rows=2), device.put(noise((600, 600)))
    image = figure.image(field, copy="picture")
    figure.set_aspect("auto")
    line = figure[1, 0].line(device.put(np.array([-8e5, 0])))
    with figure.show(headless=True) as view:
        assert view.flush(60)
        for low in -1, -8e5, -0.004, -1:
            image.update(field)
            line.update(device.put(np.array([low, 0.0])))
            assert view.flush(60)
            figure.render()  # It would warn if it were approximate.


def test_like_images_are_of_one_size_whatever_their_bars():
    figure = lw.Figure((700, 500), columns=2)
    figure[0, 0].image(marked((50, 50), 1, 100), norm="log")
    figure[0, 0].set_colorbar_label("value")
    figure[0, 1].image(marked((50, 50)))
    assert len({box(cell)[2:] for cell in cells(where(pixels(figure)), 1, 2)}) == 1


# ---- Ticks and grids


def test_class_names_stand_upright_where_they_would_run_together(tmp_path):
    def matrix(size, names):
        figure = lw.Figure(size)
        figure.image(marked((len(names), len(names))))
        figure.set_xticks(range(len(names)), names)
        figure.set_yticks(np.arange(len(names)), names)
        return figure

    def depth_of_labels(figure):
        picture = pixels(figure)
        left, top, width, height = box(where(picture))
        return box(ink(picture[top + height + 6 :, left : left + width]))[3]

    assert depth_of_labels(matrix((960, 720), CLASSES[2:])) < 16
    crowded = matrix((400, 300), CLASSES)
    assert depth_of_labels(crowded) > 55
    assert left_out(crowded, tmp_path) == set()
    assert left_out(matrix((400, 300), CLASSES * 10), tmp_path) == {
        "some of the given x ticks",
        "some of the given y ticks",
    }


def test_ticks_without_labels_show_their_values_and_auto_brings_back_the_usual(source):
    def picture(*ticks):
        figure = lw.Figure((300, 200))
        figure.line([-1, 0, 1])
        for given in ticks:
            figure.set_yticks(*given)
            figure.render()
        return pixels(figure)

    named = picture(([-1, 0.1, 7], ["\N{MINUS SIGN}1", 0.1, "out of sight"]))
    assert (named != picture()).any()
    shuffled = picture((source.put(np.float32([0.1, 7, -1])),))
    # Names get only the room that they take, so the axes start further left.
    assert ink(shuffled).sum() == pytest.approx(ink(named).sum(), abs=40)
    same(shuffled, picture(([-1, 0.1],)))
    same(picture(([0], ["a very long name"]), ("auto",)), picture())


def test_ticks_may_be_dates():
    def picture(*ticks):
        figure = lw.Figure((400, 200))
        figure.line(np.arange("2024-03-01", "2024-03-09", dtype="datetime64[D]"), np.arange(8))
        figure.set_xticks(*ticks)
        return pixels(figure)

    named = picture([datetime.date(2024, 3, 4)], ["2024-03-04"])
    same(picture(np.array(["2024-03-04"], "datetime64[ns]")), named)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (([1, 2], ["one"]), ValueError, "1 labels for 2 ticks"),
        (([np.nan],), ValueError, "must be finite"),
        ((range(10**12),), ValueError, "up to 4096"),
        ((itertools.count(),), ValueError, "up to 4096"),
        ((["a"],), TypeError, "a tick's place"),
        (([1, 2], "ab"), TypeError, "must be a sequence"),
        ((3,), TypeError, "must be a sequence"),
        (("auto", ["a"]), ValueError, "need the places"),
    ],
)
def test_bad_ticks_are_refused(arguments, error, words):
    figure = lw.Figure((200, 150))
    before = pixels(figure)
    with pytest.raises(error, match=words):
        figure.set_xticks(*arguments)
    same(pixels(figure), before)


def test_a_grid_is_over_an_image_and_under_a_line(device):
    red = 255, 0, 0, 255
    figure = lw.Figure((300, 240))
    figure.image(device.put(np.full((5, 5), np.nan)), vmin=0, vmax=1)
    figure.line(device.put(np.full(5, 2.0)), color="red", width=9)
    figure.set_xticks(range(5))
    figure.set_yticks(range(5))
    plain = pixels(figure)
    left, top, width, height = box(where(plain))
    figure.grid()
    changed = (pixels(figure) != plain).any(-1)
    assert box(changed) == (left, top, width, height)
    assert changed[top + 1].sum() == 5 and changed[:, left + 1].sum() == 5
    same(where(pixels(figure), red), where(plain, red))
    figure.grid("x")
    assert not (pixels(figure) != plain)[:, left + 1].any()
    figure.grid(False)
    same(pixels(figure), plain)
    with pytest.raises(ValueError, match="xy"):
        figure.grid("z")


# ---- Limits


def test_an_open_end_follows_the_data(device):
    figure = lw.Figure()
    line = figure.line(device.put(np.array([100.0, 101.0])))
    figure.limits(y=(0, None))
    assert figure.get_limits()[1] == pytest.approx((0, 101 * 1.05))
    line.update(device.put(np.array([-500.0, 2.0])))
    assert figure.get_limits()[1] == pytest.approx((0, 2.1))
    line.update(device.put(np.array([-5.0, -2.0])))
    assert figure.get_limits()[1] == (0, 1)
    figure.limits(x=(None, 3))
    assert figure.get_limits() == (pytest.approx((-0.15, 3)), (0, 1))
    figure.limits(y=(None, -1e30))
    assert figure.get_limits()[1] == pytest.approx((-1.05e30, -1e30))
    figure.limits(y=(None, None))
    assert figure.get_limits()[1] == pytest.approx((-5.15, -1.85))


def test_an_open_end_keeps_an_images_direction_and_suits_a_log_axis():
    figure = lw.Figure(columns=2)
    figure.image(noise((10, 10)))
    figure.limits(y=(4, None))
    assert figure.get_limits()[1] == (4, -0.5)
    curve = figure[0, 1]
    curve.line([10, 100])
    curve.limits(y=(0, None))
    with pytest.raises(ValueError, match="positive on a log axis"):
        curve.set_yscale("log")
    curve.limits(y=(1, None))
    curve.set_yscale("log")
    before = curve.get_limits()
    assert before[1] == pytest.approx((1, 10**2.1))
    for bad in 0, np.inf, np.nan:
        with pytest.raises(ValueError, match="must be finite"):
            curve.limits(x=(5, 6), y=(None, bad))
    assert curve.get_limits() == before


@pytest.mark.parametrize("share", [None, "x", "y", "xy"])
def test_shared_axes_fit_all_the_data_and_take_limits_from_any_panel(device, share):
    figure = lw.Figure(rows=2, share=share)
    first, second = figure[0, 0], figure[1, 0]
    first.line(device.put(np.array([0.0, 10.0])), device.put(np.array([0.0, 10.0])))
    second.line(device.put(np.array([10.0, 20.0])), device.put(np.array([10.0, 20.0])))

    def expected(shared, own):
        return tuple(pytest.approx(shared if axis in (share or "") else own) for axis in "xy")

    assert first.get_limits() == expected((-1, 21), (-0.5, 10.5))
    assert second.get_limits() == expected((-1, 21), (9.5, 20.5))
    second.limits(x=(2, 3))
    second.limits(y=(2, 3))
    assert first.get_limits() == expected((2, 3), (-0.5, 10.5))
    assert figure.add_panel().get_limits() == expected((2, 3), (0, 1))
    first.limits(x="auto", y="auto")
    assert second.get_limits() == expected((-1, 21), (2, 3))


def test_a_shared_axis_has_one_scale():
    figure = lw.Figure(rows=2, share="x")
    for row in range(2):
        figure[row, 0].line([1, 100], [1, 100])
    figure[0, 0].set_xscale("log")
    figure[1, 0].set_yscale("log")
    logarithmic = pytest.approx((10**-0.1, 10**2.1))
    assert figure[1, 0].get_limits() == (logarithmic, logarithmic)
    assert figure[0, 0].get_limits() == (logarithmic, pytest.approx((-3.95, 104.95)))

    figure = lw.Figure(rows=2, share="x")
    figure[1, 0].image(noise())
    before = pixels(figure)
    with pytest.raises(ValueError, match="an image needs linear axes"):
        figure.set_xscale("log")
    same(pixels(figure), before)
    with pytest.raises(ValueError, match="share"):
        lw.Figure(share="z")


# ---- Colour bars


def test_a_hidden_colour_bar_gives_its_room_to_the_data():
    figure = lw.Figure((300, 400))
    figure.image(marked((50, 50)))
    narrow = box(where(pixels(figure)))[2]
    figure.colorbar("none")
    picture = pixels(figure)
    left, _, width, _ = box(where(picture))
    assert width > narrow + 30
    assert np.ptp(picture[:, left + width :, :3], axis=-1).max() < 12


def test_panels_that_share_a_bar_have_the_colours_of_one_range(device):
    fields = [noise((8, 8), seed=seed) + 2 * seed for seed in range(70)]
    figure = lw.Figure(bare=True, rows=7, columns=10, colorbar="shared")
    images = [figure[divmod(at, 10)].image(device.put(field)) for at, field in enumerate(fields)]

    def check(vmin=None, vmax=None):
        tiled = np.block([fields[row * 10 : row * 10 + 10] for row in range(7)])
        same(pixels(figure), colours(tiled, vmin, vmax))

    check()
    fields[-1] = fields[-1] - 50
    images[-1].update(device.put(fields[-1]))
    check()
    images[5].set_clim(None, 40)
    check(None, 40)
    images[0].set_clim(-3, 3)
    check(-3, 3)


@pytest.mark.parametrize("kind", ["image", "markers", "density", "arrows"])
def test_a_shared_bar_is_that_of_the_range_of_all(device, kind, tmp_path):
    def picture(**limits):
        figure = lw.Figure((520, 220), columns=2, colorbar="shared")
        figure[0, 0].image(device.put(np.float32([[0, 1]])), **limits)
        panel, points = figure[0, 1], device.put(np.float32([[0, 0]] * 5 + [[1, 1]]))
        if kind == "image":
            panel.image(device.put(np.float32([[2, 5]])))
        elif kind == "markers":
            panel.scatter(points, c=device.put(np.float32([5, 5, 5, 5, 5, 2])))
        elif kind == "density":
            panel.scatter(points, mode="density")
        else:
            vectors = np.tile(np.float32([3, 4]), (4, 4, 1))
            panel.arrows(device.put(vectors), cmap="viridis")
        panel.set_colorbar_label("for both")
        figure.save(tmp_path / "shared.png")
        return pixels(figure)

    pooled = picture()
    same(pooled, picture(vmin=0, vmax=5))
    assert (pooled != picture(vmin=0, vmax=1)).any()
    # Only a bar has the greens.
    is_green = (pooled[..., 1] > 170) & (pooled[..., 0] < 60)
    left, _, width, _ = box(is_green)
    assert left > 440 and width < 16


def test_a_panel_with_other_colours_keeps_its_own_bar(tmp_path):
    def figure_with(mode):
        figure = lw.Figure((600, 200), columns=3, colorbar="shared")
        for column, cmap in enumerate(["viridis", "magma", "viridis"]):
            figure[0, column].image(noise((6, 6)) * (column + 1), cmap)
        figure[0, 1].colorbar(mode)
        return figure

    same(pixels(figure_with("shared")), pixels(figure_with("own")))
    with pytest.warns(lw.FallbackWarning, match=r"panel \(0, 1\) does not share"):
        figure_with("shared").save(tmp_path / "stray.png")


# ---- More panels


def test_added_panels_keep_their_handles_and_follow_the_new_grid():
    figure = lw.Figure((300, 200), bare=True)
    panels = [figure[0, 0]]
    grids = {1: (1, 1), 2: (1, 2), 3: (2, 2), 4: (2, 2), 5: (2, 3), 6: (2, 3), 7: (3, 3)}
    for count, (rows, columns) in grids.items():
        if count > 1:
            panels.append(figure.add_panel())
        panels[-1].image(np.full((2, 2, 3), count, "uint8"))
        panels[-1].limits(x=(-0.1 * count, 1))
        shown = [cell[-1, -1, 0] for cell in cells(pixels(figure), rows, columns)]
        assert shown == [*range(1, count + 1), *[0] * (rows * columns - count)]
        for index, panel in enumerate(panels):
            assert figure[divmod(index, columns)].get_limits() == panel.get_limits()
            assert repr(figure[divmod(index, columns)]).count("Image") == 1
    with pytest.raises(ValueError, match="blank"):
        figure[2, 1]


def test_a_figure_takes_256_panels():
    figure = lw.Figure((320, 240))
    for _ in range(255):
        figure.add_panel()
    before = pixels(figure)
    with pytest.raises(lw.Error, match="up to 256 panels"):
        figure.add_panel()
    same(pixels(figure), before)
    figure[15, 15].image(marked((30, 30)))
    assert box(where(pixels(figure)))[:2] >= (300, 225)


def test_panels_are_added_while_a_view_is_open(device):
    def fill(figure):
        for count in range(5):
            panel = figure.add_panel() if count else figure[0, 0]
            panel.image(device.put(noise((9, 9), seed=count)))
            panel.set_title(str(count))
            yield

    figure, reference = lw.Figure((400, 300)), lw.Figure((400, 300))
    with figure.show(headless=True) as view:
        for _ in zip(fill(figure), fill(reference), strict=True):
            assert view.flush(60)
        same(pixels(figure), pixels(reference))
        assert view.is_open and view.frames >= 5
