"""What stands for an array without being one: Pillow's images, sequences and pandas' columns."""

import io
from collections import UserList, deque
from decimal import Decimal

import lightwell as lw
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import colours, noise, run_python, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")

RGBA = np.array([[[255, 0, 0, 255], [0, 160, 0, 128], [40, 80, 240, 200]]] * 3, "uint8")


def in_mode(mode):
    image = Image.fromarray(RGBA)
    if mode == "La":
        return image.convert("LA").convert(mode)
    return image.convert(mode) if mode in ("LA", "RGBA", "RGBa") else opaque_in(mode)


def opaque_in(mode):
    image = Image.fromarray(RGBA[..., :3])
    return image.quantize(3).convert(mode) if mode in ("P", "PA") else image.convert(mode)


def saved(image, **options):
    image.save(file := io.BytesIO(), "png", **options)
    return Image.open(file)


@pytest.mark.parametrize(
    "mode", ["P", "PA", "CMYK", "HSV", "YCbCr", "LAB", "RGB", "RGBX", "RGBA", "RGBa", "LA", "La"]
)
def test_a_pillow_image_shows_its_own_colours(mode):
    expected = RGBA.astype(float)
    if mode in ("LA", "La"):
        expected[..., :3] = (expected[..., :3] @ [0.299, 0.587, 0.114])[..., None]
    elif mode not in ("RGBA", "RGBa"):
        expected[..., 3] = 255
    figure = lw.Figure(bare=True)
    figure.image(noise()).update(in_mode(mode))
    for frame in (lw.colorize(in_mode(mode)), figure.render()):
        # Eight bits of L*a*b* are coarse at the edge of sRGB.
        np.testing.assert_allclose(frame.numpy(), expected, atol=20 if mode == "LAB" else 3)


def test_transparency_in_a_file():
    palette = Image.frombytes("P", (3, 1), bytes([0, 1, 2]))
    palette.putpalette([255, 0, 0, 0, 160, 0, 0, 0, 255])
    grey = Image.frombytes("L", (3, 1), bytes([5, 6, 7]))
    for image, key, alphas in (
        (palette, 1, [255, 0, 255]),
        (palette, bytes([255, 128, 0]), [255, 128, 0]),
        (palette.convert("RGB"), (0, 0, 255), [255, 255, 0]),
        (grey, 5, [0, 255, 255]),
    ):
        same(lw.colorize(saved(image, transparency=key)).numpy()[0, :, 3], alphas)


@pytest.mark.parametrize("mode", ["1", "L", "I", "I;16", "I;16B", "F"])
def test_a_grey_pillow_image_is_a_field(mode):
    dtype = {"1": "bool", "L": "u1", "I": "i4", "I;16": "<u2", "I;16B": ">u2", "F": "f4"}[mode]
    field = noise(dtype=dtype)
    image = Image.fromarray(field)
    assert image.mode == mode
    same(lw.colorize(image), colours(field))


def test_show_takes_a_narrow_pillow_image_for_a_picture():
    image = opaque_in("P").resize((2, 40))
    with lw.show(image, bare=True, headless=True) as view:
        same(view.read(), np.asarray(image.convert("RGBA")))


def test_a_histogram_of_a_palette_image_counts_its_indices():
    assert lw.Figure().histogram(opaque_in("P"), 3).bins()[0] == [3, 3, 3]


def dots(count, **options):
    figure = lw.Figure((count, 1), bare=True)
    figure.limits((0, count), (0, 1))
    xy = np.stack([np.arange(count) + 0.5, np.full(count, 0.5)], 1)
    return figure, figure.scatter(xy, **{"size": 0} | options), xy


