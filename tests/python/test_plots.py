"""Figures, on the CPU and on CUDA, against NumPy and matplotlib."""

import io

import lightwell as lw
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.colors import LogNorm, to_rgba
from PIL import Image
from support import colours, noise, same


def bare(size=(40, 30), x=(0, 40), y=(0, 30)):
    figure = lw.Figure(size, bare=True)
    figure.limits(x=x, y=y)
    return figure


def rgba(color):
    return [round(255 * part) for part in to_rgba(color)]


def test_an_image_updates_on_its_device(source):
    figure = lw.Figure(bare=True)
    image = figure.image(source.put(noise()), "magma")
    other = noise((11, 13), "int16")
    moved = source.put(other)
    image.update(moved)
    image.set_cmap("turbo")
    image.set_clim(vmax=64)
    before = lw.counters()
    frame = figure.render()
    assert (lw.counters() - before).host_bytes == 0
    assert (frame.device, figure.device, figure.size) == (source.name, source.name, (13, 11))
    same(source.get(source.take(frame)), colours(other, vmax=64, cmap="turbo"))
    assert repr(figure) == f"<lightwell.Figure 13x11 on {source.name}: Image>"


def test_percentiles_match_numpy(source):
    field = noise((50, 60), "float64")
    field[::7, ::5] = np.nan
    image = lw.Figure().image(source.put(field), percentiles=(2, 98))
    assert image.get_clim() == pytest.approx(np.nanpercentile(field, [2, 98]), rel=1e-6)


def test_a_log_norm_an_origin_and_a_nan_colour(source):
    field = np.exp(noise(dtype="float64"))
    field[0, 0] = np.nan
    expected = colormaps["viridis"](LogNorm(1e-2, 1e2)(field), bytes=True)
    expected[0, 0] = rgba("tab:orange")
    options = {"norm": "log", "origin": "lower", "nan_color": "tab:orange"}
    same(lw.colorize(source.put(field), vmin=1e-2, vmax=1e2, **options), expected[::-1])


def test_colour_images_and_reductions(source):
    planes = noise((3, 9, 11), "uint8")
    pixels = lw.colorize(source.put(planes), channel_order="bgr").numpy()
    same(pixels[..., :3], planes[::-1].transpose(1, 2, 0))
    field, figure = noise((20, 30)), lw.Figure((15, 10), bare=True)
    figure.image(source.put(field), vmin=-8, vmax=8, reduce="max")
    same(figure.render(), colours(field.reshape(10, 2, 15, 2).max((1, 3)), -8, 8))


def test_complex_arrays_are_their_two_parts(source):
    parts = noise((9, 11, 2))
    expected = lw.colorize(parts, kind="complex").numpy().astype(int)
    assert len(np.unique(expected.reshape(-1, 4), axis=0)) > 50
    for dtype in ("complex64", "complex128"):
        field = (parts[..., 0] + 1j * parts[..., 1]).astype(dtype)
        assert np.abs(lw.colorize(source.put(field)).numpy() - expected).max() <= 1
    with pytest.raises(TypeError, match="shows real numbers"):
        lw.Figure().image(source.put(noise())).update(source.put(field))
    with pytest.raises(TypeError, match="complex"):
        lw.Figure().histogram(source.put(field))


def test_directions(source):
    poles = np.array([[[0, 0, 1], [0, 0, -1]]], "float32")
    same(lw.colorize(source.put(poles), kind="direction"), [[rgba("white"), rgba("black")]])


@pytest.mark.parametrize("form", ["x and y", "pairs", "complex"])
def test_density_matches_histogram2d(source, form):
    points = np.random.default_rng(0).normal((20, 15), 6, (20_000, 2))
    counts = np.histogram2d(*points.T, (40, 30), ((0, 40), (0, 30)))[0].T[::-1]
    expected = colours(counts, 0, 128)
    expected[counts == 0] = 0
    moved = source.put(points)
    arrays = {
        "x and y": (moved[:, 0], moved[:, 1]),
        "pairs": (moved,),
        "complex": (source.put(points @ [1, 1j]),),
    }[form]
    figure = bare()
    scatter = figure.scatter(*(array[:5] for array in arrays), mode="density", vmin=0, vmax=128)
    scatter.update(*arrays)
    same(figure.render(), expected)


def test_markers_take_colours_values_and_sizes(source):
    x, y = source.put(np.array([10.5, 30.5])), source.put(np.array([5.5, 24.5]))
    figure = bare()
    scatter = figure.scatter(x, y, c="C1", vmin=0, vmax=1)

    def centres():
        return figure.render().numpy()[[24, 5], [10, 30]]

    same(centres(), [rgba("C1")] * 2)
    scatter.update(x, y, c=source.put(np.array([0.25, 0.75])))
    same(centres(), colormaps["viridis"]([0.25, 0.75], bytes=True))
    scatter.update(x, y, c=source.put(np.eye(3)[:2]), size=source.put(np.array([10.0, 4])))
    same(centres(), [rgba("red"), rgba("lime")])
    assert figure.render().numpy()[..., 3].sum() / 255 == pytest.approx(np.pi * 29, rel=0.05)


