"""Sliders, toggles, buttons and choices."""

import math

import lightwell as lw
import numpy as np
import pytest
from PIL import Image
from pointer import MARGIN, STRIP, User, is_accent, middle_of
from support import HERE, eventually, noise, run_python, same


def picture_of(array, size=(400, 300 - STRIP), copy=True, **options):
    figure = lw.Figure(size, **options)
    figure.image(array, copy=copy)
    return figure


def test_values_have_the_types_that_they_were_given_in():
    figure = lw.Figure()
    rate = figure.slider("rate", 1e-5, 1e-2, 1e-3, log=True)
    count, share = figure.slider("count", 1, np.int64(9), 3), figure.slider("share", 0, 1, 0.5)
    toggle, button = figure.toggle("on"), figure.button("go")
    choice = figure.choice("size", [None, 16, 32], 16)
    values = rate.value, count.value, share.value, toggle.value, choice.value, button.pressed()
    assert repr(values) == "(0.001, 3, 0.5, False, 16, False)"
    count.value, share.value, toggle.value, choice.value = 9.0, 1, True, 32.0
    assert repr((count.value, share.value, toggle.value, choice.value)) == "(9, 1.0, True, 32)"
    assert figure.choice("other", ["a", None]).value is None and toggle
    assert list(figure.controls) == ["rate", "count", "share", "on", "go", "size", "other"]
    assert repr(figure.controls["count"]) == "<lightwell.Slider 'count' = 9>"


@pytest.mark.parametrize(
    ("kind", "arguments", "cause"),
    [
        ("slider", ("taken", 0, 1, 0), "named 'taken' already"),
        ("button", ("taken",), "named 'taken' already"),
        ("toggle", ("",), "name cannot be empty"),
        ("slider", ("x", 1, 1, 1), "from 1 to 1, which is an empty range"),
        ("slider", ("x", 2.0, 1, 1), "empty range"),
        ("slider", ("x", 0, 1, 0.5, True), "cannot reach or cross zero"),
        ("slider", ("x", -1, 1, 0.5, True), "cannot reach or cross zero"),
        ("slider", ("x", 0, 1, 1.5), "takes numbers from 0 to 1, not 1.5"),
        ("slider", ("x", 0, 1, math.nan), "not nan"),
        ("slider", ("x", math.nan, 1, 1), "must be finite"),
        ("slider", ("x", 0, math.inf, 1), "must be finite"),
        ("slider", ("x", 0, 2**53, 1), r"below 2\^53"),
        ("choice", ("x", []), "1 to 256 choices, not 0"),
        ("choice", ("x", [1, "1"]), "has '1' twice"),
        ("choice", ("x", ["a", "b"], "c"), "one of 'a', 'b', not 'c'"),
    ],
)
def test_a_bad_control_is_refused(kind, arguments, cause):
    figure = lw.Figure()
    figure.toggle("taken")
    with pytest.raises(lw.ArgumentError, match=cause):
        getattr(figure, kind)(*arguments)
    assert list(figure.controls) == ["taken"]
    figure.button("x")


def test_a_bad_value_changes_nothing():
    figure = lw.Figure()
    slider, choice = figure.slider("n", 0, 9, 3), figure.choice("c", ["a", "b"], "b")
    for value in (10, -1, 2.5, math.nan):
        with pytest.raises(lw.ArgumentError, match="whole numbers from 0 to 9"):
            slider.value = value
    with pytest.raises(TypeError, match="must be a number"):
        slider.value = None
    with pytest.raises(lw.ArgumentError, match="not 'c'"):
        choice.value = "c"
    with pytest.raises(TypeError, match="a list of values"):
        figure.choice("d", "abc")
    assert (slider.value, choice.value) == (3, "b")


def test_the_limits():
    figure = lw.Figure()
    with pytest.raises(lw.TooLargeError, match="1 to 256 choices"):
        figure.choice("c", range(257))
    for index in range(64):
        figure.button(str(index))
    with pytest.raises(lw.TooLargeError, match="at most 64 controls"):
        figure.toggle("more")


@pytest.mark.parametrize(
    ("arguments", "at_a_quarter", "one_step_on"),
    [
        ((-1, 1, 0.0), -0.5, -0.48),
        ((1e-5, 1e-1, 1e-3, True), 1e-4, 1.1e-4),
        ((-1e4, -1.0, -5, True), -1000, -912),
        ((0, 1000, 7), 250, 251),
        ((1, 16, 1, True), 2, 3),
        ((1e6, 1e6 + 0.4, 1e6), 1000000.1, 1000000.104),
    ],
)
def test_a_slider_gives_round_values(arguments, at_a_quarter, one_step_on):
    figure = lw.Figure()
    slider = figure.slider("x", *arguments)
    with User(figure) as user:
        user.drag(user.along(0.9), (-50, 0))
        assert slider.value == arguments[0]
        user.drag(user.along(0.5), (900, 900))
        assert slider.value == arguments[1]
        user.click(*user.along(0.25))
        assert slider.value == at_a_quarter
        user.scroll(0.5, *user.along(0.7))
        assert slider.value == at_a_quarter
        user.scroll(0.5, *user.along(0.7))
        assert slider.value == one_step_on
        user.key("left")
        assert slider.value == at_a_quarter


