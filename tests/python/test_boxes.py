"""Boxes and their labels, over an image and alone."""

import ctypes

import lightwell as lw
import numpy as np
import pytest
from front_ends import SIZE, C, c_array, c_options
from matplotlib import colormaps
from support import gpu_library, library, noise, same

WIDTH, HEIGHT = 150, 90
NAMES = ["person", "cat", "traffic light"]
LINES = {"color": "white", "text_size": 0}
BOXES = np.float32([[10, 30, 60, 70], [70, 40, 140, 85], [33, 50, 97, 64]])
CLASSES = np.int64([0, 2, 1])
SCORES = np.float32([0.93, 0.7, 0.25])


def night(size=(WIDTH, HEIGHT), **options):
    """A black image, by default with a pixel for each of its own."""
    figure = lw.Figure(size, bare=True)
    figure.image(np.zeros((HEIGHT, WIDTH, 3), np.uint8), **options)
    return figure


def pixels(figure):
    return figure.render().numpy()[..., :3]


def drawn(device, *arrays, **options):
    figure = night()
    given = (None if array is None else device.put(np.asarray(array)) for array in arrays)
    figure.boxes(*given, **options)
    return pixels(figure)


def outlines(boxes, width=2, shape=(HEIGHT, WIDTH)):
    y, x = np.indices(shape) + 0.5
    lit = np.zeros(shape, bool)
    for left, top, right, bottom in boxes:
        depth = np.minimum.reduce([x - left, right - x, y - top, bottom - y])
        lit |= (depth > 0) & (depth < width)
    return np.repeat(lit[..., None], 3, 2) * 255


def span(picture):
    """Left, top, right and bottom of all that is not black."""
    rows, columns = np.nonzero(picture.any(2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "int64", "uint8"])
def test_coordinates_are_the_edges_of_pixels(device, dtype):
    boxes = np.concatenate([BOXES, [[0, 0, WIDTH, HEIGHT]]])
    same(drawn(device, boxes.astype(dtype), **LINES), outlines(boxes))
    same(drawn(device, boxes.astype(dtype), width=5, **LINES), outlines(boxes, 5))


def test_columns_of_one_array_are_read_in_place(device):
    rows = device.put(np.asfortranarray(np.column_stack([BOXES, SCORES, CLASSES]), np.float32))
    figure = night()
    figure.boxes(rows[:, :4], rows[:, 5], rows[:, 4:5], NAMES, copy=False)
    same(pixels(figure), drawn(device, BOXES, CLASSES, SCORES, names=NAMES))


@pytest.mark.frameworks
@pytest.mark.parametrize("format", ["xyxy", "xywh", "cxcywh"])
def test_upright_formats_are_torchvisions(device, format):
    boxes = library("torchvision").ops.box_convert(library("torch").tensor(BOXES), "xyxy", format)
    same(drawn(device, boxes, format=format, **LINES), outlines(BOXES))
    shares = boxes.numpy() / np.float32([WIDTH, HEIGHT] * 2)
    same(drawn(device, shares, format=format, normalized=True, **LINES), outlines(BOXES))


def turned_outline(corners, width, fine=8):
    """The share of each pixel that is within `width` inside a clockwise polygon."""
    y, x = (np.indices((HEIGHT * fine, WIDTH * fine)) + 0.5) / fine
    ways = np.roll(corners, -1, 0) - corners
    sides = zip(corners, ways / np.hypot(*ways.T)[:, None], strict=True)
    depth = np.minimum.reduce([u * (y - top) - v * (x - left) for (left, top), (u, v) in sides])
    return ((depth > 0) & (depth < width)).reshape(HEIGHT, fine, WIDTH, fine).mean((1, 3))


def is_near(picture, shares):
    # Corners are less exact than sides.
    errors = abs(picture[..., 0] / 255 - shares)
    return errors.max() < 0.5 and (errors > 0.1).sum() <= 16


@pytest.mark.frameworks
@pytest.mark.parametrize("angle", [30, -100, 90, 1000.5])
def test_rotated_formats_are_torchvisions(device, angle):
    convert = library("torchvision").ops.box_convert
    box = library("torch").tensor([[70, 44, 100, 30, angle]]).double()
    expected = turned_outline(convert(box, "cxcywhr", "xyxyxyxy").numpy().reshape(4, 2), 3)
    for format in ("cxcywhr", "xywhr", "xyxyxyxy"):
        picture = drawn(device, convert(box, "cxcywhr", format), format=format, width=3, **LINES)
        assert is_near(picture, expected), format


