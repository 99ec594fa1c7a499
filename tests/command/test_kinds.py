"""Histograms, lines and scatter plots, and guessing among them."""

import numpy as np
import pytest
from harness import both_devices, on_devices
from oracle import DTYPES, assert_same, noise

POINTS = noise("float32", (500, 2))


def assert_bars(lightwell, array, counts, *options):
    """With a column for each bin and a row for each count, the picture is the histogram."""
    size = f"{len(counts)}x{counts.max()}"
    picture = lightwell.bare(
        array, "--kind", "histogram", "--bins", len(counts), "--size", size, *options
    )
    assert (picture[..., 3] > 0).sum(axis=0).tolist() == counts.tolist()


@on_devices("dtype", DTYPES, cuda=["float16", "uint8"])
def test_histogram(lightwell, dtype):
    array = noise(dtype, (7, 11, 13, 5))
    counts = np.histogram(array.view("uint8") if dtype == "bool" else array, 37)[0]
    assert_bars(lightwell, array, counts)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("limits", [None, (-0.3, 1.7)])
def test_histogram_of_values_at_its_edges(lightwell, dtype, limits):
    edges = np.histogram_bin_edges(np.array([-0.3, 1.7], dtype), 101, limits)
    inner = edges if limits else edges[1:-1]
    array = np.concatenate([edges, np.nextafter(inner, -9), np.nextafter(inner, 9), edges[::3]])
    options = ["--range", "-0.3,1.7"] if limits else []
    spoilt = np.append(array, np.array([np.nan, np.inf], dtype))
    assert_bars(lightwell, spoilt, np.histogram(array, 101, limits)[0], *options)


def test_histogram_of_a_constant(lightwell):
    assert_bars(lightwell, np.full(9, 2.5), np.histogram(np.full(9, 2.5), 4)[0])


@pytest.mark.parametrize(
    ("shape", "right", "wrong"),
    [
        ((500,), "line", "histogram"),
        ((32, 2), "scatter", "image"),
        ((31, 2), "image", "scatter"),
        ((500, 3), "image", "scatter"),
        ((100_000, 2), "scatter --no-density", "scatter --density"),
        ((100_001, 2), "scatter --density", "scatter --no-density"),
    ],
)
def test_guess(lightwell, shape, right, wrong):
    def picture(*options):
        return lightwell.bare(noise("float32", shape), "--size", "90x60", *options)

    assert_same(picture(), picture("--kind", *right.split()))
    assert (picture() != picture("--kind", *wrong.split())).any()


@both_devices
def test_line_shows_a_spike(lightwell):
    signal = np.zeros(100_000)
    signal[70_500] = 1
    columns = np.flatnonzero(lightwell.bare(signal, "--size", "100x50")[10, :, 3])
    assert 70 in columns and len(columns) <= 3


@both_devices
def test_density_covers_the_pixels_that_hold_points(lightwell):
    counts = np.histogram2d(*POINTS.astype(float).T, (40, 30))[0].T[::-1]
    for points in POINTS, POINTS.T, POINTS.view("complex64")[:, 0]:
        picture = lightwell.bare(points, "--kind", "scatter", "--density", "--size", "40x30")
        assert ((picture[..., 3] > 0) == (counts > 0)).all()


def test_third_column_colours_the_points(lightwell):
    points = np.array([[0, 0, 5], [1, 1, 6], [0, 1, 5], [1, 0, 5]])
    picture = lightwell.bare(points, "--kind", "scatter", "--cmap", "gray", "--size", "20x20")
    assert picture[[0, -1], [-1, 0]].tolist() == [[255, 255, 255, 255], [0, 0, 0, 255]]


def test_complex_signal_is_two_lines(lightwell):
    signal = POINTS.view("complex64")[:, 0]
    assert_same(lightwell.bare(signal), lightwell.bare(POINTS, "--kind", "line"))


