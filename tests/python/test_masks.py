"""Label maps and stacks of masks, against NumPy's indexing and torchvision's drawing."""

import lightwell as lw
import numpy as np
import pytest
from front_ends import SIZE, C, c_array, c_options
from matplotlib import colormaps
from support import library, same

PAIRS = colormaps["tab20"](np.arange(20), bytes=True)
#: The last row is that of -1, where there is no mask.
PALETTE = np.concatenate([PAIRS[::2], PAIRS[1::2], np.array([[0, 0, 0, 255]], "uint8")])
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(0, 20, (12, 16))
SCORES = RANDOM.integers(0, 12, (11, 12, 16)) / 16


def over_black(shape, size=None, **options):
    figure = lw.Figure(size, bare=True)
    figure.image(np.zeros((*shape, 3), "uint8"), **options)
    return figure


def drawn(x, shape=None, size=None, **options):
    figure = over_black(shape or tuple(x.shape[-2:]), size)
    figure.masks(x, **{"alpha": 1} | options)
    return figure.render().numpy()


def of_labels(labels):
    return PALETTE[np.where(labels == 0, -1, labels)]


def winners(scores, threshold=0.5):
    last_best = len(scores) - 1 - scores[::-1].argmax(0)
    return np.where(scores.max(0) > threshold, last_best, -1)


def nearest(array, shape):
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new)
        for old, new in zip(array.shape[:2], shape, strict=True)
    )
    return array[rows[:, None], columns]


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "int16", "int32", "int64", "float16", "float64"]
)
def test_each_label_has_the_colour_of_its_class(source, dtype):
    same(drawn(source.put(LABELS.astype(dtype))), of_labels(LABELS))


@pytest.mark.parametrize("shape", [(36, 48), (60, 16), (4, 16), (4, 48)])
def test_any_resolution_stretches_over_the_image_and_is_never_interpolated(device, shape):
    same(drawn(device.put(LABELS), shape), nearest(of_labels(LABELS), shape))
    same(drawn(device.put(SCORES), shape), nearest(PALETTE[winners(SCORES)], shape))


def test_background_and_odd_labels(device):
    labels = np.array([[0, 3, -1, np.nan, np.inf, 2.6, 0.4, 1024 + 5, 2.0**40 + 7, 1e30]])
    clear = [-1, -1, -1]
    same(drawn(device.put(labels))[0], PALETTE[[-1, 3, *clear, 3, -1, 5, 7, -1]])
    same(drawn(device.put(labels), background=3)[0], PALETTE[[0, -1, *clear, -1, 0, 5, 7, -1]])
    same(drawn(device.put(labels), background=None)[0, :2], PALETTE[[0, 3]])
    same(drawn(device.put(np.array([[False, True]])))[0], PALETTE[[-1, 1]])


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "float16", "float32", "float64"])
@pytest.mark.parametrize("columns", [slice(None), slice(1, 13), slice(15), slice(None, None, 2)])
@pytest.mark.parametrize("copy", [True, False])
def test_a_stack_shows_the_highest_score_and_of_equals_the_last(device, dtype, columns, copy):
    scale = 1 if dtype.startswith("float") else 16
    scores = (SCORES > 0.6 if dtype == "bool" else SCORES * scale).astype(dtype)
    expected = winners(scores, 0 if dtype == "bool" else 0.625 * scale)[:, columns]
    assert (expected == -1).any()
    picture = drawn(device.put(scores)[..., columns], threshold=0.625 * scale, copy=copy)
    same(picture, PALETTE[expected])


def test_a_stack_may_have_any_layout(device):
    expected = PALETTE[winners(SCORES)]
    same(drawn(device.put(SCORES)[:, None]), expected)
    last = device.put(np.ascontiguousarray(SCORES.transpose(2, 1, 0)))
    same(drawn(last.swapaxes(0, 2), copy=False), expected)
    same(drawn(device.put(SCORES[0]), threshold=0.25), PALETTE[winners(SCORES[:1], 0.25)])
    same(drawn(device.put(np.where(SCORES > 0.5, SCORES, np.nan))), expected)
    odd_bytes = np.array([[[7, 0, 9, 0]], [[1, 1, 0, 0]]], "uint8").view(bool)
    same(drawn(odd_bytes)[0], PALETTE[[1, 1, 0, -1]])


