"""Points with classes."""

import ctypes

import lightwell as lw
import numpy as np
import pytest
from front_ends import SIZE, C, c_array, c_options
from matplotlib import colormaps
from support import same

NAMES = [f"class {index}" for index in range(20)]
PAIRS = colormaps["tab20"](np.arange(20), bytes=True)
PALETTE = np.concatenate([PAIRS[::2], PAIRS[1::2]])
BLACK, WHITE, CLEAR = [0, 0, 0, 255], [255, 255, 255, 255], [0, 0, 0, 0]


def row_of(ids, put=np.asarray, theme="light", **options):
    """A figure with a marker for each id, and its layer."""
    count = len(ids)
    figure = lw.Figure((10 * count, 10), bare=True, theme=theme)
    figure.limits((0, 10 * count), (0, 10))
    xy = np.stack([np.arange(count) * 10 + 5.5, np.full(count, 4.5)], 1)
    return figure, figure.scatter(put(xy), c=put(np.asarray(ids)), **{"classes": NAMES} | options)


def centres(figure):
    return figure.render().numpy()[5, 5::10]


def has(picture, color):
    return (picture == color).all(-1).any()


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64", "float16", "float64"])
def test_a_class_keeps_its_colour_whichever_are_present(device, dtype):
    for ids in (np.arange(20), np.array([19, 3]), np.array([7])):
        same(centres(row_of(ids.astype(dtype), device.put)[0]), PALETTE[ids])
    same(
        centres(row_of(np.array([2, 0], dtype), device.put, classes=["a", "b", "c"])[0]),
        PALETTE[[2, 0]],
    )


def test_further_classes_have_colours_of_their_own():
    colours = centres(row_of(np.arange(100), classes=range(100))[0])
    same(colours[:20], PALETTE)
    assert len(np.unique(colours, axis=0)) == 100


def test_other_numbers_look_like_no_class(device):
    ids = [-1, 20, 1.5, np.inf, -1e300, np.nan, 1]
    same(centres(row_of(ids, device.put)[0]), [*[BLACK] * 5, CLEAR, PALETTE[1]])
    same(centres(row_of([-1, 2**62], device.put, theme="dark")[0]), [WHITE, WHITE])
    same(centres(row_of([-1, 0], device.put, color="red")[0]), [[255, 0, 0, 255], PALETTE[0]])
    same(centres(row_of([-1, 0], device.put, color="none")[0]), [CLEAR, PALETTE[0]])
    bad = colormaps["tab10"].with_extremes(bad="white")
    same(centres(row_of([np.nan, 0], device.put, cmap=bad)[0]), [WHITE, PALETTE[0]])


def test_masked_ids_are_left_out():
    figure, layer = row_of([0, 1])
    layer.update([5.5, 15.5], [4.5, 4.5], c=np.ma.masked_equal([3, 4], 3))
    same(centres(figure), [CLEAR, PALETTE[4]])


def test_translucent_markers_follow_the_theme(device):
    figure, _ = row_of([-1, 2], device.put, alpha=0.2)
    same(centres(figure), [[0, 0, 0, 51], [*PALETTE[2, :3], 51]])
    figure.set_theme("dark")
    same(centres(figure)[0], [255, 255, 255, 51])


def test_a_colormap_gives_the_colours(device):
    figure, layer = row_of([0, 1, 2, 3], device.put, classes=list("abcd"), cmap="tab20")
    same(centres(figure), PAIRS[:4])
    layer.set_cmap(["black", "white"])
    same(centres(figure), [BLACK, WHITE, BLACK, WHITE])
    layer.set_cmap("turbo")
    same(centres(figure), colormaps["turbo"]([32, 96, 160, 224], bytes=True))


