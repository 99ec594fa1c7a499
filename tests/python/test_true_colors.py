"""Masked arrays, a colormap's extremes, and what a colormap says of how to shrink."""

import warnings

import lightwell as lw
import matplotlib
import numpy as np
import pytest
from support import colours, library, noise, same

MAGENTA = [255, 0, 255, 255]
TYPES = ["bool", "uint8", "int16", ">u2", "int64", "float16", "float32", "float64"]


def levels(shape, dtype):
    top = {"bool": 2, ">u2": 65536}.get(dtype, 1 if "float" in dtype else 256)
    values = np.random.default_rng(1).random(shape) * top
    return (np.floor(values) if top > 1 else values).astype(dtype)


def drawn(x, size, **options):
    figure = lw.Figure(size, bare=True)
    figure.image(x, **options)
    return figure.render().numpy()


def dots(c, **options):
    figure = lw.Figure((len(c), 1), bare=True)
    figure.scatter(np.arange(len(c)) + 0.5, np.full(len(c), 0.5), c=c, size=0, **options)
    figure.limits((0, len(c)), (0, 1))
    return figure.render().numpy()[0]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("channels", [(), (3,), (4,)])
@pytest.mark.parametrize("size", [(24, 18), (8, 6)])
def test_a_mask_leaves_the_other_pixels_as_they_were(dtype, channels, size):
    data = levels((18, 24, *channels), dtype)
    mask = np.zeros(data.shape, bool)
    mask[(slice(0, 3), slice(0, 6), *(1 for _ in channels))] = True
    options = {"vmin": 0, "vmax": float(data.max()) * 0.75}
    wanted = drawn(data, size, **options).copy()
    wanted[: size[1] // 6, : size[0] // 4] = 0
    same(drawn(np.ma.array(data, mask=mask), size, **options), wanted)


def test_masked_colours_keep_the_range_of_their_type():
    for dtype in TYPES:
        data = levels((3, 5, 6), dtype)
        same(lw.colorize(np.ma.array(data, mask=False)), lw.colorize(data))


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex64"])
def test_a_masked_image_lets_the_one_below_show(dtype):
    def counts(top, **options):
        figure = lw.Figure((200, 150))
        figure.image(np.zeros((2, 2)), ["#010203"])
        figure.image(top, **options)
        pixels = figure.render().numpy()
        return [(pixels == color).all(-1).sum() for color in ([1, 2, 3, 255], MAGENTA)]

    top = np.ma.array(np.ones((2, 2), dtype), mask=[[1, 1], [0, 0]])
    below, magenta = counts(top)
    assert below > 2000
    assert magenta == 0
    assert counts(top, nan_color="magenta")[1] > 2000
    if dtype != "uint8":
        top[1, 1] = np.nan
        assert counts(top) == [below, pytest.approx(below / 2, rel=0.4)]


def test_an_update_may_bring_a_mask_or_take_it_away():
    data = noise((2, 2))
    figure = lw.Figure(bare=True)
    image = figure.image(data, vmin=-1, vmax=1)
    image.update(np.ma.masked_all((2, 2), "int32"))
    assert not figure.render().numpy().any()
    image.update(data)
    same(figure.render(), colours(data, -1, 1))


def test_rows_in_a_list_keep_their_masks():
    rows = [np.ma.array([1, 1e9, 2], mask=[0, 1, 0]), np.array([1.0, 2, 2])]
    same(lw.colorize(rows), lw.colorize(np.ma.stack(rows)))
    figure = lw.Figure(bare=True)
    figure.line(rows)
    assert figure.get_limits()[1] == (1, 2)


def test_colours_of_zeros_and_ones_may_be_arrays():
    same(dots(list(np.eye(3, dtype=int)))[:, :3], np.eye(3) * 255)


def test_masked_points_colours():
    data = levels((6, 3), "uint16") * 257
    wanted = dots(data).copy()
    wanted[2] = 0
    same(dots(np.ma.array(data, mask=np.arange(18).reshape(6, 3) == 7)), wanted)


def test_masked_integers_are_binned_as_the_rest_alone():
    values = np.repeat(np.arange(41, dtype="uint8"), 100)
    wanted = lw.Figure().histogram(values[100:]).bins()
    assert set(wanted[0]) == {100}
    masked = np.ma.masked_equal(values, 0)
    assert lw.Figure().histogram(masked).bins() == wanted
    column = library("pandas").Series(values, dtype="UInt8").mask(values == 0)
    assert lw.Figure().histogram(column).bins() == wanted
    assert lw.Figure().histogram(column.astype("Int64").astype("category")).bins() == wanted
    assert lw.Figure().histogram(masked.tolist()).bins() == wanted
    with lw.show(masked, kind="histogram", headless=True) as view:
        assert view.figure[0, 0]._state.layers[0].bins() == wanted


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int16"])
def test_a_colormaps_extremes_have_matplotlibs_bytes(device, dtype):
    cmap = matplotlib.colormaps["viridis"].with_extremes(under="white", over="red", bad="gray")
    ends = np.array([-3, 17], dtype)
    near = [np.nextafter(ends, side).astype(dtype) for side in (ends - 1, ends + 1)]
    field = np.concatenate([ends, *near, (noise(500) * 12).astype(dtype)])[None]
    if dtype != "int16":
        field[0, -3:] = np.nan, np.inf, -np.inf
    wanted = colours(field, -3, 17, cmap)
    same(device.get(device.take(lw.colorize(device.put(field), cmap, -3, 17))), wanted)
    same(dots(field[0], cmap=cmap, vmin=-3, vmax=17), wanted[0])


def test_only_the_cyclic_ones_of_matplotlibs_colormaps_get_a_circular_mean():
    across_the_seam = np.array([[0.02, 0.98]])
    cyclic = {
        name
        for name in matplotlib.colormaps
        if not np.array_equal(
            *(
                drawn(across_the_seam, (1, 1), cmap=name, vmin=0, vmax=1, reduce=how)
                for how in ("auto", "mean")
            )
        )
    }
    assert {name.removesuffix("_r") for name in cyclic} == {"hsv", "twilight", "twilight_shifted"}


def test_a_long_palette_keeps_its_classes_and_a_gradient_its_mean():
    labels = np.array([[0, 0, 2, 2]], "uint8")
    palette = np.zeros((256, 3))
    palette[:21] = np.random.default_rng(0).random((21, 3))
    gradient = matplotlib.colormaps["gray"].resampled(100)
    for cmap, how in (
        (palette, "nearest"),
        ("tab20", "nearest"),
        ("jet", "mean"),
        (gradient, "mean"),
    ):
        options = {"cmap": cmap, "vmin": 0, "vmax": 255 if cmap is palette else 2}
        pictures = {
            name: drawn(labels, (1, 1), reduce=name, **options)
            for name in ("auto", "mean", "nearest")
        }
        same(pictures["auto"], pictures[how])
        assert not np.array_equal(pictures["mean"], pictures["nearest"])


def test_floats_up_to_255_get_a_warning_at_once_or_with_save(device, tmp_path):
    photo = device.put(levels((40, 50, 3), "uint8").astype("float32"))
    figure = lw.Figure()
    image = figure.image(photo, vmax=255)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        figure.save(tmp_path / "a.png")
    image.set_clim()
    with pytest.warns(lw.FallbackWarning, match="white at 1.*far above.*vmin and vmax"):
        figure.save(tmp_path / "a.png")
