"""`lw.Window` on a display: its handlers, and the ways that its loop ends."""

import os
import shutil
import signal
import subprocess

import pytest
from support import PIPES, python_command, run_python

OPENING = """
        import subprocess, sys, time, lightwell as lw
        from support import eventually
        def xdotool(words):
            subprocess.run(["xdotool", *words.split()], check=True)
        def take_hold():
            xdotool("search --sync --name ^Mine$ windowmove 0 0 windowfocus")
"""


def test_handlers_run_in_present_and_may_raise_draw_or_close(display):
    code = """
        window, seen = lw.Window((200, 150), title="Mine", device="cpu"), []
        take_hold()
        window.on_mouse(lambda event: event.action == "press" and seen.append(event[:6]))
        window.on_key_release(lambda event: seen.append(event.key))

        @window.on_key
        def on_key(event):
            if event.key == "e":
                raise KeyboardInterrupt
            if event.key == "d":
                with window.next_frame() as pixels:
                    pixels[:] = 255
                window.present()
                window.fullscreen = True
            if event.key == "x":
                window.close()
            return event.key == "q"

        xdotool("mousemove 30 140 click 1 key q e d")
        try:
            eventually(window.present)
        except KeyboardInterrupt:
            print(seen)
        eventually(lambda: window.present() or "d" in seen)
        print(window.fullscreen, window.size, window.route)
        xdotool("key x")
        eventually(lambda: window.present() or not window.is_open)
        print(seen[2:])
    """
    assert run_python(OPENING + code, DISPLAY=display, cwd=os.path.dirname(__file__)).split(
        "\n"
    ) == [
        "[('press', 'left', 0.0, 30.0, 140.0, (0, 0)), 'q']",
        "True (200, 150) host_mapped",
        "['e', 'd']",
    ]


def test_a_view_has_full_screen_and_key_release(display):
    code = """
        view, seen = lw.show([[0, 1]], title="Mine", where="window", fullscreen=True), []
        view.figure.on_key(lambda event: seen.append("+" + event.key))
        view.figure.on_key_release(lambda event: seen.append("-" + event.key))
        print(view.flush(60), view.fullscreen)
        take_hold()
        xdotool("key F11")
        eventually(lambda: len(seen) == 2 and not view.fullscreen)
        view.fullscreen = True
        print(*seen, view.fullscreen)
    """
    output = run_python(OPENING + code, DISPLAY=display, cwd=os.path.dirname(__file__))
    assert output == "True True\n+f11 -f11 True"


def test_full_screen_stays_on_a_display_without_randr():
    if not (shutil.which("xvfb-run") and shutil.which("xdotool")):
        pytest.skip("xvfb-run or xdotool is not installed")
    code = """
        window = lw.Window((200, 150), title="Mine", device="cpu")
        for window.fullscreen in (True, False, True):
            window.present()
        xdotool("search --name ^Mine$ getwindowgeometry --shell")
    """
    server = ["xvfb-run", "-a", "-s", "-screen 0 640x480x24 -extension RANDR"]
    command = [*server, *python_command(OPENING + code)]
    output = subprocess.check_output(command, cwd=os.path.dirname(__file__), text=True, timeout=60)
    assert output.split()[1:5] == ["X=0", "Y=0", "WIDTH=640", "HEIGHT=480"]


LOOP = """
    import signal, sys, lightwell as lw
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    def wait_if_at(place):
        if place in sys.argv:
            sys.argv.remove(place)
            print(flush=True)
            sys.stdin.readline()
    try:
        with lw.Window((200, 150), device="cpu") as window:
            while window.is_open:
                with window.next_frame() as pixels:
                    wait_if_at("block")
                    pixels[:] = 1
                window.present()
                wait_if_at("between")
        print("ended")
    except KeyboardInterrupt:
        print("interrupted", window.is_open)
"""


def end_the_loop(display, place, harm):
    command = [*python_command(LOOP), place]
    with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}, **PIPES) as job:
        try:
            assert job.stdout.readline() == "\n", job.stderr.read()
            harm(job)
            output, errors = job.communicate("\n", timeout=60)
        finally:
            job.kill()
    assert job.returncode == 0, errors
    return output, errors


def test_ctrl_c_ends_the_loop(display):
    def interrupt(job):
        print(file=job.stdin, flush=True)
        job.send_signal(signal.SIGINT)

    assert end_the_loop(display, "between", interrupt) == ("interrupted False\n", "")


@pytest.mark.parametrize("place", ["block", "between"])
def test_the_loop_ends_with_a_warning_if_the_display_goes_away(place, own_display):
    name, server = own_display
    output, errors = end_the_loop(name, place, lambda job: server.terminate() or server.wait())
    assert output == "ended\n" and errors.count("a window has closed") == 1, errors
