"""Batches of images in a grid."""

import contextlib
import importlib

import lightwell as lw
import numpy as np
import pytest
from support import colours, gpu_library, library, noise, same

# torchvision imports triton, which crashes if Mesa has loaded its own LLVM first. So it is loaded
# while the tests are collected, before any has used OpenGL.
with contextlib.suppress(ImportError):
    importlib.import_module("triton")

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")
NAMES = ["cat", "dog", "a ship with a long name", "Größe", ""]


def batch_of(shape, dtype="float32", seed=0):
    """Between black and white."""
    values = np.random.default_rng(seed).random(shape)
    if dtype == "bool":
        return values > 0.5
    white = 1 if np.dtype(dtype).kind == "f" else {"uint16": 65535, "int8": 127}.get(dtype, 255)
    return (values * white).astype(dtype)


def tiled(batch, columns=8, padding=2, fill=0):
    """From (N, C, H, W) to (height, width, C)."""
    count, channels, height, width = batch.shape
    columns, padding = min(columns, count), padding if count > 1 else 0
    shape = -(-count // columns) * (height + padding), columns * (width + padding)
    grid = np.full((shape[0] + padding, shape[1] + padding, channels), fill, batch.dtype)
    for index, image in enumerate(batch):
        y = padding + index // columns * (height + padding)
        x = padding + index % columns * (width + padding)
        grid[y : y + height, x : x + width] = image.transpose(1, 2, 0)
    return grid


def stretched(batch):
    return (batch - batch.min()) / (batch.max() - batch.min())


def drawn(batch, *arguments, size=None, **options):
    figure = lw.Figure(size, bare=True)
    figure.images(batch, *arguments, **options)
    return figure.render().numpy()


def as_one_image(grid, size=None, limits=(), **options):
    figure = lw.Figure(size, bare=True)
    colour = grid if grid.shape[2] > 1 else grid.repeat(3, 2)
    figure.image(colour, channel_axis="last", **options)
    figure.limits(*limits)
    return figure.render().numpy()


def close(actual, expected, levels=1):
    assert actual.shape == expected.shape
    assert abs(actual.astype(int) - expected).max() <= levels


@pytest.fixture(params=[pytest.param("cpu", marks=pytest.mark.frameworks), "cuda"])
def to_torch(request):
    torch = (gpu_library if request.param == "cuda" else library)("torch")
    return lambda array: torch.from_numpy(array).to(request.param)


def test_bytes_show_as_they_are(source):
    batch = batch_of((11, 3, 5, 7), "uint8")
    picture = drawn(source.put(batch), 4)
    same(picture[..., :3], tiled(batch, 4))
    assert (picture[..., 3] == 255).all()


@pytest.mark.parametrize("count", [1, 2, 8, 13])
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("normalize", [False, True])
def test_it_is_torchvisions_grid(to_torch, count, channels, normalize):
    make_grid = library("torchvision.utils").make_grid
    shape = count, channels, 6, 9
    batch = to_torch(noise(shape) if normalize else batch_of(shape))
    for columns, padding in [(8, 2), (3, 0), (5, 3)]:
        grid = make_grid(batch.cpu(), columns, padding, normalize).permute(1, 2, 0)
        picture = drawn(batch, columns, normalize, padding=padding)
        same(picture[..., : grid.shape[2]], (grid * 255).byte().numpy())


def test_vmin_and_vmax_are_torchvisions_value_range(to_torch):
    batch = to_torch(noise((5, 3, 6, 9)))
    grid = library("torchvision.utils").make_grid(batch.cpu(), normalize=True, value_range=(-1, 2))
    expected = (grid.permute(1, 2, 0) * 255).byte().numpy()
    same(drawn(batch, normalize=True, vmin=-1, vmax=2)[..., :3], expected)
    close(drawn(batch, vmin=-1, vmax=2)[..., :3], expected)


@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "uint8", "uint16", "int32", "int64", "float16", "float32", "float64"]
)
def test_each_type_has_the_colours_of_an_image(device, dtype):
    batch = batch_of((5, 3, 6, 9), dtype)
    same(drawn(device.put(batch), 2), as_one_image(tiled(batch, 2)))
    unit = stretched(batch.astype("float64"))
    close(drawn(device.put(batch), 2, True), as_one_image(tiled(unit, 2)))