def test_four_corners_give_their_hull_in_any_order(device):
    corners = np.float32([[20, 10], [120, 25], [100, 80], [30, 60]])
    for order in ([0, 1, 2, 3], [3, 2, 1, 0], [0, 1, 3, 2]):
        picture = drawn(device, corners[order].reshape(1, 8), format="xyxyxyxy", **LINES)
        assert is_near(picture, turned_outline(corners, 2)), order
    corners[3] = 80, 40
    picture = drawn(device, corners.reshape(1, 8), format="xyxyxyxy", **LINES)
    assert is_near(picture, turned_outline(corners[:3], 2))


def test_odd_boxes_give_a_sensible_picture(device):
    def of(*box, **options):
        return drawn(device, np.float64([box]), **LINES, **options)

    same(of(60, 70, 10, 30), outlines(BOXES[:1]))
    same(of(60, 70, -50, -40, format="xywh"), outlines(BOXES[:1]))
    same(of(10, 30, 1e300, 3e38), outlines([[10, 30, 999, 999]]))
    same(of(-1e300, -1e300, 20, 1e300), outlines([[-9, -9, 20, 999]]))
    same(of(20.1, 30, 20.2, 40), outlines([[20, 30, 21, 40]]))
    same(of(9, 80, 1e30, 20, 30, format="xywhr"), of(9, 80, 500, 20, 30, format="xywhr"))
    for box in ([np.nan, 0, 9, 9], [0, 0, np.inf, 9], [0, 0, 0, 0], [-30, 9, 0, 20], [1e30] * 4):
        assert not drawn(device, [box], [1], [0.5]).any(), box
    assert not drawn(device, [[-20, -20, 60, 9, 45]], [1], format="cxcywhr").any()
    assert not drawn(device, BOXES, [-1, np.nan, -np.inf]).any()


@pytest.mark.parametrize("format", ["xyxy", "cxcywh", "xywhr", "xyxyxyxy"])
def test_hostile_numbers_stay_in_their_panel(device, format):
    values = [0, 7, 50, -1e-320, 3e9, -3e9, 1e38, 1.7e308, -1.7e308, np.nan, np.inf]
    numbers = np.random.default_rng(0).choice(values, (400, 10))
    boxes = numbers[:, : {"xywhr": 5, "xyxyxyxy": 8}.get(format, 4)]
    figure = lw.Figure((61, 90), bare=True, rows=3)
    figure[1, 0].image(np.zeros((30, 61, 3), np.uint8))
    figure[1, 0].boxes(*map(device.put, (boxes, numbers[:, 8], numbers[:, 9])), NAMES, format)
    picture = figure.render().numpy()
    assert picture[30:60, :, :3].any()
    assert not picture[:30].any()
    assert not picture[60:].any()


def test_boxes_follow_the_images_size_extent_and_origin(device):
    for options, step in (({}, 1), ({"extent": (5, 8, 1, 2.8)}, 1), ({"origin": "lower"}, -1)):
        figure = night((2 * WIDTH, 2 * HEIGHT), **options)
        figure.boxes(device.put(BOXES), **LINES)
        same(pixels(figure)[::step], outlines(2 * BOXES, shape=(2 * HEIGHT, 2 * WIDTH)))


def test_an_image_pins_the_limits_and_cuts_the_boxes(device):
    boxes = np.float32([[-40, 20, 30, 400], [100, -7, 900, 50]])
    figure = lw.Figure(bare=True)
    figure.boxes(device.put(boxes), **LINES)
    figure.image(np.zeros((HEIGHT, WIDTH, 4), np.uint8))
    same(pixels(figure), outlines(boxes))

    figure = night((WIDTH + 40, HEIGHT + 40))
    figure.limits((-20.5, WIDTH + 19.5), (HEIGHT + 19.5, -20.5))
    figure.boxes(device.put(boxes), device.put(CLASSES[:2]), names=NAMES)
    inside = drawn(device, boxes, CLASSES[:2], names=NAMES)
    same(pixels(figure), np.pad(inside, ((20, 20), (20, 20), (0, 0))))


def test_without_an_image_the_limits_follow_the_boxes_that_show(device):
    figure = lw.Figure((200, 200), bare=True)
    layer = figure.boxes(device.put(BOXES), scores=device.put(SCORES))
    assert figure.get_limits() == ((9.5, 139.5), (84.5, 29.5))
    layer.set_threshold(0.9)
    assert figure.get_limits() == ((9.5, 59.5), (69.5, 29.5))
    figure.clear()
    figure.boxes(device.put(BOXES / 200), normalized=True, **LINES)
    assert figure.get_limits() == ((0, 1), (1, 0))
    same(figure.render().numpy()[..., 3], outlines(BOXES, shape=(200, 200))[..., 0])


