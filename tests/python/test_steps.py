"""Changes that show together."""

import contextlib
import gc
import itertools
import threading
import time
import types
import weakref

import lightwell as lw
import numpy as np
import pytest
from levels import (
    COPIES,
    SHAPE,
    grey_image,
    level,
    row_of_images,
    steps_in,
)
from page import Page
from support import noise, on_another_thread, same


def seen_from_another_thread(figure):
    frames = []
    on_another_thread(lambda: frames.append(figure.render().numpy()))
    return frames[0]


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("holds", [True, False], ids=["held", "control"])
def test_another_thread_renders_whole_steps(device, copy, holds):
    figure, (left, right) = row_of_images(device, [copy, copy])
    for step in range(1, 4):
        with figure.hold() if holds else contextlib.nullcontext():
            left.update(level(device, step))
            between = steps_in(seen_from_another_thread(figure))
            right.update(level(device, step))
        assert between == (step - 1 if holds else step, step - 1)
        assert steps_in(seen_from_another_thread(figure)) == (step, step)


def decorated(device):
    figure = lw.Figure((480, 300), columns=2)
    image = figure.image(device.put(noise()))
    line = figure[0, 1].line(device.put(noise(50)), label="old")
    return figure, image, line, figure.text("words")


CHANGES = {
    "update": lambda d, figure, image, line, text: image.update(d.put(noise(seed=1))),
    "title": lambda d, figure, image, line, text: figure.set_title("all"),
    "panel_title": lambda d, figure, image, line, text: figure[0, 1].set_title("one"),
    "words": lambda d, figure, image, line, text: text.update("other"),
    "move": lambda d, figure, image, line, text: text.move(0.4, 0.5),
    "limits": lambda d, figure, image, line, text: figure.limits(x=(3, 9)),
    "scale": lambda d, figure, image, line, text: figure[0, 1].set_yscale("log"),
    "label": lambda d, figure, image, line, text: figure.set_xlabel("x"),
    "theme": lambda d, figure, image, line, text: figure.set_theme("dark"),
    "cmap": lambda d, figure, image, line, text: image.set_cmap("magma"),
    "clim": lambda d, figure, image, line, text: image.set_clim(0, 1),
    "add": lambda d, figure, image, line, text: figure[0, 1].line(d.put(noise(90) * 3)),
    "add_picture": lambda d, figure, image, line, text: figure[0, 1].line(
        d.put(noise(300_000) * 3), copy="picture"
    ),
    "add_text": lambda d, figure, image, line, text: figure.text("more", y=0.5),
    "clear": lambda d, figure, image, line, text: figure.clear(),
    "remove": lambda d, figure, image, line, text: line.remove(),
    "remove_text": lambda d, figure, image, line, text: text.remove(),
    "hide": lambda d, figure, image, line, text: setattr(image, "visible", False),
    "hide_text": lambda d, figure, image, line, text: setattr(text, "visible", False),
}


def tiles(device):
    return device.put(noise((4, 8, 8)).clip(0, 1))


def dashboard(device):
    figure = lw.Figure((480, 300), rows=2, columns=2, share="x")
    axes = figure[0, 1]
    layers = {
        "batch": figure.images(tiles(device), labels=list("abcd")),
        "curve": axes.line(device.put(noise(20)), smooth=0.5),
        "band": axes.band(device.put(noise(20)), device.put(noise(20) + 1)),
        "level": axes.hline(0.5),
        "rolling": figure[1, 0].waterfall(8),
    }
    layers["rolling"].append(device.put(noise((4, 9))))
    return figure, types.SimpleNamespace(**layers)


CHANGES_OF_DASHBOARDS = {
    "batch": lambda d, figure, it: it.batch.update(tiles(d), labels=list("wxyz")),
    "append": lambda d, figure, it: it.curve.append(d.put(noise(9))),
    "band": lambda d, figure, it: it.band.update(d.put(noise(9)), d.put(noise(9) + 2)),
    "level": lambda d, figure, it: it.level.update(5),
    "row": lambda d, figure, it: it.rolling.append(d.put(noise(9))),
    "ticks": lambda d, figure, it: figure[0, 1].set_xticks([1, 5], ["a", "b"]),
    "open_end": lambda d, figure, it: figure[0, 1].limits(x=(-30, None)),
    "grid": lambda d, figure, it: figure[0, 1].grid(),
    "bar": lambda d, figure, it: figure[1, 0].colorbar("none"),
    "subtitle": lambda d, figure, it: figure[0, 1].set_subtitle("step 1"),
    "add_curve": lambda d, figure, it: figure[1, 1].line().append(d.put(noise(90))),
    "remove_curve": lambda d, figure, it: it.curve.remove(),
}


@pytest.mark.parametrize(
    ("make", "change"),
    [
        pytest.param(make, change, id=name)
        for make, changes in [(decorated, CHANGES), (dashboard, CHANGES_OF_DASHBOARDS)]
        for name, change in changes.items()
    ],
)
def test_every_kind_of_change_waits_for_the_end_of_the_hold(device, make, change):
    control, *parts = make(device)
    before = control.render().numpy()
    change(device, control, *parts)
    after = control.render().numpy()
    assert not np.array_equal(before, after)

    figure, *parts = make(device)
    same(figure.render(), before)
    with figure.hold():
        change(device, figure, *parts)
        same(seen_from_another_thread(figure), before)
        same(figure.render(), before)
    same(figure.render(), after)