@pytest.mark.parametrize("copy", [True, False, "picture"])
@pytest.mark.parametrize(
    "view",
    [
        lambda x: x,
        lambda x: x[::2, ::2, 1::2, ::3],
        lambda x: x.swapaxes(2, 3)[:, 1:4],
        lambda x: x.swapaxes(0, 3)[:, 2:3],
    ],
    ids=["dense", "gaps", "transposed", "samples innermost"],
)
def test_any_strides_in_any_mode(device, view, copy):
    whole = noise((13, 5, 80, 130))
    batch = view(whole)[:, :3]
    expected = as_one_image(tiled(stretched(batch), 5))
    same(drawn(view(device.put(whole))[:, :3], 5, True, copy=copy), expected)


def test_reversed_broadcast_and_misaligned_batches():
    batch = batch_of((4, 3, 6, 9))
    misaligned = np.frombuffer(b"." + batch.tobytes(), "float32", offset=1).reshape(batch.shape)
    for view in batch[::-1, ::-1, :, ::-1], np.broadcast_to(batch[:1, :, :1], (7, 3, 5, 9)):
        same(drawn(view, 3, True), as_one_image(tiled(stretched(view), 3)))
    same(drawn(misaligned, copy=False), drawn(batch))


def test_the_axis_of_the_channels(device):
    batch = batch_of((5, 3, 6, 9))
    last = device.put(batch.transpose(0, 2, 3, 1))
    same(drawn(last), as_one_image(tiled(batch)))
    same(drawn(last, channel_order="bgr"), as_one_image(tiled(batch[:, ::-1])))
    same(drawn(device.put(batch[:, 0])), as_one_image(tiled(batch[:, :1])))
    both = batch_of((5, 3, 6, 4))
    same(drawn(device.put(both)), as_one_image(tiled(both)))
    expected = as_one_image(tiled(both.transpose(0, 3, 1, 2)))
    same(drawn(device.put(both), channel_axis="last"), expected)


def test_kernels_are_images_of_their_own(device):
    weights = noise((6, 10, 3, 3))
    expected = as_one_image(tiled(stretched(weights[:, :7].reshape(-1, 1, 3, 3)), 7))
    same(drawn(device.put(weights)[:, :7], 7, True, channel_axis="none", copy=False), expected)


def test_a_colormap_leaves_the_padding_alone(device):
    batch = noise((5, 1, 6, 9))
    expected = colours(tiled(batch, 3, fill=np.nan)[..., 0], -2, None, "magma")
    expected[expected[..., 3] == 0] = 255, 0, 0, 255
    same(drawn(device.put(batch), 3, True, cmap="magma", vmin=-2, pad_color="red"), expected)


def test_colours_can_change(device):
    batch = noise((5, 6, 9))
    figure = lw.Figure(bare=True)
    layer = figure.images(device.put(batch), normalize=True)
    assert layer.get_clim() == (batch.min(), batch.max())
    figure.render()
    layer.set_cmap("magma")
    layer.set_clim(None, 2)
    assert layer.get_clim() == (batch.min(), 2)
    same(figure.render(), drawn(batch, normalize=True, cmap="magma", vmax=2))
    assert lw.Figure().images(device.put(batch_of((2, 4, 4), "uint8"))).get_clim() == (0, 255)


def test_only_a_colormap_brings_a_colour_bar():
    def has_bar(**options):
        figure = lw.Figure((400, 300))
        figure.images(np.zeros((4, 9, 9)), **options)
        red, green, blue, _ = figure.render().numpy().astype(int).T
        return ((red > 200) & (green > 200) & (blue < 60)).any()

    assert has_bar(cmap="viridis")
    assert not has_bar()