def test_a_class_keeps_its_colour(device):
    tab10 = colormaps["tab10"](np.arange(10), bytes=True)[:, :3]
    for classes in ([0, 2, 1], [7, 7, 3]):
        picture = drawn(device, BOXES, classes, names=NAMES)
        same(picture[[69, 84, 63], [10, 139, 96]], tab10[classes])
    picture = drawn(device, BOXES, [0, 1, 2], cmap=["red", "blue"])
    same(picture[[69, 84, 63], [10, 139, 96]], [[255, 0, 0], [0, 0, 255], [255, 0, 0]])


def test_many_boxes_are_drawn_in_order(device):
    random = np.random.default_rng(1)
    corners = random.integers(-5, WIDTH, (1100, 2))
    boxes = np.hstack([corners, corners + random.integers(1, 40, (1100, 2))])
    classes = random.integers(0, 10, 1100)
    expected = np.zeros((HEIGHT, WIDTH, 3))
    for box, colour in zip(boxes, colormaps["tab10"](classes, bytes=True), strict=True):
        expected[outlines([box], 1)[..., 0] > 0] = colour[:3]
    same(drawn(device, boxes, classes, width=1, text_size=0), expected)


def label(device, class_=None, score=None, box=(5, 40, 30, 60), **options):
    arrays = (None if value is None else [value] for value in (box, class_, score))
    return drawn(device, *arrays, width=0, color="white", **options)


@pytest.mark.parametrize("score", [0.93, 0.125, 0.005, 0.996, 0, -1.5, 123.456])
def test_a_label_has_the_score_as_python_writes_it(device, score):
    """Its digits are matched against those of a name, which the host sets in type."""
    score = np.float32(score)
    whole, decimals = f"{score:.2f}".split(".")
    picture = label(device, None, score)
    for text, from_left in ((whole, True), (decimals, False)):
        name = label(device, 0, names=[text])
        (left, _, right, _), end = span(name), span(picture)[2]
        digits = name[:, left + 3 : right - 3]
        start = left + 3 if from_left else end - 3 - digits.shape[1]
        same(picture[:, start : start + digits.shape[1]], digits)


def test_a_label_is_the_name_or_number_and_then_the_score(device):
    name, score = label(device, 1, names=NAMES), label(device, None, 0.93)
    both = label(device, 1, 0.93, names=NAMES)
    assert span(both)[::3] == (5, 40)
    same(both[:, : span(name)[2]], name[:, : span(name)[2]])
    length = span(score)[2] - 5
    same(both[:, span(both)[2] - length : span(both)[2]], score[:, 5 : 5 + length])
    assert (name != label(device, 0, names=["cot"])).any()
    same(label(device, 1, np.nan, names=NAMES), name)
    same(label(device, 1234, names=NAMES), label(device, 0, names=["1234"]))
    same(label(device, None, np.uint8(93)), label(device, 93))


def test_a_label_stays_inside_the_frame(device):
    def at(*box):
        return label(device, 2, 0.5, box, names=NAMES)

    left, top, right, bottom = span(whole := at(5, 40, 30, 60))
    width, height = right - left, bottom - top
    places = {(140, 3, 160, 30): (WIDTH - width, 3), (-50, -50, 900, 900): (0, 0)}
    places[-20, 89, 10, 200] = 0, 89 - height
    for box, (x, y) in places.items():
        same(at(*box), np.roll(whole, (y - top, x - left), (0, 1)))

    long, short = (label(device, 0, 0.5, names=[name]) for name in ("m" * 90, "m"))
    assert span(long)[2] > WIDTH - 15
    same(*(each[:, span(each)[2] - 30 : span(each)[2]] for each in (long, short)))


def test_a_label_keeps_to_what_shows_of_a_turned_box(device):
    def at(x, y):
        corners = [x, y - 50, x + 50, y, x, y + 50, x - 50, y]
        return span(label(device, 1, box=corners, format="xyxyxyxy"))

    assert at(60, 80)[::3] == (60, 30)
    assert at(-30.25, 70)[::3] == (0, 50)
    assert at(60, -20)[:2] == (60, 0)


