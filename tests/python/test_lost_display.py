"""A job outlives its window and its X server."""

import os
import subprocess

import pytest
from support import PIPES, gpu_library, python_command, run_job, run_python

JOB_WITH_A_WINDOW = """
    import signal, sys, time, numpy as np, lightwell as lw
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    field = np.random.rand(64, 64)
    if "cuda" in sys.argv:
        import torch
        field = torch.from_numpy(field).cuda()
    view = lw.show(field, where="window", title="doomed")
    print(view.flush(), flush=True)
    try:
        while view.is_open:
            if "busy" in sys.argv and view.due:
                view.update(field)
            time.sleep(0.001)
        view.update(field)
        print(view.wait(), view.figure.render().shape, flush=True)
        if "again" in sys.argv:
            print(view.figure.show(where="window").flush())
    finally:
        print("cleaned up")
"""


def xdotool(display, *arguments):
    environment = os.environ | {"DISPLAY": display}
    return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True)


def run_with_a_window(display, harm, *arguments):
    command = [*python_command(JOB_WITH_A_WINDOW), *arguments]
    with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}, **PIPES) as job:
        try:
            assert job.stdout.readline() == "True\n", job.stderr.read()
            harm()
            output, errors = job.communicate(timeout=60)
        finally:
            job.kill()
    assert job.returncode == 0 and errors.count("a window has closed") == 1, errors
    return output.splitlines()


@pytest.mark.parametrize("pace", ["busy", "idle"])
def test_the_display_goes_away(pace, own_display):
    name, server = own_display
    assert run_with_a_window(name, server.terminate, pace) == ["True (720, 960, 4)", "cleaned up"]


@pytest.mark.parametrize("ending", ["exit", "close", "answer again"])
def test_the_display_stops_answering(ending, own_display):
    name, server = own_display
    code = f"""
        import os, signal, numpy as np, lightwell as lw
        from support import eventually
        field = np.random.rand(64, 64)
        view = lw.show(field, where="window", copy=False)
        assert view.flush(60)
        os.kill({server.pid}, signal.SIGSTOP)
        print(eventually(lambda: view.update(field) or view.trouble))
        if {ending == "answer again"}:
            os.kill({server.pid}, signal.SIGCONT)
            assert view.flush(60)
            eventually(lambda: not view.trouble)
        if {ending == "close"}:
            view.close()
            assert not view.is_open and view.figure.render().shape == (720, 960, 4)
    """
    job = run_job(code, timeout=90, DISPLAY=name)
    assert (job.returncode, job.stdout) == (0, "the display does not answer\n"), job.stderr
    assert ("does not answer" in job.stderr) == (ending != "answer again")


def test_a_window_that_was_left_behind_no_longer_sets_the_size_of_pictures(own_display):
    name, server = own_display
    code = f"""
        import os, signal, numpy as np, lightwell as lw
        from support import eventually
        field, figure = np.random.rand(900, 900), lw.Figure((300, 200))
        image = figure.image(field, copy="picture")
        view = figure.show(where="window")
        assert view.flush(60)
        os.kill({server.pid}, signal.SIGSTOP)
        eventually(lambda: image.update(field) or view.trouble)
        view.close()
        frame, exact = np.empty((400, 500, 4), "uint8"), lw.Figure((500, 400))
        exact.image(field)
        for _ in range(2):
            image.update(field)
            figure.render_into(frame)
        print(np.array_equal(frame, exact.render().numpy()))
    """
    job = run_job(code, timeout=90, DISPLAY=name)
    assert (job.returncode, job.stdout) == (0, "True\n"), job.stderr


@pytest.mark.parametrize("pace", ["busy", "idle"])
@pytest.mark.parametrize("verb", ["windowkill", "windowclose"])
@pytest.mark.parametrize("place", ["cpu", "cuda"])
def test_another_program_kills_the_window(verb, pace, place, display):
    if place == "cuda":
        gpu_library("torch")

    def kill():
        xdotool(display, "search", "--name", "doomed", verb).check_returncode()

    lines = run_with_a_window(display, kill, pace, "again", place)
    assert lines == ["True (720, 960, 4)", "True", "cleaned up"]


def test_the_programs_own_x_errors_reach_its_own_handlers(display):
    code = """
        import ctypes, os, lightwell as lw
        x11, pointer = ctypes.CDLL("libX11.so.6"), ctypes.c_void_p
        x11.XOpenDisplay.restype = pointer
        on_error = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: print("error") or 0)
        on_break = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: print("break", flush=True) or os._exit(0))
        x11.XSetErrorHandler(on_error)
        x11.XSetIOErrorHandler(on_break)
        own = pointer(x11.XOpenDisplay(None))
        view = lw.show([[0, 1]], where="window")
        x11.XMapWindow(own, ctypes.c_ulong(1))
        x11.XSync(own, 0)
        print(view.flush())
        ctypes.CDLL(None).shutdown(x11.XConnectionNumber(own), 2)
        x11.XSync(own, 0)
    """
    assert run_python(code, DISPLAY=display).split() == ["error", "True", "break"]
