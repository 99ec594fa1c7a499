"""A figure that is handed to matplotlib has its data where matplotlib's own would be."""

import datetime
import io

import lightwell as lw
import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from support import noise, run_python, same

pytestmark = pytest.mark.filterwarnings("error")
RED = [255, 0, 0]


def color_at(axes, x, y):
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    column, row = axes.transData.transform((x, y)).astype(int)
    return list(np.asarray(canvas.buffer_rgba())[::-1][row, column, :3])


def bar_of(result):
    bars = [each for axes in result.axes for each in (axes, *axes.child_axes)]
    (bar,) = [each._colorbar for each in bars if hasattr(each, "_colorbar")]
    return bar


def test_a_bar_has_the_bands_and_the_marks_of_contours(device):
    field = device.put(np.linspace([0] * 40, 4, 40, dtype="float32"))
    figure = lw.Figure((400, 300))
    figure.contour(field, [1, 3], filled=True, vmin=0, vmax=4)
    figure.contour(field, [-1, 2], color="#ff0000")
    result = figure.to_matplotlib(100)
    bar = bar_of(result).ax
    for value in (0.2, 0.8, 1.2, 2.8, 3.2, 3.8):
        assert color_at(bar, 0.5, value) == color_at(result.axes[0], 20, value * 39 / 4)
    assert [(line.get_ydata()[0], line.get_color()) for line in bar.lines] == [(2, (1, 0, 0, 1))]
    assert bar.get_ylim() == (0, 4)


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_points_lie_at_their_coordinates(scale, device):
    figure = lw.Figure((400, 300))
    figure.scatter(device.put(np.array([[1.0, 500], [30, 2], [900, 70]])), color="#ff0000", size=12)
    figure.set_xscale(scale)
    figure.set_yscale(scale)
    (axes,) = figure.to_matplotlib(100).axes
    assert (axes.get_xscale(), axes.get_yscale()) == (scale, scale)
    assert (axes.get_xlim(), axes.get_ylim()) == figure.get_limits()
    for _ in range(2):
        assert [color_at(axes, 30, 2), color_at(axes, 900, 70)] == [RED, RED]
        assert color_at(axes, 300, 200) == [255] * 3
        axes.set_xlim(10, 2000)


@pytest.mark.parametrize("norm", ["linear", "log", "symmetric", "symlog"])
def test_the_colour_bar_is_true_of_the_pixels(norm, device):
    values = np.array([[0.5, 2, 7], [20, 55, 90]])
    figure = lw.Figure((400, 300))
    figure.image(device.put(values), "magma", norm=norm)
    figure.set_colorbar_label("K")
    result = figure.to_matplotlib(100)
    bar, axes = bar_of(result), result.axes[0]
    for (row, column), value in np.ndenumerate(values):
        expected = bar.mappable.to_rgba(np.array([value]), bytes=True)[0, :3]
        np.testing.assert_allclose(color_at(axes, column, row), expected, atol=1)
    assert bar.ax.get_ylabel() == "K"
    assert axes.get_box_aspect() == pytest.approx(2 / 3, abs=0.01)


def test_an_equalised_bar_is_true_of_the_pixels():
    points = np.random.default_rng(0).normal(size=(50_000, 2)) ** 3
    figure = lw.Figure((300, 240))
    figure.scatter(points, mode="density", norm="equalize")
    result = figure.to_matplotlib(100)
    bar, drawn = bar_of(result), result.axes[0].images[0].get_array()
    counts = np.arange(1, bar.vmax + 1)
    of_bar = {tuple(color) for color in bar.mappable.to_rgba(counts, bytes=True)}
    of_pixels = {tuple(color) for color in drawn[drawn[..., 3] > 0]}
    assert len(of_pixels) > 10 and of_pixels <= of_bar


