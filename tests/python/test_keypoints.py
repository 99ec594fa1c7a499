"""Keypoints and segments, against each pixel's distance to each shape."""

import lightwell as lw
import numpy as np
import pytest
from front_ends import SIZE, C, c_array, c_options
from matplotlib import colormaps
from support import same

PALETTE = colormaps["tab10"](np.arange(10), bytes=True)[:, :3]
RANDOM = np.random.default_rng(0)
WIDTH, HEIGHT = 90, 70
#: Some lie past the image's edges.
XY = RANDOM.uniform(-10, 100, (5, 4, 2)).astype("float32")
SCORES = RANDOM.uniform(0.2, 1, (5, 4)).astype("float32")
EDGES = [(0, 1), (1, 2), (3, 1)]


def over_black(**options):
    figure = lw.Figure(bare=True)
    figure.image(np.zeros((HEIGHT, WIDTH, 3), "uint8"), **options)
    return figure


def drawn(*arguments, **options):
    figure = over_black()
    figure.keypoints(*arguments, **options)
    return figure.render().numpy()


def painted(shapes):
    """Each is two ends in pixels, a radius, a colour and an alpha."""
    pixels = np.arange(WIDTH) + 0.5 + 1j * (np.arange(HEIGHT)[:, None] + 0.5)
    picture = np.zeros((HEIGHT, WIDTH, 3))
    for start, end, radius, color, alpha in shapes:
        a, b = complex(*start), complex(*end)
        along = np.clip(((pixels - a) / (b - a)).real, 0, 1) if a != b else 0
        coverage = alpha * np.clip(radius + 0.5 - abs(pixels - a - along * (b - a)), 0, 1)
        picture += coverage[..., None] * (color - picture)
    return picture


def skeletons(xy, shown):
    pairs = [(*edge, 1) for edge in EDGES] + [(k, k, 3) for k in range(xy.shape[1])]
    return painted(
        (points[a], points[b], radius, PALETTE[n], 1)
        for n, points in enumerate(xy)
        for a, b, radius in pairs
        if shown[n, a] and shown[n, b]
    )


def close(picture, expected):
    assert expected.any()
    np.testing.assert_allclose(picture[..., :3], expected, atol=1.5)


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_instances_are_drawn_in_order_and_cut_at_the_image(source, copy):
    close(drawn(source.put(XY), EDGES, copy=copy), skeletons(XY, SCORES > 0))


def test_a_low_score_or_a_nan_leaves_out_a_keypoint_and_its_edges(device):
    expected = drawn(XY, EDGES, SCORES)
    close(expected, skeletons(XY, SCORES >= 0.5))
    same(drawn(device.put(XY), EDGES, device.put(SCORES)), expected)
    same(drawn(device.put(XY), np.array(EDGES), SCORES >= 0.5), expected)
    same(drawn(device.put(np.dstack([XY, SCORES])), EDGES), expected)
    for missing in np.nan, np.inf:
        same(drawn(device.put(np.where(SCORES[..., None] < 0.5, missing, XY)), EDGES), expected)
    same(drawn(XY, scores=device.put(0 * SCORES + 0.7), threshold=0.7), drawn(XY))


def test_other_forms_of_the_same_keypoints(device):
    whole = XY.round()
    same(drawn(device.put(whole.astype("int16")), EDGES), drawn(whole, EDGES))
    same(drawn(device.put(XY[1]), EDGES, SCORES[1]), drawn(XY[1:2], EDGES, SCORES[1:2]))
    turned = device.put(np.ascontiguousarray(XY.transpose(2, 1, 0))).swapaxes(0, 2)
    same(drawn(turned, EDGES, copy=False), drawn(XY, EDGES))
    unit = device.put(XY / [WIDTH, HEIGHT])
    close(drawn(unit, EDGES, normalized=True), skeletons(XY, SCORES > 0))


def test_a_translucent_skeleton_is_no_darker_at_its_joints(device):
    xy = device.put(np.array([[10.0, 10], [40, 10], [40, 40], [70, 10]]))
    picture = drawn(xy, EDGES, color="white", alpha=0.5)
    assert picture[10, 20, 0] == picture[10, 40, 0] == picture[..., 0].max() == 128


def test_they_follow_the_image_and_leave_the_limits_to_it(device):
    figure = over_black(extent=(100, 280, 0, 140), origin="lower")
    figure.keypoints(device.put(XY), EDGES)
    assert figure.get_limits() == ((100, 280), (0, 140))
    close(figure.render().numpy()[::-1], skeletons(XY, SCORES > 0))


def test_without_an_image_the_limits_follow_those_that_show_with_y_downwards(device):
    figure = lw.Figure((50, 50), bare=True)
    figure.keypoints(device.put(np.array([[10, 20, 1], [30, 60, 1], [900, 900, 0]])))
    assert figure.get_limits() == ((9.5, 29.5), (59.5, 19.5))
    figure.clear()
    figure.keypoints(device.put(XY), normalized=True)
    assert figure.get_limits() == ((0, 1), (1, 0))


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_updates_of_any_number_show_with_their_step(device, copy):
    figure = over_black()
    layer = figure.keypoints(device.put(XY[:0]), EDGES, copy=copy)
    with figure.hold():
        layer.update(device.put(XY), device.put(SCORES))
        assert not figure.render().numpy()[..., :3].any()
    same(figure.render().numpy(), drawn(XY, EDGES, SCORES))
    with pytest.warns(Warning, match="drops the keypoints' scores"):
        layer.update(device.put(XY[:2]))
    same(figure.render().numpy(), drawn(XY[:2], EDGES))
    layer.remove()
    figure.keypoints([], EDGES, [])
    figure.segments([])
    assert not figure.render().numpy()[..., :3].any()