def test_lines_show_spikes_gaps_and_series(source):
    y = np.full(400_000, 5.5, "float32")
    y[105_000], y[300_000:350_000] = 25, np.nan
    figure = bare(x=(0, len(y)))
    line = figure.line(source.put(y), color=["red", "blue"], width=1)
    alpha = figure.render().numpy()[..., 3]
    assert alpha[6:24, 10].all() and not alpha[:20, 14:].any()
    assert alpha[24, :29].all() and not alpha[:, 32:34].any()
    line.update(source.put(np.array([0.0, len(y)])), source.put(np.array([[5.5, 20.5]] * 2)))
    same(figure.render().numpy()[[24, 9], 20], [rgba("red"), rgba("blue")])


def test_a_histogram_matches_numpy(source):
    values = noise((100, 50), "float64")
    histogram = lw.Figure().histogram(source.put(values[:3]), 17, (-4, 5))
    histogram.update(source.put(values))
    counts, edges = np.histogram(values, 17, (-4, 5))
    assert histogram.bins()[0] == counts.tolist()
    assert histogram.bins()[1] == pytest.approx(edges)


def test_arrows_point_along_the_field(source):
    one, zero = source.put(np.ones((1, 1))), source.put(np.zeros((1, 1)))
    figure = lw.Figure((60, 60), bare=True)
    arrows = figure.arrows(one, zero, color="red")

    def extents():
        rows, columns = np.nonzero(figure.render().numpy()[..., 3])
        return np.ptp(columns), np.ptp(rows)

    width, height = extents()
    assert width > 1.5 * height
    arrows.update(source.put(np.array([[[0.0, 1.0]]])))
    assert extents() == (height, width)


def test_limits_follow_the_data_until_set(source):
    figure = lw.Figure()
    figure.line(source.put(np.array([0.0, 10])), source.put(np.array([100.0, 200])))
    assert np.array(figure.get_limits()) == pytest.approx(np.array([[-0.5, 10.5], [95, 205]]))
    figure.limits(x=(1, 2))
    figure[0, 0].limits(y=(4, 3))
    assert figure.get_limits() == ((1, 2), (4, 3))
    figure.limits(x="auto")
    assert figure.get_limits() == ((-0.5, 10.5), (4, 3))


def test_other_frames(device):
    figure = lw.Figure((64, 48), bare=True)
    figure.image(device.put(noise()))
    expected = figure.render(np.dtype("uint8")).numpy()
    assert figure.render(np.float16).numpy() == pytest.approx(expected / 255, abs=1e-3)
    larger = device.put(np.zeros((50, 70, 4), "uint8"))
    figure.render_into(larger[1:49, 2:66])
    same(device.get(larger), np.pad(expected, ((1, 1), (2, 4), (0, 0))))
    same(np.asarray(Image.open(io.BytesIO(figure._repr_png_()))), expected)


def test_each_setting_changes_its_own_panel():
    figure = lw.Figure((800, 300), columns=2)
    for column in (0, 1):
        figure[0, column].line([1, 10, 100], [1, 50, 20], label="Ω")
    panel = figure[0, 1]
    panel.scatter([2], [3], c=[1.0])
    for axes in (figure[0, 0], panel):
        axes.set_title("title")
        axes.set_xlabel("x")
    text = panel.text("one", color="red")
    for change in [
        lambda: panel.set_title("höhe"),
        lambda: panel.set_xlabel("time"),
        lambda: panel.set_ylabel("height"),
        lambda: panel.set_colorbar_label("mass"),
        lambda: panel.set_aspect("equal"),
        lambda: panel.set_aspect("auto"),
        lambda: panel.set_xscale("log"),
        lambda: panel.set_yscale("log"),
        lambda: panel.legend("lower left"),
        lambda: text.update("two"),
        panel.clear,
    ]:
        before = figure.render().numpy()
        change()
        differs = figure.render().numpy() != before
        assert differs[:, 400:].any() and not differs[:, :400].any()
    figure.set_theme("dark")
    assert figure.render().numpy()[0, 0, :3].max() < 64


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda f: lw.Figure((6.4, 4.8)), TypeError, "width in pixels must be an integer"),
        (lambda f: lw.Figure(512), TypeError, r"\(width, height\)"),
        (lambda f: lw.Figure((0, 5)), ValueError, "no pixels"),
        (lambda f: lw.Figure(theme="blue"), ValueError, "'light', 'dark', not 'blue'"),
        (lambda f: f[1, 0], ValueError, "no panel"),
        (lambda f: f.scatter([1, 2], [1]), ValueError, "2.*1"),
        (lambda f: f.scatter([1], [1], mode="heat"), ValueError, "mode must be one of"),
        (lambda f: f.line([1], color="bleu"), ValueError, "'bleu' is not a colour"),
        (lambda f: f.line([1j], [1]), TypeError, "complex"),
        (lambda f: f.histogram([1], bins=2.5), TypeError, "bins must be an integer"),
        (lambda f: f.image(noise(), extent=(0, 1)), ValueError, "left, right, bottom, top"),
        (lambda f: f.limits(x=(0, float("nan"))), ValueError, "nan"),
        (lambda f: f.set_title(3), TypeError, "must be a string"),
        (lambda f: f.render("float32"), ValueError, "uint8 or float16"),
        (lambda f: f.render_into(np.broadcast_to(np.uint8(0), (2, 2, 4))), ValueError, "read-only"),
        (lambda f: f.save("a.pdf"), ValueError, "PNG"),
        (lambda f: f.on_key(3), TypeError, "function"),
    ],
)
def test_a_refusal_changes_nothing(call, kind, words):
    figure = lw.Figure((200, 150))
    figure.line([1, 3, 2])
    before = figure.render().numpy()
    with pytest.raises(kind, match=words):
        call(figure)
    figure.limits()
    same(figure.render(), before)
