"""Layers and text that come, go, hide and move."""

import contextlib

import lightwell as lw
import numpy as np
import pytest
from levels import (
    COPIES,
    grey_image,
    level,
    resident,
    steps_in,
)
from page import Page
from support import eventually, noise, same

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