def test_words_are_matplotlibs_own():
    figure = lw.Figure((500, 300), title="All", columns=2)
    figure.line([1, 3, 2], label="_first", color="#ff0000", dashes="dashed")
    figure.histogram([0, 1, 1], label="second")
    figure.text("here", x=1, y=2, in_data_coordinates=True)
    figure.set_xlabel(r"$\alpha$")
    figure.set_ylabel("y")
    figure.legend("lower left")
    figure.grid("y")
    other = figure[0, 1]
    other.set_title("Other")
    other.image(noise((2, 2)))
    other.set_xticks([0, 1], ["cat", "dog"])
    other.set_yticks([])
    other.colorbar("none")
    result = figure.to_matplotlib()
    left, right = result.axes
    assert (result.get_suptitle(), right.get_title()) == ("All", "Other")
    assert (left.get_xlabel(), left.get_ylabel()) == (r"$\alpha$", "y")
    assert [(text.get_text(), text.get_position()) for text in left.texts] == [("here", (1, 2))]
    legend = left.get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["_first", "second"]
    line = legend.legend_handles[0]
    assert (line.get_color(), line.get_linestyle()) == ((1, 0, 0, 1), "--")
    assert left.get_ygridlines()[0].get_visible() and not left.get_xgridlines()[0].get_visible()
    assert [label.get_text() for label in right.get_xticklabels()] == ["cat", "dog"]
    assert len(right.get_yticks()) == 0 and not right.child_axes
    file = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        result.savefig(file, format="svg")
    assert ">Other</text>" in file.getvalue()


def test_the_pixels_hold_only_the_data():
    def drawn(decorated):
        figure = lw.Figure((300, 200))
        figure.line([0, 1], label="a" if decorated else "")
        if decorated:
            figure.grid()
            figure.text("words")
        return np.asarray(figure.to_matplotlib(300).axes[0].images[0].get_array())

    plain = drawn(False)
    same(drawn(True), plain)
    assert plain.shape[1] > 600 and 0 < (plain[..., 3] > 0).mean() < 0.05


def test_panels_with_one_bar_get_one():
    figure = lw.Figure((500, 240), columns=2, colorbar="shared")
    figure[0, 0].image([[0, 1]])
    figure[0, 1].image([[5, 9]])
    bar = bar_of(figure.to_matplotlib(100))
    assert (bar.vmin, bar.vmax) == (0, 9)


def test_dates_stay_dates():
    days = np.arange("2024-01-01", "2024-01-09", dtype="datetime64[D]")
    figure = lw.Figure((400, 300))
    figure.line(days, np.ones(8), color="#ff0000", width=8)
    figure.limits(x=(days[0], days[-1]))
    (axes,) = figure.to_matplotlib(100).axes
    assert mpl.dates.num2date(axes.get_xlim()[0]).date() == datetime.date(2024, 1, 1)
    assert isinstance(axes.xaxis.get_major_formatter(), mpl.dates.ConciseDateFormatter)


def test_the_theme_stays_in_that_figure_and_empty_panels_are_kept():
    before = dict(mpl.rcParams)
    result = lw.Figure(rows=2, theme="dark").to_matplotlib(25)
    assert len(result.axes) == 2 and max(result.get_facecolor()[:3]) < 0.2
    assert color_at(result.axes[0], 0.5, 0.5) == [20, 22, 27]
    assert dict(mpl.rcParams) == before


def test_refusals():
    with pytest.raises(lw.ArgumentError, match="dpi is from 25 to 1600, not nan"):
        lw.Figure().to_matplotlib(float("nan"))
    said = run_python("""
        import sys, lightwell as lw
        sys.modules["matplotlib"] = None
        try:
            lw.Figure().to_matplotlib()
        except lw.UnavailableError as error:
            print(error)
    """)
    assert said.startswith("to_matplotlib needs matplotlib")


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_legend_of_many_classes_is_cut_short(tmp_path):
    figure = lw.Figure((500, 400))
    figure.scatter([0, 1], [0, 1], c=[0, 999], classes=range(1000))
    paper = figure.to_matplotlib(50)
    paper.savefig(tmp_path / "paper.png")
    labels = [text.get_text() for text in paper.axes[0].get_legend().get_texts()]
    assert labels == [*map(str, range(39)), "961 more"]


def test_a_shared_bar_leaves_panels_in_the_middle_of_their_cells():
    figure = lw.Figure((600, 200), columns=2, colorbar="shared")
    for column in range(2):
        figure[0, column].image(np.eye(4))
    assert [axes.get_anchor() for axes in figure.to_matplotlib(50).axes[:2]] == ["C", "C"]
