"""Does everything that a user might to a running job, whose result must be that of one unwatched.

LIGHTWELL_RANDOM_SECONDS sets how long it runs, and LIGHTWELL_RANDOM_SEED what it does.
"""

import contextlib
import gc
import os
import random
import subprocess
import threading
import time

import lightwell as lw
import numpy as np
import pytest
from page import Page
from support import gpu_library, noise, same

SECONDS = float(os.environ.get("LIGHTWELL_RANDOM_SECONDS", "4"))
SEED = int(os.environ.get("LIGHTWELL_RANDOM_SEED", "1"))
SIDE = 768


class CpuJob:
    """Whole numbers, stirred so that a wrong bit anywhere spreads."""

    def __init__(self):
        self.field = noise((SIDE, SIDE), "int32")

    def advance(self, _step):
        self.field += np.roll(self.field, 1, 0) * 3 + np.roll(self.field, 1, 1)
        self.field %= 8191

    def result(self):
        return self.field.copy()

    def fill_memory(self):
        """The host's memory is not the test's to fill."""
        return contextlib.nullcontext()


class CudaJob:
    """Some of its steps are captured into a graph, and replayed."""

    def __init__(self):
        self.torch = gpu_library("torch")
        self.field = self.torch.from_numpy(CpuJob().field).cuda()
        self.stream, self.pool = self.torch.cuda.Stream(), self.torch.cuda.graph_pool_handle()
        self.graph = None

    def stir(self):
        self.field += self.field.roll(1, 0) * 3 + self.field.roll(1, 1)
        self.field %= 8191

    def advance(self, step):
        if step % 40:
            self.stir()
            return
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.stream(self.stream):
            graph.capture_begin(self.pool, capture_error_mode="global")
            self.stir()
            time.sleep(0.01)
            graph.capture_end()
        graph.replay()
        self.torch.cuda.current_stream().synchronize()
        self.graph = graph

    def result(self):
        return self.field.cpu().numpy()

    @contextlib.contextmanager
    def fill_memory(self):
        held = []
        for size in (4 << 30, 64 << 20):
            while self.torch.cuda.mem_get_info()[0] > size + (64 << 20):
                held.append(self.torch.empty(size, dtype=self.torch.uint8, device="cuda"))
        yield
        held.clear()
        self.torch.cuda.empty_cache()


