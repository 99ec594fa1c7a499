"""An image's alpha and extent, and many images in one frame."""

import datetime

import lightwell as lw
import numpy as np
import pytest
from support import colours, noise, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")
UNIT = np.random.default_rng(0).random((23, 37, 4), "float32")
KINDS = {
    "field": (noise(), {}),
    "doubles": (noise(dtype="float64"), {}),
    "shrunk": (noise((90, 130)), {}),
    "smooth": (noise((5, 7)), {"interpolation": "bilinear"}),
    "rgb": (UNIT[..., :3], {}),
    "rgba": (UNIT, {}),
    "complex": (noise() + 1j * noise(seed=1), {}),
    "direction": (UNIT[..., :3] - 0.5, {"kind": "direction"}),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("deep", [False, True], ids=["bytes", "deep"])
def test_alpha_blends_an_image_with_what_is_under_it(device, kind, deep):
    def picture(*layers):
        figure = lw.Figure((37, 23), bare=True, deep_color=deep)
        for array, options in layers:
            figure.image(device.put(array), extent=(0, 1, 0, 1), **options)
        return figure.render("float16").numpy().astype("float64")

    array, options = KINDS[kind]
    ground, faint = (noise(seed=5), {"cmap": "gray"}), (array, options | {"alpha": 0.3})
    top, under = picture((array, options)), picture(ground)
    alpha = 0.3 * top[..., 3:]
    atol = 1e-3 if deep else 1.5 / 255
    np.testing.assert_allclose(picture(faint), np.dstack([top[..., :3], alpha]), atol=atol)
    mixed = np.dstack([top[..., :3] * alpha + under[..., :3] * (1 - alpha), under[..., 3]])
    np.testing.assert_allclose(picture(ground, faint), mixed, atol=atol)
    same(picture(ground, (array, options | {"alpha": 0})), under)


def test_alpha_lets_the_background_through(device):
    figure = lw.Figure((300, 220))
    figure.image(device.put(np.zeros((9, 9, 3), "uint8")), alpha=0.2)
    same(figure.render().numpy()[100, 150], [204, 204, 204, 255])


@pytest.mark.parametrize("alpha", [-0.1, 1.5, float("nan")])
def test_alpha_is_from_0_to_1(alpha):
    with pytest.raises(lw.ArgumentError, match="from 0 to 1"):
        lw.Figure().image(noise(), alpha=alpha)


@pytest.mark.parametrize("copy", [True, False, "picture"])
@pytest.mark.parametrize("limits", [(), ((0, 8), (0, 8))], ids=["following", "fixed"])
def test_an_extent_can_change(device, copy, limits):
    field = device.put(noise((600, 700)))

    def figure_with(extent, **options):
        figure = lw.Figure((300, 220))
        figure.limits(*limits)
        return figure, figure.image(field, extent=extent, origin="lower", **options)

    figure, image = figure_with((0, 1, 0, 1), copy=copy)
    for extent in [(2, 6, 1, 3), (7, -1, 5, 2), None]:
        figure.render()
        image.set_extent(extent)
        image.update(field)
        expected, _ = figure_with(extent)
        assert figure.get_limits() == expected.get_limits()
        same(figure.render(), expected.render().numpy())


def test_limits_follow_an_extent_with_no_update():
    figure = lw.Figure((300, 220))
    image = figure.image(noise())
    figure.render()
    image.set_extent((2, 6, 1, 3))
    image.set_clim(0, 1)
    with pytest.raises(lw.ArgumentError, match="finite width and height"):
        image.set_extent((1, 1, 0, 1))
    with pytest.raises(lw.ArgumentError, match="left, right, bottom, top"):
        image.set_extent((1, 2))
    assert figure.get_limits() == ((2, 6), (1, 3))


def test_a_new_extent_may_be_dates():
    extent = datetime.date(2024, 1, 1), datetime.date(2024, 3, 1), 0, 1
    changed, expected = lw.Figure((400, 220)), lw.Figure((400, 220))
    changed.image(noise()).set_extent(extent)
    expected.image(noise(), extent=extent)
    same(changed.render(), expected.render().numpy())


def holed(shape):
    field = noise(shape)
    field[::3, ::2] = np.nan
    return field


#: The layers of a panel of 64 by 48. Their jobs differ in kind and in size, and some are too large
#: to share a launch.
PANELS = [
    *([(noise((100 + 9 * index, 300 - 7 * index), seed=index), {})] for index in range(20)),
    *([(noise((9 + index, 40 - index), seed=index), {})] for index in range(4)),
    [(holed((150, 200)), {})],
    [(holed((150, 200)).astype("float64"), {})],
    [(holed((200, 150)).T.astype("float64"), {"reduce": "max"})],
    [(np.ma.masked_invalid(holed((150, 200))), {})],
    [(noise((150, 200)), {"cmap": "twilight"})],
    [(noise((150, 200)), {"cmap": "twilight", "percentiles": (5, 95)})],
    [(noise((150, 200)), {"norm": "log"})],
    [(noise((150, 200), "uint8"), {})],
    [(noise((20, 30), "float16"), {})],
    [(noise((20, 30), "int64"), {})],
    [(noise((1100, 1000)), {})],
    [(noise((48, 3000)), {})],
    [(noise((150, 200)) + 1j * holed((150, 200)), {})],
    [(UNIT, {})],
    [(np.tile(UNIT, (5, 5, 1)), {})],
    [(noise(), {}), (UNIT, {"alpha": 0.5}), (noise((23, 37), seed=1), {"alpha": 0.3})],
]


def test_images_that_share_a_frame_look_as_they_do_alone(device):
    def add(axes, layers, put):
        for array, options in layers:
            is_masked = isinstance(array, np.ma.MaskedArray)
            axes.image(array if is_masked and device.name == "cpu" else put(array), **options)

    def put(array):
        return device.put(np.ma.filled(array, np.nan))

    figure = lw.Figure((8 * 64, 5 * 48), bare=True, rows=5, columns=8)
    for index, layers in enumerate(PANELS):
        add(figure[divmod(index, 8)], layers, put)
    cells = figure.render().numpy().reshape(5, 48, 8, 64, 4).swapaxes(1, 2).reshape(-1, 48, 64, 4)
    for index, layers in enumerate(PANELS):
        alone = lw.Figure((64, 48), bare=True)
        add(alone, layers, lambda array: np.ma.filled(array, np.nan))
        np.testing.assert_array_equal(cells[index], alone.render().numpy(), f"panel {index}")


def test_text_covers_images_that_share_a_frame(device):
    figure = lw.Figure((200, 100), bare=True, columns=2)
    for column in range(2):
        figure[0, column].image(device.put(np.zeros((9, 9), "float32")), vmin=0, vmax=1)
        figure[0, column].text("words")
    picture = figure.render().numpy()
    same(picture[:, :100], picture[:, 100:])
    is_image = (picture == colours(np.zeros(1), 0, 1)).all(-1)
    assert is_image[50:].all()
    assert not is_image[:50].all()


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16", "float32"])
@pytest.mark.parametrize(
    "size", [(700, 390), (653, 301), (350, 195), (301, 131), (300, 70), (117, 66), (900, 200)]
)
def test_a_colour_frame_shrinks_alike_on_every_device(device, dtype, size):
    random = np.random.default_rng(0)
    frame = (random.random((3, 390, 700)) * (1 if "float" in dtype else 255)).astype(dtype)
    if "float" in dtype:
        frame[1, 100:110, 200:300], frame[2, 7, 9] = np.nan, np.inf

    def picture(array):
        figure = lw.Figure(size, bare=True)
        figure.image(array, **({"vmax": 255} if dtype == "int16" else {}))
        return figure.render().numpy()

    expected = picture(frame)
    same(picture(device.put(frame)), expected)
    same(picture(device.put(np.ascontiguousarray(frame.transpose(1, 2, 0)))), expected)
