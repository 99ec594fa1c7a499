"""Watching never ends, stalls or corrupts the job. What needs CUDA is in test_harm_on_cuda.py."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
import weakref

import lightwell as lw
import numpy as np
import pytest
from page import Page
from support import HERE, PIPES, eventually, noise, python_command, run_job, run_python


@pytest.mark.parametrize(
    "obstacle",
    [
        "figure.on_key(lambda event: threading.Event().wait())",
        "figure.on_key(lambda event: [time.sleep(0.001) for _ in itertools.count()])",
        "figure.scatter(np.random.rand(2_000_000, 2), size=300, alpha=0.001)",
    ],
)
def test_ctrl_c_ends_a_program_whose_view_never_returns(obstacle):
    code = f"""
        import itertools, signal, threading, time, numpy as np, lightwell as lw
        from page import Page
        signal.signal(signal.SIGINT, signal.default_int_handler)
        figure = lw.Figure()
        with Page(figure, (960, 720)) as page:
            {obstacle}
            page.say("key a 0")
            time.sleep(0.5)
            print(flush=True)
            page.wait()
    """
    with subprocess.Popen(python_command(code), cwd=HERE, **PIPES) as job:
        try:
            job.stdout.readline()
            job.send_signal(signal.SIGINT)
            errors = job.communicate(timeout=20)[1]
        finally:
            job.kill()
    assert job.returncode == -signal.SIGINT and errors.endswith("KeyboardInterrupt\n"), errors


def test_nothing_waits_for_a_frame_that_takes_minutes():
    figure = lw.Figure()
    with Page(figure, (960, 720), budget=1) as page:
        points = figure.scatter(noise((2_000_000, 2)), c=noise((2_000_000,)), size=300, alpha=0.001)
        time.sleep(0.3)
        start = time.monotonic()
        for step in range(20):
            points.set_clim(0, step + 1)
            points.set_cmap("magma")
            figure.limits((-step - 1, 9))
            figure.set_xlabel(str(step))
            figure.set_theme("dark")
            figure.legend("none")
        with pytest.raises(lw.ArgumentError, match="limits"):
            figure.limits((1, 1))
        assert figure.get_limits()[0] == (-20, 9)
        page.close()
        assert time.monotonic() - start < 20


def test_show_does_not_wait_for_a_slow_first_frame():
    figure = lw.Figure()
    figure.scatter(noise((2_000_000, 2)), size=300, alpha=0.001)
    with figure.show(headless=True) as view:
        assert view.frames == 0 and not view.flush(0.1)


@pytest.mark.parametrize("options", [{"mode": "density"}, {"size": 0}])
def test_close_does_not_wait_for_points_to_be_counted(options):
    figure, points = lw.Figure(), np.broadcast_to(np.uint8(0), 1 << 34)
    figure.limits((-1, 1), (-1, 1))
    figure.scatter(points, points, copy=False, **options)
    with Page(figure) as page:
        time.sleep(0.2)
        start = time.monotonic()
    assert page.frames <= 1 and time.monotonic() - start < 3


def test_flush_succeeds_though_frames_are_slow_and_never_stop():
    figure, cloud = lw.Figure((300, 200)), noise((400_000, 2))
    points, is_done = figure.scatter(cloud, size=60, alpha=0.5), threading.Event()

    def keep_updating():
        while not is_done.wait(0.05):
            points.update(cloud)

    thread = threading.Thread(target=keep_updating)
    with figure.show(headless=True, budget=1) as view:
        thread.start()
        is_shown = view.flush(60)
        is_done.set()
        thread.join()
    assert is_shown


def test_a_borrowed_update_cuts_every_slow_frame_short_and_the_view_says_so():
    figure, cloud = lw.Figure(), noise((2_000_000, 2))
    points = figure.scatter(cloud[:9], size=300, alpha=0.001, copy=False)
    with Page(figure, (960, 720), budget=1) as page:
        eventually(lambda: points.update(cloud) or "only when due" in page.trouble)
        eventually(lambda: not page.due)


def test_a_borrowed_array_is_held_though_its_update_ends_in_an_exception():
    figure, second = lw.Figure(), noise(seed=1)
    image, watcher = figure.image(noise(), copy=False), weakref.ref(second)

    class Interrupted:
        def __init__(self, native):
            self.native = native

        def update(self, arrays):
            self.native.update(arrays)
            raise KeyboardInterrupt

    image._native = Interrupted(image._native)
    with contextlib.suppress(KeyboardInterrupt):
        image.update(second)
    del second
    assert watcher() is not None


def test_a_handlers_subprocess_has_the_programs_signals():
    figure, masks = lw.Figure(), []
    command = ["grep", "SigBlk", "/proc/self/status"]
    figure.on_key(lambda event: masks.append(subprocess.check_output(command)))
    with Page(figure) as page:
        page.say("key a 0")
        assert eventually(lambda: masks) == [subprocess.check_output(command)]


def test_a_killed_save_leaves_nothing(tmp_path):
    code = """
        import resource, signal, numpy as np, lightwell as lw
        figure = lw.Figure()
        figure.image(np.random.rand(500, 500))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        figure.save("picture.png")
    """
    try:
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no files without a name")
    assert subprocess.run(python_command(code), cwd=tmp_path).returncode == -signal.SIGXFSZ
    assert not list(tmp_path.iterdir())


def test_a_forked_child_draws_without_its_parents_threads():
    code = """
        import os, signal, threading, warnings, numpy as np, lightwell as lw
        warnings.simplefilter("ignore", DeprecationWarning)
        x = np.random.rand(900, 900)
        expected = lw.colorize(x).numpy()
        def draw():
            while True:
                for _ in range(100):
                    lw.colorize(x[:2, :2])
                lw.colorize(x)
        threading.Thread(target=draw, daemon=True).start()
        for _ in range(80):
            if not (child := os.fork()):
                signal.alarm(30)
                is_right = (lw.colorize(x).numpy() == expected).all()
                os._exit(0 if is_right else 1)
            print(os.waitpid(child, 0)[1])
    """
    assert set(run_python(code).split()) == {"0"}


def test_exit_beside_a_thread_that_opens_views():
    code = """
        import sys, threading, time, numpy as np, lightwell as lw
        figure = lw.Figure((320, 240))
        figure.image(np.random.rand(2000, 2000), copy=False)
        def open_views():
            try:
                while True:
                    figure.show(headless=True).close()
            except lw.MisuseError as error:
                assert "exiting" in str(error)
        threading.Thread(target=open_views, daemon=True).start()
        time.sleep({})
    """
    for pause in (0.002, 0.01, 0.03, 0.06, 0.1, 0.2):
        run_python(code.format(pause))


def in_threads(seconds, *works):
    end = time.monotonic() + seconds

    def repeat(work):
        while time.monotonic() < end:
            work()

    threads = [threading.Thread(target=repeat, args=[work]) for work in works]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_borrowed_array_lives_as_long_as_its_layer_whoever_clears():
    figure, interval = lw.Figure((16, 16), bare=True), sys.getswitchinterval()

    def add():
        # Large enough to be unmapped when it goes.
        figure.image(np.zeros((2100, 2100)), vmin=0, vmax=1, reduce="nearest", copy=False)

    def look():
        with figure._state.lock:
            assert figure.render().numpy().any() == bool(figure._state.layers)

    sys.setswitchinterval(1e-5)
    try:
        in_threads(1, add, figure.clear, look)
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_render_is_never_older_than_an_update_that_has_returned(device):
    figure, field = lw.Figure((1, 1), bare=True), device.put(np.zeros((1200, 1200), "float32"))
    image, returned = figure.image(field, reduce="max"), [0]

    def update():
        field[0, 0] = returned[0] + 1
        image.update(field)
        returned[0] += 1

    def look():
        least = returned[0]
        assert least == 0 or image.get_clim()[1] >= least

    with figure.serve(quiet=True):
        in_threads(1, update, look)
    assert returned[0] > 1


def test_a_page_outlives_a_shortage_of_memory_and_says_why():
    code = """
        import re, resource, numpy as np, lightwell as lw
        from page import Page
        from support import eventually
        figure = lw.Figure()
        figure.image(np.random.rand(300, 300))
        page = Page(figure, (1200, 1200))
        eventually(lambda: page.kind == "png")
        used = int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
        resource.setrlimit(resource.RLIMIT_AS, (used + (45 << 20), -1))
        page.resize(4000, 4000)
        print(eventually(lambda: "smaller" in page.trouble and page.trouble).partition(":")[0])
        eventually(lambda: "out of memory" in page.status)
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        eventually(lambda: page.pixels().shape == (4000, 4000, 3) and not page.trouble)
        print(page.is_open)
    """
    job = run_job(code, MALLOC_ARENA_MAX="1")
    assert job.stdout.splitlines() == ["the picture is smaller for now", "True"], job.stderr
    assert job.stderr.count("warning") == 1 and "skipped a frame" in job.stderr


def test_a_frame_that_cannot_be_drawn_closes_no_view():
    with lw.show(noise(), bare=True, headless=True) as view:
        view.update(np.zeros((1, 70000)))
        with pytest.raises(lw.TooLargeError):
            view.flush()
        assert view.is_open and "70000" in view.trouble
        view.update(noise())
        assert view.flush() and view.trouble == ""