def test_a_threshold_and_a_count_choose_the_boxes(device):
    def first(count):
        return drawn(device, BOXES[:count], CLASSES[:count], SCORES[:count])

    figure = night()
    arrays = [device.put(each) for each in (BOXES, CLASSES, SCORES)]
    layer = figure.boxes(*arrays, threshold=0.7)
    same(pixels(figure), first(2))
    for threshold, count in ((0.71, 1), (2, 0), (None, 3)):
        layer.set_threshold(threshold)
        same(pixels(figure), first(count))
    for count, shown in ((2, 2), (0, 0), (-4, 0), (2**40, 3)):
        for given in (count, device.put(np.array(count)), device.put(np.array([[count]]))):
            layer.update(*arrays, count=given)
            same(pixels(figure), first(shown))


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_the_number_of_boxes_changes_with_each_step(device, copy):
    figure = night()
    layer = figure.boxes([], names=NAMES, threshold=0.1, copy=copy)
    before = outlines([])
    for count in (3, 0, 1, 2):
        arrays = [each[:count].copy() for each in (BOXES, CLASSES, SCORES)]
        with figure.hold():
            layer.update(*map(device.put, arrays))
            same(pixels(figure), before)
        before = drawn(device, *arrays, names=NAMES)
        same(pixels(figure), before)


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_only_borrowed_boxes_follow_their_arrays(device, copy):
    boxes, count = device.put(BOXES.copy()), device.put(np.int32([3]))
    figure = night()
    figure.boxes(boxes, count=count, copy=copy, **LINES)
    same(pixels(figure), outlines(BOXES))
    boxes += 3
    count -= 1
    same(pixels(figure), outlines(BOXES if copy else BOXES[:2] + 3))


def test_bad_input_is_named_and_changes_nothing():
    figure = night()
    layer = figure.boxes(BOXES, CLASSES, SCORES, NAMES, threshold=0.5)
    before = pixels(figure)
    for message, call in {
        r"shape \(N, 4\), not \(3, 2\)": lambda: layer.update(BOXES[:, :2], CLASSES, SCORES),
        r"shape \(N, 5\)": lambda: figure.boxes(BOXES, format="xywhr"),
        r"3 boxes need scores of shape \(3,\)": lambda: layer.update(BOXES, CLASSES, SCORES[:2]),
        "threshold need scores": lambda: layer.update(BOXES, CLASSES),
        "names need classes": lambda: layer.update(BOXES, None, SCORES),
        "one integer, not int64": lambda: layer.update(BOXES, CLASSES, SCORES, count=CLASSES),
        "one integer, not float64": lambda: layer.update(BOXES, CLASSES, SCORES, count=0.5),
        "at most 262144 boxes": lambda: figure.boxes(np.broadcast_to(BOXES[0], (10**9, 4))),
        "NaN": lambda: layer.set_threshold(np.nan),
        "cxcywhr": lambda: figure.boxes(BOXES, format="yxyx"),
        "width must be": lambda: figure.boxes(BOXES, width=-1),
        "text_size must be": lambda: figure.boxes(BOXES, text_size=1e9),
    }.items():
        with pytest.raises(lw.Error, match=message):
            call()
    same(pixels(figure), before)
    with pytest.raises(ValueError, match="threshold need scores"):
        figure.boxes(BOXES).set_threshold(0.5)


def test_c_draws_the_same(tmp_path):
    c, image = C(), noise((HEIGHT, WIDTH))
    options = {"format": "xywh", "threshold": 0.5, "width": 3, "text_size": 9, "cmap": "tab20"}
    ours = c.figure()
    c.plot(ours, "image", image)
    named = c_options(88, options | {"names": "cat"})
    empty = np.zeros((0, 4), np.float32)
    layer = c.make("figure_boxes", ours, c_array(empty), None, None, None, named)
    arrays = BOXES[::-1].copy(), np.uint8([5, 0, 1]), SCORES[::-1].copy(), np.uint8([2])
    c.call("boxes_update", layer, *map(c_array, arrays))
    with pytest.raises(RuntimeError, match="boxes"):
        c.call("boxes_update", layer, ctypes.c_void_p(), None, None, None)

    figure = lw.Figure(SIZE)
    figure.image(image)
    figure.boxes(*arrays[:3], ["cat"], count=2, **options)
    same(c.picture(ours, tmp_path), figure.render().numpy())


@pytest.mark.parametrize("format", ["cxcywh", "cxcywhr", "xyxyxyxy"])
def test_cuda_gives_the_bytes_of_the_cpu(format):
    torch, random = gpu_library("torch"), np.random.default_rng(2)
    boxes = random.uniform(-40, 300, (600, {"cxcywh": 4, "cxcywhr": 5, "xyxyxyxy": 8}[format]))
    arrays = boxes.astype("float32"), random.integers(0, 30, 600), random.random(600)
    pictures = []
    for given in (arrays, [torch.from_numpy(each).cuda() for each in arrays]):
        figure = lw.Figure((701, 503), scale=1.5)
        figure.image(noise((250, 333)))
        figure.boxes(*given, NAMES, format, 0.8)
        pictures.append(figure.render().numpy())
    same(*pictures)