def segments(ends, **options):
    """In coordinates that are those of the pixels."""
    figure = over_black(extent=(0, WIDTH, HEIGHT, 0))
    figure.segments(ends, **{"color": "white", "width": 2} | options)
    return figure.render().numpy()


def test_faint_segments_add_up(device):
    ends = RANDOM.uniform(-40, 130, (70, 2, 2))
    picture = segments(device.put(ends), alpha=0.2)
    close(picture, painted((a, b, 1, 255, 0.2) for a, b in ends))
    same(segments(device.put(ends.reshape(-1, 4)), alpha=0.2), picture)
    same(segments(ends, alpha=0.2), picture)


@pytest.mark.parametrize("width", [0.25, 1, 7])
def test_a_segment_has_the_ink_of_its_width(device, width):
    picture = segments(device.put(np.array([[-9, 20.3, 200, 20.3]])), width=width)
    assert picture[:, 40, 0].sum() / 255 == pytest.approx(width, abs=0.01)


def test_huge_segments_keep_their_direction_and_others_are_left_out(device):
    huge = [[20, 10, 2e30, 1e30], [-1e300, 50, 1e300, 50], [1e39, 1e39, 2e39, 1e39]]
    ends = np.array([*huge, [np.nan, 0, 9, 9], [5, 5, 9, np.inf], [-1.7e308, -9, 1.7e308, -9]])
    expected = [((20, 10), (220, 110), 1, 255, 1), ((-9, 50), (200, 50), 1, 255, 1)]
    close(segments(device.put(ends)), painted(expected))


def test_limits_follow_whole_segments_on_any_scale(device):
    figure = lw.Figure((41, 41), bare=True)
    ends = np.array([[1, 1, 100, 1e4], [-5, 2, 3, 7], [1e6, 1e6, np.nan, 1]])
    figure.segments(device.put(ends), color="red")
    assert figure.get_limits() == ((-5, 100), (1, 1e4))
    figure.set_xscale("log")
    figure.set_yscale("log")
    assert figure.get_limits() == ((1, 100), (1, 1e4))
    same(figure.render().numpy()[20, 20], np.array([255, 0, 0, 255], "uint8"))


@pytest.mark.parametrize(
    ("kind", "x", "options", "error", "words"),
    [
        ("keypoints", np.zeros((3, 4)), {}, ValueError, r"\(N, K, 2\).*not \(3, 4\)"),
        ("keypoints", XY, {"edges": [(0, 4)]}, ValueError, r"\(0, 4\) is past the 4 keypoints"),
        ("keypoints", XY, {"edges": [(-1, 2)]}, ValueError, "counted from 0"),
        ("keypoints", XY, {"edges": [0, 1]}, TypeError, "a pair of indices"),
        ("keypoints", XY, {"edges": 3}, TypeError, "pairs of indices"),
        ("keypoints", XY, {"scores": SCORES[0]}, ValueError, r"shape \(5, 4\), not \(4,\)"),
        ("keypoints", XY, {"radius": -1}, ValueError, "radius must be from 0 to 100"),
        ("keypoints", np.broadcast_to(0, (1 << 21, 3, 2)), {}, lw.TooLargeError, "at most"),
        ("segments", XY, {}, ValueError, r"\(N, 2, 2\) or \(N, 4\), not \(5, 4, 2\)"),
        ("segments", np.broadcast_to(0, (1 << 23, 4)), {}, lw.TooLargeError, "at most"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(kind, x, options, error, words):
    figure = over_black()
    with pytest.raises(error, match=words):
        getattr(figure, kind)(x, **options)
    assert not figure.render().numpy()[..., :3].any()


def test_c_draws_the_same(tmp_path):
    c, ends = C(), XY.reshape(-1, 4)
    looks = {"width": 4, "color": "#aa3311", "alpha": 0.5, "label": "found"}
    options = looks | {"radius": 6, "threshold": 0.3}
    ours = c.figure()
    named = c_options(88, options | {"edges": (1, 2)})
    points = c.make("figure_keypoints", ours, c_array(XY[0]), None, named)
    lines = c.make("figure_segments", ours, c_array(ends[:1]), c_options(88, looks))
    c.call("keypoints_update", points, c_array(XY), c_array(SCORES))
    c.call("segments_update", lines, c_array(ends))
    with pytest.raises(RuntimeError, match="two whole numbers"):
        c.make("figure_keypoints", ours, c_array(XY), None, c_options(88, {"edges": 1}))
    figure = lw.Figure(SIZE)
    figure.keypoints(XY, [(1, 2)], SCORES, **options)
    figure.segments(ends, **looks)
    same(c.picture(ours, tmp_path), figure.render().numpy())