class Meddler:
    """Each `do_` method is one thing that a user does. Any thread may call it."""

    def __init__(self, field, folder):
        self.field, self.folder = field, folder
        self.figure = lw.Figure((300, 200), columns=2)
        self.layers, self.views, self.done = [], [], set()
        self.figure.on_key(lambda event: self.figure.set_title(event.key))
        self.borrower = lw.Figure((200, 150))
        self.borrowed = self.borrower.image(field, copy=False)
        self.window_lock = threading.Lock()
        self.verbs = [name for name in dir(self) if name.startswith("do_")]

    def meddle(self, chance):
        verb = chance.choice(self.verbs)
        # With nothing to do it to, or no memory for something new.
        with contextlib.suppress(IndexError, lw.OutOfMemoryError):
            getattr(self, verb)(chance)
            self.done.add(verb)

    def array_for(self, kind, chance):
        rows = chance.choice([2, 100, SIDE])
        if kind in ("image", "histogram"):
            return self.field[:rows, :: chance.choice([1, 2])]
        if kind == "line":
            return self.field[:rows].reshape(-1)[: chance.choice([500, 300_000])]
        return self.field[:rows].reshape((-1, 2) if kind == "scatter" else (rows, -1, 2))

    def do_add(self, chance):
        kind = chance.choice(["image", "histogram", "line", "scatter", "arrows"])
        options = {"mode": "density"} if kind == "scatter" else {}
        options["copy"] = chance.choice([True, False, "picture"])
        if len(self.layers) > 4:
            self.do_clear(chance)
        add = getattr(self.figure[0, chance.randrange(2)], kind)
        self.layers.append((kind, add(self.array_for(kind, chance), **options)))

    def do_update(self, chance):
        for kind, layer in list(self.layers):
            layer.update(self.array_for(kind, chance))

    def do_clear(self, chance):
        if chance.random() < 0.5:
            self.layers = []
            for column in range(2):
                self.figure[0, column].clear()

    def do_set(self, chance):
        self.figure[0, chance.randrange(2)].limits((0, chance.uniform(9, 9000)), "auto")
        self.figure.set_theme(chance.choice(["light", "dark"]))

    def do_open(self, chance):
        if len(self.views) > 2:
            self.do_close(chance)
        if chance.random() < 0.8:
            self.views.append(Page(self.figure, budget=1))
            return
        try:
            self.views.append(self.figure.show(headless=True))
        except lw.GraphicsError as error:
            # NVIDIA's driver may refuse it while a window draws.
            if "another thread has a GLX context" not in str(error):
                raise

    def do_close(self, _chance):
        self.views.pop(0).close()

    def do_use_a_page(self, chance):
        page = chance.choice([view for view in self.views if isinstance(view, Page)])
        page.resize(chance.randrange(50, 900), chance.randrange(50, 700))
        messages = ["scroll 2 0 0.3 0.5", "move 0 0 0.7 0.5", "key c 0", "key r 0", "save"]
        page.say(*chance.sample([*messages, "key space 0"], 3))

    def do_lose_a_window(self, chance):
        if chance.random() > 0.2 or not self.window_lock.acquire(blocking=False):
            raise IndexError
        try:
            with chance.choice([self.figure, self.borrower]).show(where="window") as view:
                verb = chance.choice(["windowkill", "windowclose"])
                search = f"search --sync --all --pid {os.getpid()} --class Lightwell"
                subprocess.run(["xdotool", *search.split(), verb], check=True, timeout=60)
                assert view.wait(60)
        finally:
            self.window_lock.release()

    def do_flush(self, chance):
        chance.choice(self.views).flush(0.2)

    def do_render(self, _chance):
        self.figure.render().numpy()
        self.figure.get_limits()

    def do_save(self, _chance):
        self.figure.save(self.folder / "figure.png")

    def do_collect(self, _chance):
        figure = lw.Figure((40, 30))
        figure.image(self.field)
        figure.cycle = figure
        del figure
        gc.collect(0)


def fork_and_draw():
    if not (child := os.fork()):
        try:
            os._exit(0 if lw.colorize(noise((400, 400))).shape == (400, 400, 4) else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore::lightwell.FallbackWarning", "ignore:.*fork")
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("make_job", [CpuJob, CudaJob], ids=["cpu", "cuda"])
def test_a_job_comes_to_the_same_whatever_its_watchers_do(make_job, tmp_path, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    job, chance, stop = make_job(), random.Random(SEED), threading.Event()
    meddler = Meddler(job.field, tmp_path)

    def meddle(seed):
        own_chance = random.Random(seed)
        while not stop.wait(own_chance.uniform(0, 0.02)):
            meddler.meddle(own_chance)

    borrowers_page = Page(meddler.borrower, budget=1)
    threads = [threading.Thread(target=meddle, args=[SEED * 10 + n]) for n in range(2)]
    for thread in threads:
        thread.start()
    steps, start = 0, time.monotonic()
    try:
        while time.monotonic() - start < SECONDS or len(meddler.done) < len(meddler.verbs):
            assert time.monotonic() - start < SECONDS + 100
            steps += 1
            job.advance(steps)
            if any(view.due for view in list(meddler.views)):
                with contextlib.suppress(lw.OutOfMemoryError):
                    meddler.do_update(chance)
            if chance.random() < 0.1:
                meddler.meddle(chance)
            if steps % 20 == 5:
                # Only the layer holds it, and drops the one before.
                meddler.borrowed.update(job.field + 0)
            if steps % 500 == 10:
                fork_and_draw()
                with job.fill_memory():
                    time.sleep(0.1)
    finally:
        stop.set()
        for thread in threads:
            thread.join()
        views = [*meddler.views, borrowers_page]
        still_open = [view.is_open for view in views]
        for view in views:
            view.close()
    assert all(still_open)

    unwatched = make_job()
    for _ in range(steps):
        unwatched.advance(1)
    same(job.result(), unwatched.result())
    print(f"{steps} steps")