@pytest.mark.parametrize("size", [(97, 61), (300, 20), (1000, 700), (3, 2), (1, 1)])
@pytest.mark.parametrize("limits", [(), ((130.2, 20), (7.7, 99))], ids=["whole", "part"])
@pytest.mark.parametrize("channels", [3, 4])
def test_at_any_size_a_pixel_is_the_mean_of_the_grid(device, size, limits, channels):
    batch = batch_of((14, channels, 37, 45)) * batch_of((14, channels, 1, 1), seed=1)
    batch[:, 3:] = batch[:, 3:] / 2 + 0.5
    figure = lw.Figure(size, bare=True)
    figure.images(device.put(batch), 5)
    figure.limits(*limits)
    picture = figure.render().numpy()
    expected = as_one_image(tiled(batch, 5), size, limits)
    close(picture, expected)

    on_cpu = lw.Figure(size, bare=True)
    on_cpu.images(batch, 5)
    on_cpu.limits(*limits)
    same(on_cpu.render(), picture)


def test_classes_are_never_mixed(device):
    batch = np.random.default_rng(0).choice([0, 2], (4, 60, 60))
    table = ["red", "lime", "blue"]
    picture = drawn(device.put(batch), 2, size=(31, 29), cmap=table, vmax=2)
    assert set(map(tuple, picture[..., :3].reshape(-1, 3))) == {(255, 0, 0), (0, 0, 255), (0, 0, 0)}


def test_odd_values(device):
    batch = np.float32([[[np.nan, np.inf, -np.inf, 1e-9, 3e-9]]])
    white, black = [255] * 4, [0, 0, 0, 255]
    same(drawn(device.put(batch), normalize=True), [[[0] * 4, white, black, black, white]])
    same(drawn(device.put(np.ones((1, 1, 1))), normalize=True), [[black]])
    masked = np.ma.array(np.uint8([[[0, 255, 7]]]), mask=[[[0, 0, 1]]])
    same(drawn(masked), [[black, white, [0] * 4]])


def test_deep_colours(device):
    batch = np.linspace(0, 1, 2 * 1500, dtype="float32").reshape(2, 1, -1)
    for options in {}, {"cmap": [(0, 0, 0), (1.0, 1.0, 1.0)]}:
        figure = lw.Figure(bare=True, deep_color=True)
        figure.images(device.put(batch), 1, **options)
        red = figure.render("float16").numpy()[..., 0]
        np.testing.assert_allclose(red, tiled(batch[:, None], 1)[..., 0], atol=3e-4)


def test_colours_far_out_of_range_warn():
    with pytest.warns(lw.FallbackWarning, match="normalize the images"):
        drawn(noise((4, 3, 8, 8)))


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_updates_change_the_count_and_the_shape(device, copy):
    figure = lw.Figure((200, 150), bare=True)
    layer = figure.images(device.put(noise((0, 3, 8, 8))), 4, True, copy=copy)
    for shape in [(0, 3, 8, 8), (9, 3, 150, 90), (3, 3, 150, 90), (2, 5, 7), (4, 0, 7), (1, 9, 9)]:
        batch = noise(shape)
        layer.update(device.put(batch))
        expected = drawn(batch, 4, True, size=(200, 150))
        assert expected.any() == (batch.size > 0)
        same(figure.render(), expected)


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_only_a_borrowed_batch_follows_its_arrays(device, copy):
    batch, labels = batch_of((4, 3, 160, 160)), np.arange(4)
    arrays = device.put(batch.copy()), device.put(labels.copy())
    figure = lw.Figure((300, 80), bare=True)
    figure.images(arrays[0], labels=arrays[1], copy=copy)
    figure.render()
    arrays[0][1], arrays[1][2] = 0, 77
    if copy is False:
        batch[1], labels[2] = 0, 77
    same(figure.render(), drawn(batch, labels=labels, size=(300, 80)))


def test_a_kept_picture_is_rough_in_another_view_until_an_update(device):
    batch = (np.linspace(0, 1, 400, dtype="float32") * batch_of((6, 1, 1, 1))).repeat(300, 2)
    figures = [lw.Figure((240, 120), bare=True) for _ in range(2)]
    layers = [
        figure.images(device.put(batch), 3, True, list("abcdef"), copy=copy)
        for figure, copy in zip(figures, (True, "picture"), strict=True)
    ]
    for limits in [((300, 900), (500, 200)), ((100, 700), (600, 300))]:
        for figure in figures:
            figure.limits(*limits)
        exact = figures[0].render().numpy()
        with pytest.warns(lw.FallbackWarning, match="approximate"):
            rough = figures[1].render().numpy()
        assert abs(rough.astype(int) - exact).mean() < 2
        layers[1].update(device.put(batch), list("abcdef"))
        same(figures[1].render(), exact)