@pytest.mark.parametrize("stack", [SCORES, SCORES > 0.6], ids=["scores", "bool"])
def test_classes_colour_a_stack_and_a_negative_one_hides_its_mask(device, stack):
    classes = np.array([4, 4, -1, 0, 19, 7, -1, 2, 2, 3, -1])
    owners = winners(stack * (classes >= 0)[:, None, None])
    expected = PALETTE[np.where(owners < 0, -1, classes[owners])]
    for given in device.put(classes), classes.astype("float32"), list(classes):
        same(drawn(device.put(stack), classes=given), expected)


@pytest.mark.frameworks
def test_it_blends_as_torchvision_does():
    torch, torchvision = library("torch"), library("torchvision")
    frame = torch.from_numpy(RANDOM.integers(0, 256, (3, 12, 16), "uint8"))
    stack = torch.from_numpy(np.arange(8)[:, None, None] == LABELS)
    colors = [tuple(color) for color in PALETTE[:8, :3].tolist()]
    theirs = torchvision.utils.draw_segmentation_masks(frame, stack, 0.4, colors)
    figure = lw.Figure(bare=True)
    figure.image(frame)
    figure.masks(stack, alpha=0.4)
    ours = figure.render().numpy()[..., :3].astype(int)
    assert np.abs(ours - theirs.permute(1, 2, 0).numpy()).max() <= 1


def test_an_outline_is_two_pixels_inside_each_instance_and_not_along_the_frame(device):
    stack = np.zeros((2, 5, 8), bool)
    stack[0, 1:4, 1:4] = stack[1, 1:4, 4:] = True
    expected = np.full((20, 32), -1)
    expected[4:16, 4:] = 6
    expected[6:14, 6:14] = expected[6:14, 18:] = -1
    options = {"classes": [6, 6], "outline": True}
    same(drawn(device.put(stack), (20, 32), alpha=0, **options), PALETTE[expected])
    filled = drawn(device.put(stack), (20, 32), alpha=0.5, **options)
    same(filled[4, 4], PALETTE[6])
    assert np.abs(filled[8, 8, :3] - PALETTE[6, :3] / 2).max() <= 1


def test_masks_follow_the_image_and_leave_the_limits_to_it(device):
    figure = over_black((36, 48), extent=(100, 148, 0, 36), origin="lower")
    figure.masks(device.put(LABELS), alpha=1)
    assert figure.get_limits() == ((100, 148), (0, 36))
    expected = nearest(of_labels(LABELS), (36, 48))[::-1]
    same(figure.render().numpy(), expected)
    figure.limits((148, 100), (0, 36))
    same(figure.render().numpy(), expected[:, ::-1])
    figure.limits((112, 136), (0, 18))
    same(figure.render().numpy(), nearest(expected[18:, 12:36], (36, 48)))


def test_without_an_image_they_lie_where_one_would(device):
    figure = lw.Figure(bare=True)
    figure.masks(device.put(LABELS), alpha=1, background=None)
    assert figure.get_limits() == ((-0.5, 15.5), (11.5, -0.5))
    same(figure.render().numpy(), PALETTE[LABELS])


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_updates_of_any_number_show_with_their_step(device, copy):
    figure = over_black((12, 16))
    masks = figure.masks(device.put(LABELS), alpha=1, copy=copy)
    with figure.hold():
        masks.update(device.put(SCORES), device.put(np.full(11, 3)))
        same(figure.render().numpy(), of_labels(LABELS))
    same(figure.render().numpy(), PALETTE[np.where(winners(SCORES) < 0, -1, 3)])
    masks.update(device.put(SCORES[:0]), device.put(np.zeros(0, int)))
    same(figure.render().numpy(), of_labels(0 * LABELS))
    with pytest.warns(Warning, match="drops the masks' classes"):
        masks.update(device.put(SCORES[:3]))
    same(figure.render().numpy(), PALETTE[winners(SCORES[:3])])


def test_a_borrowed_array_is_read_for_each_frame(device):
    figure, labels = over_black((12, 16)), device.put(LABELS.copy())
    figure.masks(labels, alpha=1, copy=False)
    figure.render()
    labels[:] = 5
    same(figure.render().numpy(), PALETTE[0 * LABELS + 5])