@both_devices
def test_arrows_in_any_layout(lightwell):
    def picture(array, *options):
        return lightwell.bare(array, "--kind", "arrows", "--size", "120x80", *options)

    field = noise("float32", (8, 12, 2))
    expected = picture(field)
    assert expected.any()
    as_complex = field.view("complex64")[..., 0]
    for array in np.moveaxis(field, 2, 0), as_complex, np.asfortranarray(as_complex):
        assert_same(picture(array), expected)
    assert (picture(field, "--cmap", "magma") != expected).any()


def test_level_arrows_keep_to_the_middle_of_their_row(lightwell):
    picture = lightwell.bare(np.array([[[1.0, 0]]]), "--kind", "arrows", "--size", "60x60")
    rows, columns = np.nonzero(picture[..., 3])
    assert np.ptp(columns) > 2 * np.ptp(rows) and abs(rows.mean() - 29.5) < 1


def test_a_stack_of_arrows_is_recorded(lightwell):
    for shape, frames in ((3, 8, 12, 2), 3), ((8, 12, 2), 1):
        options = "--kind", "arrows", "--record", f"{frames}-%d.png"
        assert lightwell.show(noise("float32", shape), *options, out=None).returncode == 0
        assert len(list(lightwell.directory.glob(f"{frames}-*.png"))) == frames


@pytest.mark.parametrize("kind", ["line", "scatter", "histogram"])
@pytest.mark.parametrize("array", [np.zeros((0, 2)), np.full((5, 2), np.nan)], ids=["none", "nan"])
def test_nothing_to_draw(lightwell, kind, array):
    assert not lightwell.bare(array, "--kind", kind, "--size", "20x20").any()


def test_title_theme_and_log_axis(lightwell):
    def picture(*options):
        return lightwell.picture(POINTS, "--kind", "histogram", "--size", "300x200", *options)

    plain = picture()
    assert_same(picture("--title", "array.npy"), plain)
    assert picture("--theme", "dark")[0, 0, 0] < 50 < plain[0, 0, 0]
    for options in ["--title", "Größe"], ["--log", "y"], ["--density"]:
        assert (picture(*options) != plain).any()


@pytest.mark.parametrize(
    ("array", "options", "cause"),
    [
        (POINTS, "--kind pie", "image, line, scatter, histogram"),
        (POINTS, "--bins 5", "--bins does not apply to --kind scatter, which was guessed"),
        (POINTS, "--kind line --cmap jet", "--cmap does not apply to --kind line"),
        (POINTS, "--kind image --density", "--density does not apply"),
        (POINTS, "--kind histogram --bins 0", "1 to 1048576 bins"),
        (POINTS, "--kind histogram --bins 1.5", "a whole number"),
        (POINTS, "--kind histogram --range 2,1", "in order"),
        (POINTS, "--set bins=5", "--set bins does not apply to --kind scatter"),
        (POINTS, "--set bons=5", "no kind of plot has an option 'bons'"),
        (POINTS, "--set alpha", "NAME=VALUE"),
        (POINTS, "--set alpha=half", "--set alpha: expected a finite number"),
        (POINTS, "--set figure.scale=99", "from 0.25 to 16"),
        (POINTS, "--set server.speed=1", "port, host, token, quality, quiet"),
        (POINTS, "--set server.quality=50", "requires --serve"),
        (np.ones((5, 5, 3)), "--kind direction --set cmap=gray", "--set cmap does not apply"),
        (np.ones((5, 5, 3)), "--kind direction --set kind=complex", "--set kind does not apply"),
        (POINTS, "--kind arrows", "2 components"),
        (np.ones(5, complex), "--kind arrows", "arrows in 2 dimensions"),
        (np.ones(5), "--kind image", "shape (5,)"),
        (np.ones((5, 5)), "--kind scatter", "shape is (5, 5)"),
        (np.ones(5, complex), "--kind histogram", "real numbers"),
    ],
)
def test_refusal(lightwell, array, options, cause):
    assert cause in lightwell.refusal(array, *options.split())
