"""What boxes, masks and keypoints have in common: their image, and the colours of classes."""

import warnings

import lightwell as lw
import numpy as np
import pytest
from support import same

WIDTH, HEIGHT = 40, 24
#: Each of these lights all of the image, and would reach far past it.
KINDS = {
    "boxes": lambda figure, put: figure.boxes(
        put(np.float32([[-20, -20, 60, 44]])), width=100, color="white"
    ),
    "masks": lambda figure, put: figure.masks(put(np.ones((3, 5), int)), alpha=1, cmap=["w", "w"]),
    "keypoints": lambda figure, put: figure.keypoints(
        put(np.float32([[-20, 12], [60, 12]])), [(0, 1)], width=100, radius=100, color="white"
    ),
}


def pixels(figure):
    return figure.render().numpy()[..., :3]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("format", [None, "nv12", "bayer_rggb"])
def test_the_image_cuts_them_in_a_wider_view(device, kind, format):
    rows = HEIGHT * 3 // 2 if format == "nv12" else HEIGHT
    figure = lw.Figure((120, 90), bare=True)
    figure.image(device.put(np.full((rows, WIDTH), 128, "uint8")), format=format, vmin=0, vmax=255)
    figure.limits((-17.3, 61.2), (40.4, -18.5))
    before = pixels(figure)
    is_image = (before != before[0, 0]).any(2)
    assert 0.1 < is_image.mean() < 0.3
    KINDS[kind](figure, device.put)
    same(pixels(figure), np.where(is_image[..., None], 255, before))


@pytest.mark.parametrize("kind", KINDS)
def test_over_an_image_with_coordinates_they_are_left_out_with_one_warning(device, kind):
    field = np.eye(HEIGHT, WIDTH)
    figure = lw.Figure((120, 72), bare=True)
    image = figure.image(field, coordinates=(np.arange(WIDTH) ** 2, None))
    before = pixels(figure)
    KINDS[kind](figure, device.put)
    with pytest.warns(Warning, match=f"{kind} are not drawn over an image with coord") as caught:
        same(pixels(figure), before)
        same(pixels(figure), before)
    assert len(caught) == 1
    image.update(field, coordinates=(None, None))
    assert (pixels(figure) == 255).all()


def test_segments_are_drawn_past_an_image_and_over_its_coordinates(device):
    figure = lw.Figure((100, 20), bare=True)
    figure.image(np.zeros((2, 2, 3), "uint8"), coordinates=([0, 1, 10], [0, 1, 2]))
    before = pixels(figure)
    figure.segments(device.put(np.float32([[5, -50, 5, 50]])), width=2, color="white")
    before[:, 49:51] = 255
    same(pixels(figure), before)
    figure.clear()
    figure.image(np.zeros((2, 2, 3), "uint8"), extent=(0, 2, 0, 2))
    figure.segments(device.put(np.float32([[5, -50, 5, 50]])), width=2, color="red")
    figure.limits((0, 10), (0, 2))
    assert (pixels(figure)[:, 49:51] == (255, 0, 0)).all()


def test_keypoints_follow_an_image_onto_a_log_axis(device):
    figure = lw.Figure((100, 20), bare=True)
    figure.image(np.zeros((2, 99, 3), "uint8"), extent=(1, 100, 0, 2))
    figure.set_xscale("log")
    figure.keypoints(device.put(np.float32([[9, 1]])), color="white")
    same(np.argwhere(pixels(figure)[..., 0]).mean(0), [9.5, 49.5])


@pytest.mark.parametrize("cmap", [None, "tab10", "turbo", ["red", "blue"]])
@pytest.mark.parametrize("count", [0, 3, 13, 1203])
def test_a_class_has_one_colour_in_all_layers(cmap, count):
    # Only a long colormap is spread over the names.
    classes = (count or 20) if cmap == "turbo" else 1300
    ids = np.array([0, 1, 2, 9, 10, 12, 13, 14, 25, 1023, 1024, 1202, 1203, 1299]) % classes
    at = np.arange(len(ids))

    def colours(add):
        figure = lw.Figure((10 * len(ids), 10), bare=True)
        figure.image(np.zeros((1, len(ids), 3), "uint8"))
        add(figure)
        return pixels(figure)[5, 5::10]

    options = {"names": range(count) if count else None, "cmap": cmap}
    boxes = np.column_stack([at, 0 * at, at + 1, 0 * at + 1])
    points = colours(
        lambda it: it.scatter(at, 0 * at, c=ids, classes=range(classes), size=8, cmap=cmap)
    )
    assert len(np.unique(points, axis=0)) > 1
    same(colours(lambda it: it.boxes(boxes, ids, width=9, text_size=0, **options)), points)
    same(colours(lambda it: it.masks(ids[None], alpha=1, background=None, **options)), points)


@pytest.mark.parametrize(
    ("kind", "name", "shape", "its_shape"),
    [
        ("boxes", "classes", (2, 4), (2,)),
        ("boxes", "scores", (2, 4), (2,)),
        ("masks", "classes", (2, 3, 3), (2,)),
        ("keypoints", "scores", (2, 3, 2), (2, 3)),
    ],
)
def test_an_update_that_drops_classes_or_scores_warns(kind, name, shape, its_shape):
    first, further = np.ones(shape), {name: np.ones(its_shape)}
    layer = getattr(lw.Figure(), kind)(first, **further)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        layer.update(first, **{name: False})
        layer.update(first)
        layer.update(first, **further)
        layer.update(first[:0])
    with pytest.warns(Warning, match=f"drops the {kind}' {name}"):
        layer.update(first)


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_list_shows_nothing(device, kind):
    figure = lw.Figure(bare=True)
    figure.image(np.zeros((HEIGHT, WIDTH, 3), "uint8"))
    getattr(figure, kind)([])
    layer = KINDS[kind](figure, device.put)
    assert pixels(figure).all()
    layer.update([])
    assert not pixels(figure).any()