def test_a_step_keeps_the_order_of_its_calls(device):
    def rebuild(figure):
        figure.clear()
        figure.set_yscale("log")
        figure.limits(y=(1, 10))
        figure.line(device.put(noise(40) + 9)).remove()
        figure.line(device.put(noise(30) + 5)).update(device.put(noise(20) + 5))
        figure.limits(y=(1, 100))

    control, figure = decorated(device)[0], decorated(device)[0]
    rebuild(control)
    with figure.hold():
        rebuild(figure)
        with pytest.raises(ValueError, match="linear axes"):
            figure.image(device.put(noise()))
    same(figure.render(), control.render().numpy())


@pytest.mark.parametrize("has_view", [False, True])
def test_a_later_change_is_not_undone_by_a_step_that_waits(device, has_view):
    def change(figure, image, text, number):
        image.update(device.put(noise(seed=number)))
        figure.limits(x=(0, number))
        figure.set_title(f"step {number}")
        text.move(number / 10, 0.5)

    control, its_image, _, its_text = decorated(device)
    figure, image, _, text = decorated(device)
    change(control, its_image, its_text, 4)
    with Page(figure) if has_view else contextlib.nullcontext():
        change(figure, image, text, 2)
        with figure.hold():
            change(figure, image, text, 3)
        change(figure, image, text, 4)
        same(figure.render(), control.render().numpy())


def test_only_the_outermost_hold_shows_and_an_exception_ends_it_too(device):
    figure, (left, right) = row_of_images(device, [True, False])
    with pytest.raises(KeyError), figure.hold():
        with figure.hold():
            left.update(level(device, 1))
        assert steps_in(figure.render()) == (0, 0)
        right.update(level(device, 1))
        raise KeyError
    assert steps_in(figure.render()) == (1, 1)
    left.update(level(device, 2))
    assert steps_in(figure.render()) == (2, 1)


def test_a_hold_covers_one_thread_and_one_figure(device):
    figure, (left, right) = row_of_images(device, [True, True])
    other, (only,) = row_of_images(device, [False])
    with figure.hold():
        left.update(level(device, 1))
        only.update(level(device, 3))
        on_another_thread(lambda: right.update(level(device, 2)))
        assert steps_in(figure.render()) + steps_in(other.render()) == (0, 2, 3)
    assert steps_in(figure.render()) == (1, 2)


@pytest.mark.parametrize("copy", [True, False])
def test_threads_that_hold_the_same_layers_never_mix_their_steps(device, copy):
    figure, layers = row_of_images(device, [copy, True])
    stop = threading.Event()

    def work(step, order):
        while not stop.is_set():
            with figure.hold():
                for layer in order:
                    layer.update(level(device, step))
                    time.sleep(0.0005)

    threads = [threading.Thread(target=work, args=how) for how in ((1, layers), (2, layers[::-1]))]
    for thread in threads:
        thread.start()
    seen = []
    try:
        deadline = time.monotonic() + 30
        while len(list(itertools.groupby(seen))) < 20 and time.monotonic() < deadline:
            seen.append(steps_in(figure.render()))
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    assert {(1, 1), (2, 2)} <= set(seen) <= {(0, 0), (1, 1), (2, 2)}


def test_each_of_many_things_keeps_its_last_change():
    moved, put = lw.Figure((300, 200)), lw.Figure((300, 200))
    places = np.random.default_rng(0).random((3, 100, 2))
    texts = [moved.text("o") for _ in range(100)]
    for order in (1, -1):
        with moved.hold():
            for its_places in places[::order]:
                for text, place in list(zip(texts, its_places, strict=True))[::order]:
                    text.move(*place)
    for x, y in places[0]:
        put.text("o", x=x, y=y)
    same(moved.render(), put.render().numpy())


def test_steps_take_no_new_memory_and_wait_for_nothing(device):
    figure, layers = row_of_images(device, [True, True])
    array = level(device, 1)

    def run(steps):
        for _ in range(steps):
            with figure.hold():
                for layer in layers:
                    layer.update(array)

    run(3)
    gc.collect()  # Freeing an earlier frame is a wait.
    before = lw.counters()
    run(50)
    spent = lw.counters() - before
    assert (spent.allocations, spent.host_waits) == (0, 0)


@pytest.mark.parametrize("how", ["update", "remove", "clear"])
def test_a_borrowed_array_lives_to_the_end_of_the_step_that_lets_it_go(how):
    figure = lw.Figure((64, 64), bare=True)
    array = np.full(SHAPE, 3, "float32")
    layers, alive = [grey_image(figure, array, copy=False)], weakref.ref(array)
    del array
    with figure.hold():
        if how == "update":
            layers[0].update(np.full(SHAPE, 5, "float32"))
        elif how == "remove":
            layers[0].remove()
        else:
            layers.clear()
            figure.clear()
        gc.collect()
        assert alive() is not None
        assert steps_in(figure.render()) == (3,)
    assert alive() is None
    assert steps_in(figure.render()) != (3,)
