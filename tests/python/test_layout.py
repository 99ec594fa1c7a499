"""Margins, aspects, and what is left out for lack of room."""

import itertools

import lightwell as lw
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.figure import Figure as PaperFigure
from regions import box, cells, ink, left_out, marked, pixels, where
from support import noise, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")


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