def labelled(labels, **options):
    return drawn(np.zeros((6, 10, 10)), 3, labels=labels, size=(380, 260), **options)


def test_a_label_stays_within_its_own_image():
    for index in range(6):
        labels = ["W" * 500 if each == index else "" for each in range(6)]
        rows, columns = np.nonzero((labelled(labels) != labelled(None)).any(-1))
        top, left = 20 + index // 3 * 120, 20 + index % 3 * 120
        assert (rows.min(), columns.min()) == (top, left)
        assert rows.max() < top + 25
        assert left + 80 < columns.max() < left + 100


def test_different_labels_look_different():
    pictures = {labelled([text] * 6).tobytes() for text in ["cat", "cot", "cat.", "1", "-1", ""]}
    assert len(pictures) == 6


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
def test_class_numbers_show_their_names(device, dtype):
    numbers = np.array([2, 0, 4, 3, 1, 0], dtype)
    options = {"classes": NAMES, "size": (380, 260)}
    strided = device.put(numbers.repeat(2))[::2]
    picture = drawn(device.put(np.zeros((6, 10, 10))), 3, labels=strided, **options)
    same(picture, labelled([NAMES[number] for number in numbers]))


def test_a_number_with_no_name_is_written_out(device):
    numbers = device.put(np.array([70, -312, 0, 5, -(2**63), 1098765]))
    batch = device.put(np.zeros((6, 10, 10)))
    picture = drawn(batch, 3, labels=numbers, classes=NAMES, size=(380, 260))
    same(picture, labelled(["70", "-312", "cat", "5", str(-(2**63)), "1098765"]))


def test_a_kept_picture_takes_class_numbers_from_the_host(device):
    batch, options = np.zeros((6, 300, 300)), {"labels": [0, 1, 2, 77, -1, 3], "classes": NAMES}
    figure = lw.Figure((380, 260), bare=True)
    figure.images(device.put(batch), 3, copy="picture", **options)
    same(figure.render(), drawn(batch, 3, size=(380, 260), **options))
    figure.limits((0, 100), (100, 0))
    with pytest.warns(lw.FallbackWarning, match="approximate"):
        figure.render()


def test_labels_and_classes_come_in_many_forms():
    expected = labelled(["b", "a"] * 3)
    same(labelled(np.array(["b", "a"] * 3)), expected)
    same(labelled(np.array(["b", "a"] * 3, object)), expected)
    same(labelled((1, 0) * 3, classes=np.array(["a", "b"])), expected)
    same(labelled(np.array([[True], [False]] * 3), classes={1: "b", 0: "a"}), expected)


def test_labels_follow_a_zoom_and_leave_small_images_alone():
    batch, texts = np.zeros((400, 10, 10)), [str(index % 10) for index in range(400)]

    def picture(labels, *limits):
        figure = lw.Figure((240, 240), bare=True)
        figure.images(batch, 20, labels=labels)
        figure.limits(*limits)
        return figure.render().numpy()

    same(picture(texts), picture(None))
    for limits in [((100, 150), (200, 150)), ((150, 100), (150, 200)), ((15, 18), (18, 15))]:
        assert (picture(texts, *limits) != picture(None, *limits)).any()
        same(picture(texts, *limits), picture(np.arange(400) % 10, *limits))


def test_labels_go_with_their_batch(device):
    batch = device.put(np.zeros((6, 10, 10)))
    figure = lw.Figure((380, 260), bare=True)
    layer = figure.images(batch, 3, labels=list("abcdef"))
    for labels in [list("fedcba"), device.put(np.arange(6)), False, list("aaaaaa")]:
        layer.update(batch, labels)
        same(figure.render(), labelled(np.arange(6) if hasattr(labels, "shape") else labels))
    with pytest.warns(lw.FallbackWarning, match="drops the images' labels"):
        layer.update(batch)
    same(figure.render(), labelled(None))


