"""Watching leaves alone a CUDA job's graph captures, memory, errors and pace."""

import contextlib
import gc
import subprocess
import time

import lightwell as lw
import numpy as np
import pytest
from page import Page
from support import HERE, eventually, gpu_library, noise, on_another_thread, run_job, run_python


@pytest.fixture
def torch():
    return gpu_library("torch")


@contextlib.contextmanager
def capturing(is_blocking):
    """A capture in the strictest mode, which must come out whole."""
    cupy = gpu_library("cupy")
    counter = cupy.zeros(8)
    cupy.add(counter, 1, out=counter)
    cupy.cuda.runtime.deviceSynchronize()
    stream = cupy.cuda.Stream(non_blocking=not is_blocking)
    stream.begin_capture(cupy.cuda.runtime.streamCaptureModeGlobal)
    try:
        with stream:
            cupy.add(counter, 1, out=counter)
        yield stream
        with stream:
            cupy.add(counter, 1, out=counter)
    finally:
        graph = stream.end_capture()
    graph.launch(stream)
    stream.synchronize()
    assert counter.get()[0] == 3


@pytest.mark.parametrize("copy", [True, False, "picture"])
@pytest.mark.parametrize("is_blocking", [False, True])
def test_nothing_spoils_a_capture(torch, is_blocking, copy, tmp_path):
    small, large = (torch.from_numpy(noise((side, side))).cuda() for side in (600, 1400))
    figure, old = lw.Figure((300, 200)), lw.Figure()
    image = figure.image(small, copy=copy)
    expected = figure.render().numpy()
    old.line(small[0])
    old.render()
    old.cycle = old
    del old
    page = Page(figure, (300, 200))
    bare = lw.show(small, bare=True, headless=True, copy=bool(copy))
    with capturing(is_blocking):
        gc.collect()
        on_another_thread(lambda: image.update(large))
        image.update(small)
        bare.update(large)
        assert bare.flush() and page.flush()
        figure.save(tmp_path / "figure.png")
        assert np.array_equal(figure.render().numpy(), expected)
        assert image.get_clim()
        eventually(lambda: page.due)
        page.answer("size 1500 900 1")
        page.answer("scroll 1 0 0.5 0.5")
        assert page.is_open and not page.trouble
        Page(figure).close()
        page.close()
        bare.close()


def test_what_needs_the_captured_stream_is_put_off_or_refused():
    cupy = gpu_library("cupy")
    stream, figure = cupy.cuda.Stream(non_blocking=True), lw.Figure((8, 8), bare=True)
    with stream:
        field = cupy.full((64, 64), 100, "float32")
        image = figure.image(field, "gray", 0, 256, copy=False)
        with Page(figure, (8, 8)) as page:
            assert page.flush()
            time.sleep(0.1)
            stream.begin_capture()
            try:
                assert not page.due
                for call in (figure.render, image.get_clim, lambda: image.update(field)):
                    with pytest.raises(lw.MisuseError, match="captured"):
                        call()
                image.set_clim(0, 128)
                assert eventually(lambda: not page.flush() and page.trouble).endswith("CUDA graph")
            finally:
                stream.end_capture()
            page.comes_to_show(np.full((8, 8, 3), 200))
            eventually(lambda: not page.trouble)


