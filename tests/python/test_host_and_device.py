"""Host arrays beside a device's, in one figure and in one layer."""

import contextlib
import gc
import itertools

import lightwell as lw
import numpy as np
import pytest
from page import Page
from support import gpu_library, noise, same

COPIES = [True, False, "picture"]
#: With these, each kind's arrays are over 1 MiB, and "picture" keeps no snapshot.
FIELD, COUNT = (520, 530), 300_000


def host(array):
    return array


def add_image(axes, put, copy):
    return axes.image(put(noise(FIELD)), copy=copy)


def add_line(axes, put, copy):
    return axes.line(put(np.cumsum(noise(COUNT))), copy=copy)


def add_markers(axes, put, copy):
    return axes.scatter(put(noise((COUNT, 2))), c=put(noise(COUNT, seed=1)), copy=copy)


def add_density(axes, put, copy):
    return axes.scatter(put(noise((COUNT, 2))), mode="density", copy=copy)


def add_histogram(axes, put, copy):
    return axes.histogram(put(noise(COUNT)), copy=copy)


def add_arrows(axes, put, copy):
    return axes.arrows(put(noise((*FIELD, 2))), cmap="magma", copy=copy)


@contextlib.contextmanager
def costs():
    gc.collect()  # Freeing an earlier frame is a wait.
    before, spent = lw.counters(), {}
    yield spent
    after = lw.counters() - before
    spent.update(bytes=after.host_bytes, waits=after.host_waits)


@pytest.mark.parametrize("host_first", [True, False], ids=["host_first", "host_last"])
@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize(
    "add", [add_image, add_line, add_markers, add_density, add_histogram, add_arrows]
)
def test_a_host_layer_looks_the_same_on_cuda(add, copy, host_first):
    torch = gpu_library("torch")

    def picture(put):
        figure = lw.Figure((520, 240), columns=2)
        adds = [lambda: add(figure, host, copy), lambda: figure[0, 1].image(put(noise()))]
        for each in adds if host_first else adds[::-1]:
            each()
        return figure, figure.render().numpy()

    expected = picture(host)[1]
    figure, actual = picture(lambda array: torch.from_numpy(array).cuda())
    assert figure.device == "cuda:0"
    same(actual, expected)
    with costs() as spent:
        figure.render()
    assert spent["bytes"] == 0, "it was uploaded again"


@pytest.mark.parametrize("copy", COPIES)
def test_a_host_line_lies_over_an_image_of_the_device(device, copy):
    def picture(put):
        figure = lw.Figure((320, 240))
        figure.image(put(noise()))
        figure.line(np.linspace(-5, 45, COUNT), np.sin(np.arange(COUNT) / 2e4) * 30, copy=copy)
        return figure.render().numpy()

    same(picture(device.put), picture(host))


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("on_host", ["x", "y", "c"])
def test_a_layers_own_arrays_may_be_in_both_places(device, on_host, copy):
    def picture(put):
        figure = lw.Figure((520, 240), columns=2)
        figure.limits(x=(-9, 9), y=(-9, 9))
        layers = []
        for seed in (0, 3):
            x, y, c = (
                # Every other element, so that each must be packed.
                (host if name == on_host else put)(noise(4000, seed=seed + index))[::2]
                for index, name in enumerate("xyc")
            )
            if not layers:
                layers = [figure.scatter(x, y, c=c, copy=copy), figure[0, 1].line(x, y, copy=copy)]
                figure.render()
        layers[0].update(x, y, c=c)
        layers[1].update(x, y)
        return figure.render().numpy()

    same(picture(device.put), picture(host))


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("holds", [False, True], ids=["plain", "held"])
@pytest.mark.parametrize("has_page", [False, True], ids=["alone", "with_a_page"])
def test_layers_move_to_the_device_and_back(device, copy, holds, has_page):
    figure, control = (lw.Figure((320, 240), bare=True, columns=2) for _ in range(2))
    layers, controls = (
        [each[0, column].image(noise(FIELD), copy=copy) for column in range(2)]
        for each in (figure, control)
    )
    places = [(host, device.put), (device.put,) * 2, (device.put, host), (host, host)]
    with Page(figure) if has_page else contextlib.nullcontext() as page:
        for seed, puts in enumerate(places, 1):
            with figure.hold() if holds else contextlib.nullcontext():
                for layer, other, put in zip(layers, controls, puts, strict=True):
                    layer.update(put(noise(FIELD, seed=seed)))
                    other.update(noise(FIELD, seed=seed))
            expected = control.render().numpy()
            if has_page:
                on_white = np.where(expected[..., 3:] == 0, 255, expected)
                page.comes_to_show(on_white)
            same(figure.render(), expected)
            assert figure.device == ("cpu" if puts == (host, host) else device.name)


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("count", [100, COUNT])
def test_host_data_is_counted_once_for_each_change_on_cuda(copy, count):
    torch = gpu_library("torch")
    figure, control = lw.Figure((320, 240)), lw.Figure((320, 240))
    x, y = np.linspace(0, 1, count), noise(count)
    line = figure.line(x, torch.from_numpy(y).cuda(), copy=copy)
    control.line(x, y, copy=False)
    for each in (figure, control):
        each.limits(x=(0, 2), y=(-9, 9))
    for changes in (True, False, True, False):
        if changes:
            x += 0.3
        if changes and copy:
            line.update(x, torch.from_numpy(y).cuda())
        with costs() as spent:
            frame = figure.render()
        assert spent == {"bytes": x.nbytes if changes else 0, "waits": 0}
        same(frame, control.render().numpy())


@pytest.mark.parametrize(("copy", "holds"), list(itertools.product(COPIES, [False, True])))
def test_nothing_waits_for_a_busy_gpu_to_take_host_data_on_cuda(copy, holds):
    torch = gpu_library("torch")
    figure = lw.Figure((520, 240), columns=2)
    field, x, y = noise((1500, 1500)), np.arange(COUNT), torch.zeros(COUNT, device="cuda")
    image, line = figure.image(field, copy=copy), figure[0, 1].line(x, y, copy=copy)
    figure[0, 1].limits(x=(0, COUNT), y=(-1, 1))

    def step():
        field[...] += 1
        with figure.hold() if holds else contextlib.nullcontext():
            image.update(field)
            line.update(x, y)
        return figure.render()

    for _ in range(3):
        step()
    torch.cuda.synchronize()
    torch.cuda._sleep(2_000_000_000)
    slept = torch.cuda.Event()
    slept.record()
    with costs() as spent:
        for _ in range(3):
            step()
    assert not slept.query(), "a call waited for the stream"
    assert spent["waits"] == 0
    assert image.get_clim() == (field.min(), field.max())
