"""Live views, headless and in real windows."""

import gc
import os
import signal
import subprocess
import sys
import time
import weakref

import lightwell as lw
import numpy as np
import pytest
from PIL import ImageGrab
from support import colours, eventually, noise, python_command, run_python, same


def test_the_last_update_shows_though_its_array_is_overwritten(device):
    field = device.put(noise())
    with lw.show(field, "magma", -9, 9, bare=True, headless=True) as view:
        for seed in range(50):
            field[...] = device.put(noise(seed=seed))
            view.update(field)
            field[...] = 0
        same(view.read(), colours(noise(seed=49), -9, 9, "magma"))
        assert view.is_open and view.flush() and not view.wait(0.01)
        eventually(lambda: view.due)
    assert view.wait() and not (view.is_open or view.due or view.flush())
    view.update(device.put(noise()))
    same(view.figure.render(), colours(noise(), -9, 9, "magma"))


def test_it_draws_while_python_holds_the_gil():
    with lw.show(noise(), headless=True) as view:
        drawn, interval = view.frames, sys.getswitchinterval()
        view.update(noise(seed=1))
        sys.setswitchinterval(1000)
        try:
            deadline = time.monotonic() + 30
            while view.frames == drawn and time.monotonic() < deadline:
                pass
        finally:
            sys.setswitchinterval(interval)
        assert view.frames > drawn


@pytest.mark.parametrize(
    ("array", "options", "layer"),
    [
        (noise((9,)), {}, lw.Line),
        (noise((32, 2)), {"mode": "density"}, lw.Scatter),
        (noise((31, 2)), {}, lw.Image),
        (noise((40, 2)) * 1j, {}, lw.Image),
        (noise((5, 6, 3)), {"kind": "direction"}, lw.Image),
        (noise(), {"kind": "histogram", "bins": 5}, lw.Histogram),
    ],
)
def test_show_guesses_the_kind(array, options, layer):
    with lw.show(array, size=(200, 150), headless=True, **options) as view:
        assert type(view.layer) is layer
        view.update(-array)
        same(view.read(), view.figure.render().numpy())


def test_refusals(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(lw.UnavailableError, match=r"no display.*serve.*save"):
        lw.show(noise(), where="window")
    with pytest.raises(ValueError, match="as a line, which takes no cmap"):
        lw.show([1, 2], "gray")
    with pytest.raises(ValueError, match="kind must be one of"):
        lw.show([1, 2], kind="pie")
    with lw.Figure().show(headless=True) as view, pytest.raises(lw.MisuseError, match="0 layers"):
        view.update(noise())


def test_a_figure_with_a_handler_in_a_cycle_is_collected():
    figure = lw.Figure()
    figure.on_key(lambda event, figure=figure: figure.clear())
    alive = weakref.ref(figure)
    del figure
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("leave", ["os._exit", "sys.exit"])
@pytest.mark.parametrize("headless", [True, False])
def test_a_forked_child_leaves_the_view_alone(leave, headless, display):
    code = f"""
        import os, signal, sys, warnings, lightwell as lw
        warnings.simplefilter("ignore", DeprecationWarning)
        context = lw.gl.Context.headless()
        view = lw.show([[0, 1]], size=(64, 48), bare=True, headless={headless}, vsync=False)

        def is_refused(call):
            try:
                call()
            except lw.MisuseError as error:
                return "only the parent" in str(error)

        for _ in range(5):
            view.update([[1, 0]])
            if os.fork() == 0:
                signal.alarm(10)
                calls = view.figure.render, view.figure.clear, lambda: view.update([[2]])
                is_right = all(map(is_refused, calls)) and not view.is_open and view.wait()
                {leave}(7 if is_right and lw.colorize([[0, 1]]).shape == (1, 2, 4) else 1)
            print(os.waitstatus_to_exitcode(os.wait()[1]), view.flush(), flush=True)
    """
    assert run_python(code, DISPLAY=display).splitlines() == ["7 True"] * 5


def test_exit_with_daemon_threads_inside_lightwell():
    run_python("""
        import threading, lightwell as lw
        view = lw.show([[0, 1]], bare=True, headless=True)
        def draw():
            while True:
                view.figure.render()
        for work in (view.wait, draw):
            threading.Thread(target=work, daemon=True).start()
        view.wait(0.05)
    """)


def test_ctrl_c_ends_a_wait():
    code = """
        import signal, lightwell as lw
        signal.signal(signal.SIGINT, signal.default_int_handler)
        view = lw.show([[0, 1]], headless=True)
        try:
            print(flush=True)
            view.wait()
        except KeyboardInterrupt:
            print("interrupted")
    """
    with subprocess.Popen(python_command(code), stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[0] == "interrupted\n"
    assert process.returncode == 0


def test_a_window_beside_the_programs_own_glfw(display, tmp_path):
    pytest.importorskip("glfw")
    field = noise((200, 300))
    np.save(tmp_path / "field.npy", field)
    code = """
        import glfw, numpy as np, lightwell as lw
        glfw.init()
        glfw.window_hint(glfw.VISIBLE, False)
        glfw.make_context_current(own := glfw.create_window(50, 50, "own", None, None))
        context = lw.gl.Context.current()
        view = lw.show(np.load("field.npy"), bare=True, title="python-test", vsync=False)
        assert context.is_current
        context.close()
        glfw.terminate()

        @view.figure.on_key
        def key(event):
            print(event.key, event.panel, flush=True)
            if event.key == "x":
                view.close()
            return event.key == "q"

        @view.figure.on_mouse
        def mouse(event):
            if event.action == "press":
                print(event.button, round(event.x), round(event.y), flush=True)
                raise KeyError("from a handler")

        view.wait()
    """
    environment = os.environ | {"DISPLAY": display}

    def xdotool(*arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def shows_the_field():
        place = dict(x.split("=") for x in xdotool("getwindowgeometry", "--shell", window).split())
        x, y = int(place["X"]), int(place["Y"])
        screen = ImageGrab.grab((x, y, x + 300, y + 200), xdisplay=display)
        return np.array_equal(screen, colours(field)[..., :3])

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(python_command(code), env=environment, cwd=tmp_path, **pipes) as process:
        try:
            search = "search", "--onlyvisible", "--name", "python-test"
            window = eventually(lambda: xdotool(*search).strip(), "a window")
            eventually(shows_the_field, "matplotlib's pixels")
            time.sleep(0.5)
            xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, 40, 70)
            xdotool("click", 1, "key", "q", "key", "x")
            output, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    assert output.splitlines() == ["left 40 70", "q (0, 0)", "x (0, 0)"]
    assert process.returncode == 0 and "from a handler" in errors