def test_a_drag_belongs_to_where_it_began():
    figure = picture_of(noise())
    slider, limits = figure.slider("n", 0, 10, 0), figure.get_limits()
    with User(figure) as user:
        user.events.clear()
        user.drag(user.along(0.1), (200, 100))
        user.drag(user.along(0.9), (100, 100), button=2)
        assert (slider.value, figure.get_limits(), user.events) == (5, limits, [])
        user.drag((200, 100), user.along(0.1))
        assert slider.value == 5 and figure.get_limits() != limits
        assert [event.action for event in user.events] == ["press", "move", "release"]


def test_no_press_is_lost_and_one_that_slips_off_does_not_count():
    figure = lw.Figure()
    button = figure.button("go")
    with User(figure) as user:
        for _ in range(3):
            user.click(20, user.row)
        user.drag((20, user.row), (200, 100))
        user.drag((20, user.row), button=2)
    assert [button.pressed() for _ in range(4)] == [True, True, True, False]


def test_a_toggle_works_while_paused_and_shows_in_every_view():
    figure = picture_of(noise())
    with User(figure, (300, 200)) as other, User(figure) as user:
        toggle = figure.toggle("on")
        assert not is_accent(user.rests()).any()
        user.key("space")
        user.click(12, user.row)
        assert toggle.value and figure.is_paused
        eventually(lambda: is_accent(other.pixels()).any(), "the other view's toggle")
        toggle.value = False
        for each in (user, other):
            eventually(lambda each=each: each.kind == "png" and not is_accent(each.pixels()).any())


def test_a_choice_among_arrays():
    kernels = [np.ones(3), np.array([1, 2, 1])]
    choice = lw.Figure().choice("kernel", kernels)
    assert choice.value is kernels[0]
    choice.value = kernels[1]
    assert choice.value is kernels[1]


def test_a_choice_lists_its_names_or_steps_through_them():
    few, many = lw.Figure(), lw.Figure()
    short, long = few.choice("c", ["a", "b", "c"], "c"), many.choice("c", range(100))
    with User(few) as user:
        place = middle_of(is_accent(user.pixels()))
        user.key("left", modifiers=1)
        assert short.value == "a"
        user.click(*place)
        assert short.value == "c"
    with User(many) as user:
        columns = np.nonzero(is_accent(user.pixels()))[1]
        user.click(columns.min(), user.row)
        assert long.value == 99
        user.click(columns.max(), user.row)
        for _ in range(7):
            user.scroll(1.2, columns.max(), user.row)
        assert long.value == 7


def test_every_one_of_many_controls_can_be_reached_in_a_small_view():
    figure = lw.Figure()
    unused = [figure.slider(f"slider number {index}", 0, 9, 0) for index in range(64)]
    with User(figure, (220, 200)) as user:
        for _ in range(32):
            user.click(60, user.row)
            user.click(60, user.row - 30)
            user.click(220 - MARGIN - 5, user.row)
        assert all(slider.value > 0 for slider in unused)
        assert (user.rests()[: 200 * 3 // 5, 0] == 255).all()


@pytest.mark.parametrize(("theme", "scale"), [("light", 1), ("dark", 2)])
def test_the_strip_lies_under_the_panels_and_in_no_picture(device, tmp_path, theme, scale):
    size = 400 * scale, (300 - STRIP) * scale
    plain = picture_of(device.put(noise()), size, theme=theme, scale=scale)
    figure, on_cpu = picture_of(device.put(noise()), theme=theme), picture_of(noise(), theme=theme)
    before = figure.render().numpy().copy()
    for each in (figure, on_cpu):
        each.slider("rate", 0, 1, 0.5)
    page = 400 * scale, 300 * scale
    with User(figure, page, scale) as user, User(on_cpu, page, scale) as other:
        user.comes_to_show_above_strip(plain)
        same(user.pixels(), other.pixels())
        same(figure.render(), before)
        figure.save(tmp_path / "a.png")
        same(np.asarray(Image.open(tmp_path / "a.png")), before)


def test_a_kept_picture_is_made_for_the_room_above_the_strip(device):
    field = device.put(noise((700, 900)))
    figure = picture_of(field, (100, 100), copy="picture")
    figure.button("go")
    with User(figure) as user:
        user.update(field)
        user.comes_to_show_above_strip(picture_of(field))


def test_in_a_window(display):
    code = """
        import subprocess
        import lightwell as lw
        from support import eventually, noise

        def xdotool(*words):
            return subprocess.check_output(["xdotool", *map(str, words)], text=True).strip()

        figure = lw.Figure((400, 264), title="with controls")
        figure.image(noise())
        slider = figure.slider("n", 0, 10, 0)
        with figure.show(where="window", vsync=False) as view:
            view.flush()
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "with controls")
            print(xdotool("getwindowgeometry", window).split()[-1])
            move = "mousemove", "--window", window
            xdotool(*move, 50, 282, "mousedown", 1, *move, 200, 100, "mouseup", 1)
            eventually(lambda: slider.value == 5)
            xdotool("windowfocus", "--sync", window, "key", "Right")
            eventually(lambda: slider.value == 6)
    """
    assert run_python(code, cwd=HERE, DISPLAY=display) == "400x300"
