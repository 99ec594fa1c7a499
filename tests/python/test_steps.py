"""Changes that show together, and layers and text that come, go, hide and move."""

import contextlib
import gc
import itertools
import os
import threading
import time
import types
import weakref

import lightwell as lw
import numpy as np
import pytest
from page import Page
from support import eventually, noise, on_another_thread, same

COPIES = [True, False, "picture"]
#: Over 1 MiB, or a layer that keeps its picture would take a snapshot.
SHAPE = (520, 520)
LEVELS = 8


def level(device, step):
    return device.put(np.full(SHAPE, step % LEVELS, "float32"))


def grey_image(axes, array, copy=True):
    return axes.image(array, "gray", 0, LEVELS - 1, copy=copy)


def row_of_images(device, copies):
    figure = lw.Figure((64 * len(copies), 64), bare=True, columns=len(copies))
    return figure, [
        grey_image(figure[0, column], level(device, 0), copy) for column, copy in enumerate(copies)
    ]


def steps_in(pixels):
    """The step that each panel of such a row shows."""
    pixels = pixels.numpy() if hasattr(pixels, "numpy") else pixels
    return tuple(round(int(grey) * (LEVELS - 1) / 255) for grey in pixels[32, 32::64, 1])


def resident():
    with open("/proc/self/statm") as numbers:
        return int(numbers.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def seen_from_another_thread(figure):
    frames = []
    on_another_thread(lambda: frames.append(figure.render().numpy()))
    return frames[0]


class Witness(Page):
    """Notes the steps in every picture that it is sent."""

    def __init__(self, figure):
        self.seen = []
        super().__init__(figure, figure.size, budget=1)
        eventually(lambda: self.seen, "a first picture")

    def say(self, *messages):
        if messages == ("ready",):
            self.seen.append(steps_in(self.pixels()))
        return super().say(*messages)

    def mixed(self):
        return [steps for steps in self.seen if len(set(steps)) > 1]

    def changes(self):
        return len(list(itertools.groupby(self.seen)))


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


def keep_busy(device, step):
    """Leaves a GPU up to some tenths of a second behind its host."""
    if device.name == "cpu":
        time.sleep(0.001)
    elif step % 50 == 0:
        device.torch.cuda.synchronize()
    else:
        device.torch.cuda._sleep(3_000_000)
        time.sleep(0.0003)


@pytest.mark.parametrize(
    "copies", [(True, True, True), (True, "picture", True), (True, False, "picture")], ids=str
)
@pytest.mark.parametrize("holds", [True, False], ids=["held", "control"])
def test_a_live_view_shows_whole_steps_of_a_loop_that_is_always_in_one(device, copies, holds):
    figure, layers = row_of_images(device, copies)
    arrays = [level(device, step) for step in range(LEVELS)]
    deadline = time.monotonic() + 60
    with Witness(figure) as page:
        for step in itertools.count(1):
            if page.changes() > 12 if holds else page.mixed():
                break
            assert time.monotonic() < deadline, f"after {step} steps the page saw {page.seen}"
            with figure.hold() if holds else contextlib.nullcontext():
                for layer in layers:
                    layer.update(arrays[step % LEVELS])
                    keep_busy(device, step)
        eventually(lambda: page.seen[-1] == ((step - 1) % LEVELS,) * 3, "the last step")
        assert bool(page.mixed()) != holds, page.seen


@pytest.mark.parametrize("rebuilds", [False, True])
def test_a_live_view_shows_setters_and_new_layers_with_their_data(device, rebuilds):
    figure, (data, coloured, *_) = row_of_images(device, [True] * (3 if rebuilds else 2))
    arrays = [level(device, step) for step in range(LEVELS)]
    deadline = time.monotonic() + 60
    with Witness(figure) as page:
        for step in itertools.count(1):
            if page.changes() > 12:
                break
            assert time.monotonic() < deadline, f"after {step} steps the page saw {page.seen}"
            with figure.hold():
                coloured.set_clim(-(step % LEVELS), LEVELS - 1 - step % LEVELS)
                keep_busy(device, step)
                data.update(arrays[step % LEVELS])
                if rebuilds:
                    figure[0, 2].clear()
                    keep_busy(device, step)
                    grey_image(figure[0, 2], arrays[step % LEVELS])
        assert not page.mixed()


def test_a_view_is_zoomed_and_drawn_in_the_middle_of_a_hold(device):
    figure, (left, right) = row_of_images(device, [True, False])
    limits = figure.get_limits()
    with Witness(figure) as page, figure.hold():
        left.update(level(device, 5))
        right.update(level(device, 5))
        page.answer("scroll 4 0 0.25 0.5")
        assert figure.get_limits() != limits
        assert set(page.seen) == {(0, 0)}


def test_a_paused_view_keeps_its_step(device):
    figure, layers = row_of_images(device, [True, False])
    with Witness(figure) as page:
        page.answer("key space 0")
        assert figure.is_paused
        for step in range(1, 4):
            with figure.hold():
                for layer in layers:
                    layer.update(level(device, step))
        page.answer("scroll 1 0 0.25 0.5")
        assert set(page.seen) == {(0, 0)}
        page.answer("key space 0")
        eventually(lambda: page.seen[-1] == (3, 3), "the last step")
        assert not page.mixed()


def test_texts_that_come_and_go_in_a_pause_do_not_pile_up():
    figure = lw.Figure((200, 150))
    with Page(figure, figure.size) as page:
        page.answer("key space 0")
        before = resident()
        for step in range(3000):
            with figure.hold():
                figure.clear()
                figure.text(str(step))
        assert resident() - before < 50e6
        last = lw.Figure((200, 150))
        last.text("2999")
        same(figure.render(), last.render().numpy())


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


@pytest.mark.parametrize("copy", COPIES)
def test_clearing_and_drawing_again_does_not_flash(device, copy):
    figure = lw.Figure((64, 64), bare=True)

    def draw(step):
        grey_image(figure, level(device, 0), copy)
        time.sleep(0.01)
        grey_image(figure, level(device, step), copy)

    draw(1)
    with Witness(figure) as page:
        for step in range(2, 6):
            count = len(page.seen)
            cleared = time.monotonic()
            figure.clear()
            time.sleep(0.02)
            draw(step)
            was_prompt = time.monotonic() - cleared < 0.5
            eventually(lambda step=step: page.seen[-1] == (step,), "the new layers")
            assert not was_prompt or set(page.seen[count:]) <= {(step - 1,), (step,)}, page.seen
        figure.clear()
        eventually(lambda: page.seen[-1] == (LEVELS - 1,), "the empty panel")


def test_a_cleared_layers_borrowed_array_is_read_no_more(device):
    figure = lw.Figure((64, 64), bare=True)
    array = level(device, 2)
    grey_image(figure, array, copy=False)
    with Witness(figure) as page:
        figure.clear()
        array[...] = 4
        page.answer("scroll 1 0 0.5 0.5")
        assert (4,) not in page.seen
        assert not figure.render().numpy().any()


LAYERS = {
    "image": lambda axes, put, **more: axes.image(put(noise((70, 90)) * 9), **more),
    "line": lambda axes, put, **more: axes.line(put(noise(99) * 9), label="it", **more),
    "scatter": lambda axes, put, **more: axes.scatter(
        put(noise((99, 2)) * 9), c=put(noise(99)), label="it", **more
    ),
    "histogram": lambda axes, put, **more: axes.histogram(put(noise(999)), label="it", **more),
    "arrows": lambda axes, put, **more: axes.arrows(put(noise((70, 90, 2))), **more),
    "text": lambda axes, put, **more: axes.text("it"),
}


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("add", LAYERS.values(), ids=LAYERS)
def test_what_is_hidden_or_removed_leaves_no_trace(device, add, copy):
    figure = lw.Figure((400, 300))
    figure.line(device.put(noise(10)), label="stays")
    without, limits = figure.render().numpy(), figure.get_limits()
    it = add(figure, device.put, copy=copy)
    with_it = figure.render().numpy()
    assert it.visible and not np.array_equal(with_it, without)

    it.visible = False
    assert not it.visible and figure.get_limits() == limits
    same(figure.render(), without)
    it.visible = True
    same(figure.render(), with_it)

    it.remove()
    it.remove()
    it.visible = True
    assert not it.visible and figure.get_limits() == limits
    same(figure.render(), without)
    assert repr(figure[0, 0]).count("lightwell.") == 2


@pytest.mark.parametrize("copy", COPIES)
def test_a_hidden_layer_takes_updates_and_keeps_its_place(device, copy):
    figure = lw.Figure((64, 64), bare=True)
    under, over = (grey_image(figure, level(device, step), copy) for step in (1, 2))
    under.visible = over.visible = False
    under.update(level(device, 3))
    over.update(level(device, 4))
    over.visible = under.visible = True
    assert steps_in(figure.render()) == (4,)
    over.remove()
    assert steps_in(figure.render()) == (3,)


def test_the_cursor_passes_over_a_hidden_layer(device):
    def with_value_shown(hidden):
        figure = lw.Figure((320, 240))
        figure.image(device.put(noise()))
        if hidden:
            figure.image(device.put(noise(seed=1))).visible = False
        with Page(figure) as page:
            page.answer("key space 0")
            page.answer("move 0 0 0.4 0.5")
            page.answer("key v 0 0.4 0.5")
            eventually(lambda: page.kind == "png", "an exact picture")
            return page.pixels()

    same(with_value_shown(hidden=True), with_value_shown(hidden=False))


def test_bad_calls_say_why_and_change_nothing():
    figure = lw.Figure((200, 150))
    image, text = figure.image(noise()), figure.text("words")
    before = figure.render().numpy()
    with pytest.raises(ValueError, match="finite"):
        text.move(np.nan, 0)
    with pytest.raises(TypeError):
        text.move("left", 0)
    with pytest.raises(ValueError, match="in_data_coordinates"):
        text.move(np.datetime64("2020-01-01"), 0)
    with pytest.raises(TypeError, match="True or False"):
        image.visible = "no"
    with pytest.raises(ValueError, match="linear axes"), figure.hold():
        figure.set_xscale("log")
    same(figure.render(), before)
    image.visible = False
    with pytest.raises(ValueError, match="linear axes"):
        figure.set_xscale("log")
    image.remove()
    for call in (lambda: image.update(noise()), image.get_clim):
        with pytest.raises(lw.MisuseError, match="removed"):
            call()


@pytest.mark.parametrize("in_data", [False, True])
def test_moved_text_is_as_if_it_had_been_put_there(in_data):
    moved, put = lw.Figure((200, 150)), lw.Figure((200, 150))
    text = moved.text("words", x=0.1, y=0.9, in_data_coordinates=in_data)
    put.text("words", x=0.5, y=0.4, in_data_coordinates=in_data)
    assert not np.array_equal(moved.render().numpy(), put.render().numpy())
    text.move(0.5, 0.4)
    same(moved.render(), put.render().numpy())


@pytest.mark.parametrize("holds", [False, True])
def test_removing_a_layer_gives_its_memory_back(holds):
    array = np.ones((4096, 4096), "float32")
    figure = lw.Figure((64, 64))
    image = figure.image(array)
    with figure.hold():
        image.update(array)
    before = resident()
    with figure.hold() if holds else contextlib.nullcontext():
        image.remove()
    assert before - resident() > 1.5 * array.nbytes