def test_a_window_is_resized_and_closed_during_a_capture(torch, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    view = lw.show(torch.rand(256, 256, device="cuda"), where="window", title="resized")
    with capturing(is_blocking=True):
        for side in ("1200", "200", "900"):
            frames = view.frames
            command = ["xdotool", "search", "--name", "resized", "windowsize", side, side]
            subprocess.run(command, check=True)
            eventually(lambda frames=frames: view.frames > frames)
        view.close()


def test_an_update_never_waits_for_queued_kernels(torch):
    # In a process of its own, where no kernel has been loaded by an earlier test.
    code = """
        import time, torch, lightwell as lw
        from page import Page
        field, samples = torch.rand(512, 512, device="cuda"), torch.rand(1 << 22, device="cuda")
        figure = lw.Figure(columns=2)
        image, line = figure.image(field), figure[0, 1].line(samples[:100])
        with Page(figure, (640, 480)) as page:
            page.answer("scroll 1 0 0.25 0.5")
            queued = torch.cuda.Event()
            torch.cuda._sleep(6_000_000_000)
            queued.record()
            for step in range(1, 12):
                page.resize(640 + 120 * step, 480 + 70 * step)
                image.update(field if step % 2 else field.view(torch.int16))
                line.update(samples[: 1000 << step])
                time.sleep(0.02)
            print(queued.query())
    """
    assert run_python(code, cwd=HERE) == "False"


def test_freed_memory_goes_back_with_no_further_call(torch):
    field = torch.rand(16384, 16384, device="cuda")
    figure = lw.Figure()
    figure.image(field)
    torch.cuda._sleep(200_000_000)
    figure.image(field)
    held = torch.cuda.mem_get_info()[0]
    del figure
    eventually(lambda: torch.cuda.mem_get_info()[0] - held >= 2 * field.nbytes)


def test_a_tensor_freed_after_an_update_under_the_asynchronous_allocator(torch):
    code = """
        import torch, lightwell as lw
        maker, reader = torch.cuda.Stream(), torch.cuda.Stream()
        def full(value):
            return torch.full((2048, 2048), float(value), device="cuda")
        figure = lw.Figure((8, 8), bare=True)
        image = figure.image(full(0), "gray", 0, 256)
        for _ in range(5):
            with torch.cuda.stream(maker):
                x = full(100)
            reader.wait_stream(maker)
            with torch.cuda.stream(reader):
                torch.cuda._sleep(20_000_000)
                image.update(x)
            del x
            with torch.cuda.stream(maker):
                full(250)
            print(figure.render().numpy()[4, 4, 0])
        image.update(torch.from_dlpack(lw.colorize(full(1))))
    """
    printed = run_python(code, PYTORCH_CUDA_ALLOC_CONF="backend:cudaMallocAsync")
    assert printed.split() == ["100"] * 5


def test_the_job_cleans_up_after_its_own_device_side_assert(torch):
    code = """
        import torch, lightwell as lw
        from page import Page
        from support import eventually
        x = torch.rand(64, 64, device="cuda")
        figure = lw.Figure()
        figure.image(x)
        page, headless = Page(figure), figure.show(headless=True)
        eventually(lambda: page.picture)
        try:
            x[0][torch.tensor([999], device="cuda")]
            torch.cuda.synchronize()
        except RuntimeError:
            page.say("scroll 1 0 0.5 0.5")
            eventually(lambda: "assert" in page.status)
            print(page.is_open, flush=True)
            page.close()
            print("cleaned up")
    """
    job = run_job(code, timeout=100)
    assert (job.returncode, job.stdout) == (0, "True\ncleaned up\n"), job.stderr
    assert 1 <= job.stderr.count("lightwell: warning") <= 4, job.stderr


@contextlib.contextmanager
def full_gpu(torch):
    held = []
    for size in (4 << 30, 256 << 20, 20 << 20, 2 << 20):
        with contextlib.suppress(torch.OutOfMemoryError):
            while True:
                held.append(torch.empty(size, dtype=torch.uint8, device="cuda"))
    try:
        yield
    finally:
        held.clear()
        torch.cuda.empty_cache()


@pytest.mark.filterwarnings("ignore::lightwell.FallbackWarning")
def test_a_full_gpu_costs_frames_and_nothing_else(torch):
    def flat(level, side=2048):
        return torch.full((side, side), float(level), device="cuda")

    fields = flat(10), flat(20), flat(30, 4096)
    figure = lw.Figure(bare=True)
    image = figure.image(fields[0], "gray", 0, 256)
    with Page(figure, (64, 48)) as page:
        page.comes_to_show(np.full((48, 64, 3), 10))
        with full_gpu(torch):
            image.update(fields[1])
            page.comes_to_show(np.full((48, 64, 3), 20))
            page.resize(3000, 2000)
            eventually(lambda: "out of memory" in page.status)
            image.update(fields[2])
        eventually(lambda: image.update(fields[2]) or page.pixels().shape == (2000, 3000, 3))
        page.comes_to_show(np.full((2000, 3000, 3), 30))
        eventually(lambda: not page.trouble)


def test_an_array_of_most_of_the_gpu_can_be_shown(torch):
    torch.cuda.empty_cache()
    side = int((0.55 * torch.cuda.mem_get_info()[1] / 4) ** 0.5)
    field = torch.zeros(side, side, device="cuda")
    field[:, side // 2 :] = 1
    figure = lw.Figure((64, 48), bare=True)
    try:
        with pytest.warns(lw.FallbackWarning, match="no room"):
            figure.image(field, "gray")
        assert list(figure.render().numpy()[0, [0, -1], 0]) == [0, 255]
        with pytest.warns(lw.FallbackWarning, match="a sixteenth"):
            lw.show(field, headless=True).close()
    finally:
        del field
        torch.cuda.empty_cache()