@pytest.mark.parametrize("alpha", [1, 0.5])
def test_every_way_of_keeping_draws_the_same(device, alpha):
    random = np.random.default_rng(0)
    xy, ids = random.random((60_000, 2)), random.integers(-1, 21, 60_000)

    def picture(put, copy):
        figure = lw.Figure((300, 200), bare=True)
        figure.scatter(put(xy), c=put(ids), classes=NAMES, size=1, alpha=alpha, copy=copy)
        return figure.render().numpy()

    expected = picture(np.asarray, True)
    for copy in (False, "picture"):
        same(picture(device.put, copy), expected)


@pytest.mark.parametrize("size", [(800, 600), (420, 300), (320, 240)])
def test_a_legend_of_every_class_takes_the_place_of_the_colour_bar(size):
    def picture(legend, **options):
        figure = lw.Figure(size)
        figure.limits((0, 1), (0, 1))
        figure.scatter([5], [5], **options)
        figure.legend(legend)
        return figure.render().numpy()

    plain = picture("none")
    same(picture("none", c=[0], classes=NAMES), plain)
    listed = picture("upper right", c=[0], classes=NAMES)
    assert [index for index, color in enumerate(PALETTE) if not has(listed, color)] == []
    rows, columns = np.nonzero((listed != plain).any(-1))
    assert np.ptp(rows) * np.ptp(columns) < size[0] * size[1] / 3


def test_names_are_any_things_in_order():
    def picture(classes):
        figure = lw.Figure((300, 200))
        figure.scatter([0], [0], c=[0], classes=classes)
        return figure.render().numpy()

    for classes in (range(3), np.arange(3), np.array(["0", "1", "2"]), iter("012")):
        same(picture(classes), picture(["0", "1", "2"]))


def test_c_names_a_class_with_each_option(tmp_path):
    xy, ids = np.float32([[0, 0], [1, 2]]), np.float32([1, 0])
    figure = lw.Figure(SIZE)
    figure.scatter(xy, c=ids, classes=["cat", "dog"])
    c, options = C(), c_options(88, {})
    options._obj.named = (ctypes.c_char_p * 3)(b"classes=cat", b"classes=dog", None)
    its_figure = c.figure()
    c.make("figure_scatter", its_figure, c_array(xy), None, c_array(ids), options)
    same(c.picture(its_figure, tmp_path), figure.render().numpy())


def test_classes_may_be_a_mapping_and_as_many_as_those_of_images():
    def picture(classes):
        figure = lw.Figure((300, 200))
        figure.scatter([0, 1], [0, 1], c=[0, 1], classes=classes)
        return figure.render().numpy()

    same(picture({1: "dog", 0: "cat"}), picture(["cat", "dog"]))
    first, last, beyond = centres(row_of([3, 65535, 65536], classes=range(65536))[0])
    same(first, PALETTE[3])
    assert tuple(last) != tuple(beyond)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"classes": "cat"}, TypeError, "a name for each index"),
        ({"classes": {"cat", "dog"}}, TypeError, "a name for each index"),
        ({"classes": 10}, TypeError, "a name for each index"),
        ({"classes": []}, ValueError, "1 to 65,536 names"),
        ({"classes": range(10**12)}, lw.TooLargeError, "1 to 65,536 names"),
        ({"classes": {"cat": 0}}, ValueError, "keys 0, 1, 2"),
        ({"c": None}, ValueError, "index into them"),
        ({"c": [[1, 0, 0]]}, ValueError, "index into them"),
        ({"vmax": 3}, ValueError, "no vmin, vmax or norm"),
        ({"norm": "log"}, ValueError, "no vmin, vmax or norm"),
        ({"mode": "density"}, ValueError, "has no classes"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(options, error, words):
    figure, layer = row_of([4])
    with pytest.raises(error, match=words):
        figure.scatter([5], [5], **{"c": [0], "classes": NAMES} | options)
    with pytest.raises(ValueError, match="no vmin, vmax or norm"):
        layer.set_clim(0, 1)
    same(centres(figure), PALETTE[[4]])