@pytest.mark.parametrize("is_stack", [False, True])
@pytest.mark.parametrize("starts_zoomed", [False, True])
def test_a_picture_is_exact_for_its_view_and_rough_for_another(device, is_stack, starts_zoomed):
    large = device.put((SCORES > 0.6 if is_stack else LABELS).repeat(32, -1).repeat(32, -2))
    classes = device.put(np.arange(11)[::-1].copy()) if is_stack else None
    views = [((-0.5, 15.5), (11.5, -0.5)), ((3.5, 11.5), (8.5, 2.5))]
    first, second = views[::-1] if starts_zoomed else views
    figures = over_black((12, 16), (128, 96)), over_black((12, 16), (128, 96))
    for figure, copy in zip(figures, (True, "picture"), strict=True):
        figure.limits(*first)
        figure.masks(large, outline=True, classes=classes, background=2, copy=copy)
    large[:] = 0
    same(figures[1].render().numpy(), figures[0].render().numpy())
    for figure in figures:
        figure.limits(*second)
    with pytest.warns(Warning, match="approximate"):
        rough = figures[1].render().numpy()
    same(rough, figures[0].render().numpy())


def test_a_copy_of_a_large_stack_is_exact_in_any_view(device):
    stack = RANDOM.integers(0, 9, (5, 1200, 1208), "uint8") == 0
    given, classes = device.put(stack.copy()), np.array([3, -1, 5, 0, 9])
    figure = over_black((1200, 1208), (151, 150))
    masks = figure.masks(given[:0], alpha=1, classes=device.put(classes[:0]))
    for count in 1, 2, 3:
        masks.update(given[:count], device.put(classes[:count]))
    before = lw.counters()
    masks.update(given, device.put(classes))
    assert not any((lw.counters() - before)[:3]), "it moves, waits or allocates"
    given[:] = False
    owners = winners(stack & (classes >= 0)[:, None, None])
    expected = PALETTE[np.where(owners < 0, -1, classes[owners])]
    same(figure.render().numpy(), nearest(expected, (150, 151)))
    figure.limits((399.5, 550.5), (349.5, 199.5))
    same(figure.render().numpy(), expected[200:350, 400:551])


def test_the_legend_lists_the_names_but_for_the_background():
    def picture(names, legend=True):
        figure = lw.Figure(SIZE)
        figure.masks(LABELS, names, legend=legend)
        return figure.render().numpy()

    same(picture(["sky", "road"], legend=False), picture(None))
    same(picture(["sky", "road"]), picture(["", "road"]))
    assert not np.array_equal(picture(["sky", "road"]), picture(None))


@pytest.mark.parametrize(
    ("x", "options", "error", "words"),
    [
        (np.zeros(5), {}, ValueError, r"label map of shape \(H, W\).*not \(5,\)"),
        (np.zeros((2, 3, 4, 5)), {}, ValueError, r"not \(2, 3, 4, 5\)"),
        (np.zeros((2, 2), complex), {}, TypeError, "complex"),
        (np.broadcast_to(True, (65537, 2, 2)), {}, lw.TooLargeError, "at most 65536 masks"),
        (
            np.zeros((1, 17, 65536), bool),
            {"copy": True},
            lw.TooLargeError,
            "65535 rows and columns",
        ),
        (LABELS, {"classes": [1]}, ValueError, "classes are for a stack"),
        (SCORES, {"classes": [1, 2]}, ValueError, r"must have shape \(11,\), not \(2,\)"),
        (SCORES, {"threshold": np.nan}, ValueError, "NaN"),
        (LABELS, {"alpha": 2}, ValueError, "from 0 to 1"),
        (LABELS, {"names": "cat"}, TypeError, "names is a list"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(x, options, error, words):
    figure = over_black((12, 16))
    masks = figure.masks(LABELS, alpha=1)
    with pytest.raises(error, match=words):
        figure.masks(x, **options)
    if set(options) <= {"classes"}:
        with pytest.raises(error, match=words):
            masks.update(x, **options)
    same(figure.render().numpy(), of_labels(LABELS))


def test_c_draws_the_same(tmp_path):
    c, options = C(), {"alpha": 0.7, "outline": True, "threshold": 0.6, "cmap": "turbo"}
    options |= {"names": "cat", "legend": True}
    scores, classes = SCORES.astype("float32"), np.arange(11, dtype="uint8") % 2
    ours = c.figure()
    layer = c.make("figure_masks", ours, c_array(scores[0]), None, c_options(88, options))
    c.call("masks_update", layer, c_array(scores), c_array(classes))
    figure = lw.Figure(SIZE)
    figure.masks(scores, classes=classes, **options | {"names": ["cat"]})
    same(c.picture(ours, tmp_path), figure.render().numpy())