@pytest.mark.parametrize(
    "colors",
    [
        [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        deque([[1, 1, 1, 1], [0, 0, 0, 1]]),
        [tuple(row) for row in np.eye(3, dtype=int)],
        [(1, 0, 0), (0, 0.2, 1, 1)],
        ["red", "#10203080", "C1", (0, 1, 0)],
        np.array(["red", "teal"]),
        pd.Series(["r", "g", "b"], index=[5, 6, 7]),
    ],
)
def test_each_of_a_list_of_colours_means_what_it_does_alone(colors):
    expected = [dots(1, color=color)[0].render().numpy()[0, 0] for color in colors]
    same(dots(len(colors), c=colors)[0].render(), [expected])
    figure, scatter, xy = dots(len(colors))
    scatter.update(xy, c=colors)
    same(figure.render(), [expected])


def test_colours_in_bytes_keep_their_meaning():
    for colors in ([(255, 0, 1), (1, 1, 0)], [tuple(np.ones(3, "uint8"))] * 2):
        same(dots(2, c=colors)[0].render().numpy()[0, :, :3], colors)
    with pytest.raises(lw.ArgumentError, match="'cat' is not a colour"):
        dots(2, c=["red", "cat"])


@pytest.mark.parametrize(
    ("name", "array"), [("c", [1, 2]), ("c", [(1, 0, 0), (0, 0, 1)]), ("size", [0, 0])]
)
def test_an_update_that_drops_colours_or_sizes_warns(name, array):
    figure, scatter, xy = dots(2, **{name: array})
    before = figure.render().numpy().copy()
    with pytest.raises(lw.FallbackWarning, match=f"pass {name}= with each update.*{name}=False"):
        scatter.update(xy + 9)
    same(figure.render(), before)
    with pytest.warns(lw.FallbackWarning) as caught:
        scatter.update(xy)
    assert [each.filename for each in caught] == [__file__]
    dropped = figure.render().numpy().copy()
    for arguments in ({}, {name: array}, {name: array}, {name: False}, {}):
        scatter.update(xy, **arguments)
    same(figure.render(), dropped)


def drawn(*arrays):
    figure = lw.Figure((120, 90), bare=True)
    figure.line(*arrays)
    return figure.render().numpy()


class Indexed:
    def __len__(self):
        return 5

    def __getitem__(self, index):
        return [3, 1, 4, 1, 5][index]


def test_any_sequence():
    values = [3, 1, 4, 1, 5]
    for sequence in (deque([9, *values], 5), UserList(values), Indexed(), [*map(Decimal, values)]):
        same(drawn(sequence), drawn(np.array(values)))
    same(drawn([3, 1, None, 1, 5]), drawn(np.array([3, 1, np.nan, 1, 5])))
    same(lw.colorize(deque(noise())), colours(noise()))
    for other in ({0: 1}, {1, 2}, iter(values), [1, None, "2"], [object()]):
        with pytest.raises(TypeError):
            drawn(other)


@pytest.mark.parametrize("dtype", ["Int8", "UInt64", "Float32", "Float64", "boolean", "object"])
def test_pandas_missing_values(dtype):
    column = pd.Series([1, 0, pd.NA, 1, 0, 1], dtype=dtype)
    plain = np.array([1, 0, np.nan, 1, 0, 1])
    for thing in (column, column.array, pd.Index(column)):
        same(drawn(thing), drawn(plain))
    assert lw.Figure().histogram(column, 2, (0, 1)).bins()[0] == [2, 3]
    frame = pd.DataFrame({"a": column, "b": plain[::-1], "c": plain > 0})
    same(drawn(frame), drawn(np.stack([plain, plain[::-1], plain > 0], 1)))


def test_a_nullable_column_is_handed_on_in_its_own_type():
    from lightwell._pandas import values_of

    values = values_of(pd.DataFrame({"a": [2**60 + 1, None], "b": [1, 2]}, dtype="Int64"))
    assert (values.dtype, values.tolist()) == ("int64", [[2**60 + 1, 1], [None, 2]])


class Converts:
    def __init__(self, copies):
        self.field, self.copies = noise(), copies

    def __array__(self, dtype=None, copy=None):
        return self.field.copy() if self.copies else self.field


def test_borrowing_a_converted_copy_warns_once():
    field = noise()
    for thing in (
        field.tolist(),
        deque(field),
        field.astype(">f4"),
        np.ma.masked_less(field, 0),
        Image.fromarray(field),
        pd.DataFrame(field).astype("Float32"),
        Converts(copies=True),
    ):
        with pytest.warns(lw.FallbackWarning, match="converted copy.*only after update"):
            image = lw.Figure().image(thing, copy=False)
        image.update(thing)
        lw.colorize(thing)
        image = lw.Figure().image(field, copy=False)
        with pytest.warns(lw.FallbackWarning, match="converted copy"):
            image.update(thing)
    with pytest.warns(lw.FallbackWarning, match="converted copy"):
        lw.show(deque([1, 2]), copy=False, headless=True).close()


def test_what_is_read_in_place_is_borrowed_in_silence():
    wrapper = Converts(copies=False)
    field = wrapper.field
    things = wrapper, np.broadcast_to(field, field.shape), pd.DataFrame(field, copy=False)
    images = [lw.Figure().image(thing, copy=False) for thing in things]
    field[0, 0] = 99
    assert [image.get_clim()[1] for image in images] == [99] * 3


def test_importing_loads_no_array_library():
    modules = run_python("import sys, lightwell; print(*sys.modules)").split()
    assert not {"numpy", "pandas", "PIL", "torch", "jax", "matplotlib"} & set(modules)