@pytest.mark.parametrize("copy", [True, False, "picture"])
def test_a_step_neither_waits_nor_allocates(device, copy):
    batch, numbers = device.put(noise((64, 3, 48, 48))), device.put(np.arange(64) % 5)
    figure = lw.Figure((500, 500))
    layer = figure.images(batch, 8, True, numbers, classes=NAMES, copy=copy)
    for step in range(6):
        before = lw.counters()
        count = 64 if step < 4 else 60
        layer.update(batch[:count], numbers[:count])
        figure.render()
        cost = lw.counters() - before
        assert (cost.host_waits, cost.host_bytes) == (0, 0) or step == 0
        assert cost.allocations == 0 or step != 3


@pytest.mark.parametrize(
    ("shape", "options", "error", "words"),
    [
        ((8, 8), {}, lw.ArgumentError, r"\(N, C, H, W\).*this one is \(8, 8\)"),
        ((2, 2, 3, 8, 8), {}, lw.ArgumentError, r"this one is \(2, 2, 3, 8, 8\)"),
        ((4, 5, 8, 8), {}, lw.ArgumentError, "1, 3 or 4 channels on its second or last axis"),
        ((4, 3, 8, 8), {"channel_axis": "last"}, lw.ArgumentError, "on its last axis"),
        ((4, 8, 8, 3), {"channel_axis": "first"}, lw.ArgumentError, "on its second axis"),
        ((32, 16, 3, 3), {}, lw.ArgumentError, "channel_axis to none for 32 by 16 kernels"),
        ((2**20 + 1, 1, 1), {}, lw.TooLargeError, r"at most 2\^20 images"),
        ((2, 2**18, 2**18), {}, lw.TooLargeError, r"2\^36 elements"),
        ((4, 8, 8), {"columns": 0}, lw.ArgumentError, "at least 1 column, not 0"),
        ((4, 8, 8), {"columns": 2.5}, TypeError, "columns"),
        ((4, 8, 8), {"padding": -1}, lw.ArgumentError, "from 0 to 1024, not -1"),
        ((4, 8, 8), {"vmin": 2}, lw.ArgumentError, r"vmin \(2\) is above vmax \(1\)"),
        ((4, 8, 8), {"labels": ["a"]}, lw.ArgumentError, "4 images has 1 labels"),
        ((4, 8, 8), {"labels": []}, lw.ArgumentError, r"labels of shape \(4,\)"),
        ((4, 8, 8), {"labels": np.eye(4, dtype=int)}, lw.ArgumentError, r"these are \(4, 4\)"),
        ((4, 8, 8), {"labels": np.zeros(4)}, lw.ArgumentError, "texts or integers"),
        ((4, 8, 8), {"labels": "abcd"}, TypeError, "for each image"),
        ((4, 8, 8), {"classes": "abcd"}, TypeError, "a name for each index"),
        ((4, 8, 8), {"classes": {"cat": 0}}, lw.ArgumentError, "keys 0, 1, 2"),
        ((4, 8, 8), {"classes": range(70000)}, lw.TooLargeError, "1 to 65,536 names"),
    ],
)
def test_bad_input_is_refused(shape, options, error, words):
    figure = lw.Figure((60, 40))
    before = figure.render().numpy()
    with pytest.raises(error, match=words):
        figure.images(np.broadcast_to(np.float32(0), shape), **options)
    same(figure.render(), before)


def test_a_refused_change_changes_nothing():
    figure = lw.Figure((380, 260), bare=True)
    layer = figure.images(np.zeros((6, 10, 10)), 3, labels=list("abcdef"))
    for refused in [
        lambda: layer.update(np.ones((5, 10, 10)), list("abcdef")),
        lambda: layer.set_clim(5, None),
        lambda: figure.set_xscale("log"),
    ]:
        with pytest.raises(lw.ArgumentError):
            refused()
    same(figure.render(), labelled(list("abcdef")))
