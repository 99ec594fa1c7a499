"""`show` with more axes than a picture has."""

import gc
import weakref

import lightwell as lw
import numpy as np
import pytest
from lightwell import _slices
from pointer import STRIP, User
from support import HERE, colours, noise, run_python, same

SIZE = 300, 200


def shown(array, **options):
    """The figure that `show` makes."""
    with lw.show(array, headless=True, **{"size": SIZE} | options) as view:
        return view.figure


def go_to(figure, index):
    assert list(figure.controls) == [f"axis {axis}" for axis in range(len(index))]
    for slider, value in zip(figure.controls.values(), index, strict=True):
        slider.value = value


@pytest.mark.parametrize(
    ("shape", "dtype", "options", "index"),
    [
        ((5, 6, 7), "float32", {}, (3,)),
        ((2, 5, 6, 7), "int16", {"copy": False}, (1, 4)),
        ((5, 6, 7, 3), "uint8", {}, (2,)),
        ((5, 3, 6, 7), "uint8", {}, (4,)),
        ((5, 1, 6, 7), "float32", {}, (4,)),
        ((3, 6, 7), "float32", {"channel_axis": "none"}, (2,)),
        ((2, 1, 2, 2, 3, 2, 6, 7), "float64", {}, (1, 0, 0, 1, 2, 1)),
        ((3, 6, 7), "complex64", {}, (1,)),
        ((5, 40, 2), "float32", {}, (3,)),
        ((5, 9, 3), "float32", {"kind": "line"}, (3,)),
        ((2, 6, 7, 2), "float32", {"kind": "arrows"}, (1,)),
        ((2, 6, 7, 3), "float32", {"kind": "direction"}, (1,)),
        ((3, 6, 7), "uint8", {}, ()),
        ((6, 7, 4), "uint8", {}, ()),
        ((5, 6, 7), "float32", {"kind": "histogram"}, ()),
    ],
    ids=str,
)
def test_the_last_axes_are_the_picture(device, shape, dtype, options, index):
    is_complex = dtype == "complex64"
    array = (noise(shape) + 1j * noise(shape, seed=1)) if is_complex else noise(shape, dtype)
    figure = shown(device.put(array), **options)
    go_to(figure, index)
    same(figure.render(), shown(device.put(array[index]), **options).render().numpy())


@pytest.mark.parametrize("copy", [True, False])
def test_any_strides(copy):
    array = noise((7, 12, 5, 6)).transpose(3, 2, 1, 0)[::-1, :, ::2]
    figure = shown(array, bare=True, size=None, copy=copy)
    go_to(figure, (4, 3))
    same(figure.render(), colours(array[4, 3]))


def test_a_masked_volume():
    array = np.ma.masked_less(noise((5, 6, 7), "int16"), 30)
    figure = shown(array)
    go_to(figure, (2,))
    same(figure.render(), shown(array[2]).render().numpy())


def test_an_update_keeps_the_position_as_far_as_it_reaches(source):
    with lw.show(source.put(noise((6, 5, 7))), bare=True, headless=True) as view:
        slider = view.figure.controls["axis 0"]
        slider.value = 4
        for length, position in [(9, 4), (3, 2), (1, 0), (8, 0)]:
            array = noise((length, 5, 7), seed=length)
            view.update(source.put(array))
            assert slider.value == position
            same(view.read(), colours(array[position]))
        slider.value = 7
        for wrong, cause in [((5, 7), "array of 3 axes"), ((0, 5, 7), "no slice")]:
            with pytest.raises(lw.ArgumentError, match=cause):
                view.update(source.put(noise(wrong)))
        with pytest.raises(TypeError, match="real numbers"):
            view.update(source.put(np.zeros((2, 5, 7), "complex64")))
        assert slider.value == 7
        same(view.read(), colours(array[7]))


@pytest.mark.parametrize("copy", [True, False])
def test_a_paused_view_goes_through_the_volume_that_it_holds(device, copy):
    first = noise((11, 6, 7))
    figure = shown(device.put(first), copy=copy)
    with User(figure, (SIZE[0], SIZE[1] + STRIP)) as user:
        user.key("space")
        user.rests()
        user.update(device.put(noise((11, 6, 7), seed=1)))
        user.click(*user.along(0.7))
        expected = shown(device.put(first[7])).render().numpy()
        same(user.rests()[30 : SIZE[1]], expected[30:, :, :3])


def test_a_move_copies_nothing_and_a_snapshot_is_of_every_slice(device):
    volume = noise((5, 6, 7))
    array = device.put(volume.copy())
    figure = shown(array, bare=True, size=None)
    figure.render()
    array[:] = 0
    before = lw.counters()
    go_to(figure, (3,))
    frame = figure.render()
    after = lw.counters()
    assert (after.copied_bytes, after.host_bytes) == (before.copied_bytes, before.host_bytes)
    same(frame, colours(volume[3]))


def test_a_large_array_is_borrowed_with_a_warning(monkeypatch):
    monkeypatch.setattr(_slices, "_LARGEST_SNAPSHOT", 100)
    with pytest.warns(lw.FallbackWarning, match="it is borrowed"):
        figure = shown(noise((5, 6, 7)))
    assert "borrowed" in repr(figure._only_layer())
    with pytest.raises(lw.ArgumentError, match="keeps only its picture"):
        shown(noise((5, 6, 7)), copy="picture")


def test_a_mapped_file_is_read_only_where_it_is_shown(tmp_path):
    code = """
        import resource
        import lightwell as lw, numpy as np
        from pointer import User

        volume = np.lib.format.open_memmap(PATH, "w+", "uint8", (4096, 1024, 1024))
        with lw.show(volume, headless=True, size=(300, 200)) as view, User(view.figure) as user:
            user.key("space")
            user.click(*user.along(0.5))
            user.rests()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 2 << 20)
    """
    assert run_python(code.replace("PATH", repr(str(tmp_path / "a.npy"))), cwd=HERE) == "True"


def test_the_array_goes_with_its_figure():
    array = noise((5, 6, 7))
    is_alive = weakref.ref(array)
    gc.disable()
    try:
        figure = shown(array, copy=False)
        del array
        assert is_alive() is not None
        figure.clear()
        assert is_alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("copy", [True, False])
def test_a_volume_is_part_of_a_step_and_can_share_a_figure_with_another_device(device, copy):
    first, second = noise((5, 6, 7)), noise((5, 6, 7), seed=1)
    figure = shown(first, bare=True, size=None, copy=copy)
    layer = figure._only_layer()
    figure.scatter(device.put(np.full((1, 2), np.nan)))
    go_to(figure, (3,))
    with figure.hold():
        layer.update(second)
        same(figure.render(), colours(first[3]))
    for index in (3, 1):
        go_to(figure, (index,))
        same(figure.render(), colours(second[index]))
    layer.remove()
    with pytest.raises(lw.MisuseError, match="removed"):
        layer.update(first)
