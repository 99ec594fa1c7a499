"""`lw.Window` without a display: frames, their order on a GPU, and misuse."""

import contextlib
import gc
import itertools
import sys
import weakref
from unittest import mock

import lightwell as lw
import numpy as np
import pytest
from support import gpu_library, has_gpu, noise, run_python, same

WIDTH, HEIGHT = SIZE = 37, 23
SHAPE = HEIGHT, WIDTH, 4
LONG_NAP = 40_000_000  # Cycles: about 20 ms, far longer than the calls that race with it.


def headless(device="cpu", **options):
    return lw.Window(SIZE, headless=True, device=device, **options)


def show(window, value):
    with window.next_frame() as pixels:
        pixels[:] = value
    window.present()


def shows(window, value):
    same(window.read(), np.broadcast_to(value, SHAPE))


@pytest.mark.parametrize("dtype", ["uint8", "float16"])
def test_each_frame_is_written_in_place_and_shown_exactly(device, dtype):
    with headless(device.name, dtype=dtype) as window:
        assert (window.size, window.dtype, window.device) == (SIZE, dtype, device.name)
        for seed in range(14):
            picture = noise(SHAPE, dtype, seed)
            source, before = device.put(picture), lw.counters()
            with window.next_frame() as pixels:
                assert (pixels.shape, pixels.dtype) == (SHAPE, dtype)
                device.take(pixels)[:] = source
            window.present()
            cost = lw.counters() - before
            # The CPU writes in place where OpenGL can pin host memory, which NVIDIA's cannot.
            if seed > 0 and (device.name != "cpu" or not has_gpu()):
                assert (cost.allocations, cost.host_bytes, cost.copied_bytes) == (0, 0, 0), cost
            frame = window.read()
            assert frame.dtype == dtype
            same(frame, picture)
    assert not window.is_open and not window.due


@pytest.mark.parametrize(
    ("size", "dtype", "frames"),
    [((8, 8), "uint8", 12), ((1024, 1024), "float16", 6), ((2048, 2048), "uint8", 3)],
)
def test_large_frames_have_fewer_slots(size, dtype, frames):
    addresses = set()
    with lw.Window(size, headless=True, dtype=dtype) as window:
        for _ in range(frames + 2):
            with window.next_frame() as pixels:
                addresses.add(pixels.address)
    assert len(addresses) == frames


def test_the_latest_frame_shows_and_stays_until_a_whole_one_follows():
    window = headless()
    window.present()
    with pytest.raises(lw.MisuseError, match="no frame has been presented"):
        window.read()
    for value in range(1, 15):
        with window.next_frame() as pixels:
            np.asarray(pixels)[:] = value
    window.present()
    for _ in range(7):
        with pytest.raises(KeyboardInterrupt), window.next_frame() as pixels:
            pixels[:] = 99
            raise KeyboardInterrupt
        window.next_frame()[:] = 98  # No block ends this one.
        window.present()
        shows(window, 14)


def test_ctrl_c_anywhere_in_next_frame_shows_no_old_frame(request):
    request.addfinalizer(gc.enable)
    gc.disable()  # A finaliser would swallow the interrupt.
    window = headless()

    def interrupt_at(turn):
        turns = itertools.count()

        def profile(frame, event, argument):
            if next(turns) == turn:
                raise KeyboardInterrupt

        sys.setprofile(profile)

    for turn in itertools.count():
        show(window, turn % 256)
        pixels = None
        with contextlib.suppress(KeyboardInterrupt):
            interrupt_at(turn)
            try:
                pixels = window.next_frame()
            finally:
                sys.setprofile(None)
        if pixels is not None:
            break
        window.present()
        shows(window, turn % 256)
    assert turn > 20


def test_an_array_outlasts_its_block_and_its_window(device):
    window = headless(device.name)
    with window.next_frame() as pixels:
        kept = device.take(pixels)
        kept[:] = 5
    window.present()
    with pytest.raises(lw.RuleError, match="block has ended"):
        device.take(pixels)
    with window.next_frame() as pixels:
        window.close()
        last = device.take(pixels)
        last[:] = 6
    window.present()
    del window, pixels
    gc.collect()
    kept[0] = 7
    assert device.get(kept)[:2, 0, 0].tolist() == [7, 5] and (device.get(last) == 6).all()


def test_misuse_is_named_and_changes_nothing():
    window = headless()
    with window.next_frame() as pixels:
        pixels[:] = 1
        with pytest.raises(lw.MisuseError, match="after its with block"):
            window.present()
    window.present()
    shows(window, 1)
    with pytest.raises(lw.ArgumentError, match=r"on the CPU.*no stream"):
        window.next_frame(stream=0)
    with pytest.raises(TypeError, match="a handler must be a function"):
        window.on_key_release("q")
    window.fullscreen = True
    assert not window.fullscreen

    unfinished = window.next_frame()
    with pytest.warns(lw.FallbackWarning, match="has not ended"):
        show(window, 2)
    shows(window, 2)
    assert not unfinished.is_mapped

    window.close()
    window.close()
    for call in (window.next_frame, window.read):
        with pytest.raises(lw.MisuseError, match="the window is closed"):
            call()


@pytest.mark.parametrize(
    ("size", "options", "error", "words"),
    [
        ((0, 5), {}, lw.ArgumentError, "at least 1, not 0x5"),
        ((2**30, 2**30), {}, lw.TooLargeError, "limit"),
        (512, {}, TypeError, "width, height"),
        ((2.5, 2), {}, TypeError, "width"),
        (SIZE, {"dtype": "float32"}, lw.ArgumentError, "uint8 or float16, not float32"),
        (SIZE, {"title": 5}, TypeError, "title"),
        (SIZE, {"device": "cuda:99"}, lw.UnavailableError, "CUDA"),
    ],
)
def test_bad_arguments(size, options, error, words):
    with pytest.raises(error, match=words):
        lw.Window(size, headless=True, **options)


def test_without_a_display_the_error_names_headless(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(lw.UnavailableError, match=r"no display.*headless=True"):
        lw.Window(SIZE)


def test_a_window_that_is_lost_in_next_frame_still_gives_pixels(device):
    """As with a driver that, unlike Mesa, refuses its context once the display has gone."""
    window = headless(device.name)
    native = window._native

    def lose_the_window(stream):
        native.close()
        raise lw.GraphicsError("the context is gone")

    window._native = mock.Mock(wraps=native, next_frame=lose_the_window)
    with window.next_frame() as pixels:
        device.take(pixels)[:] = 1
        same(pixels, np.ones(SHAPE))
    window.present()
    assert not window.is_open


def test_the_users_context_stays_current(context):
    with headless() as window:
        with window.next_frame() as pixels:
            assert context.is_current
            pixels[:] = 3
        window.present()
        shows(window, 3)
        assert context.is_current
    assert context.is_current


def test_a_window_that_its_handler_refers_to_is_collected():
    window = headless()
    window.on_key(lambda event, window=window: window.close())
    reference = weakref.ref(window)
    del window
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize("disabled", ["", "pinned_memory"])
def test_threads_forks_and_the_exit_do_no_harm(disabled):
    code = """
        import itertools, os, sys, threading, warnings, lightwell as lw
        warnings.simplefilter("ignore")
        window = lw.Window((64, 64), headless=True, device="cpu")
        def show(value):
            with window.next_frame() as pixels:
                pixels[:] = value
            window.present()
        thread = threading.Thread(target=show, args=[1])
        thread.start()
        thread.join()
        if (child := os.fork()) == 0:
            window.present()
            window.close()
            sys.exit(window.is_open)
        print(os.waitpid(child, 0)[1], window.read().numpy().max(), flush=True)
        threading.Timer(0.05, window.close).start()
        while window.is_open:
            window.present()
        left_mapped = lw.Window((8, 8), headless=True).next_frame()
        window = lw.Window((512, 512), headless=True, device="cpu")
        show(0)
        threading.Thread(target=lambda: [*map(show, itertools.repeat(0))], daemon=True).start()
    """
    assert run_python(code, LIGHTWELL_DISABLE=disabled or None, LIGHTWELL_STRICT=None) == "0 1"


def test_a_frame_waits_for_a_slow_stream_and_the_host_does_not():
    torch = gpu_library("torch")
    side = torch.cuda.Stream()

    def slowly(tensor, value):
        torch.cuda._sleep(LONG_NAP)
        tensor.fill_(value)

    def on_the_default_stream(value):
        with window.next_frame() as pixels:
            slowly(torch.from_dlpack(pixels), value)

    def on_the_current_stream(value):
        with torch.cuda.stream(side), window.next_frame() as pixels:
            slowly(torch.from_dlpack(pixels), value)

    def on_a_named_stream(value):
        with window.next_frame(stream=side) as pixels, torch.cuda.stream(side):
            slowly(torch.as_tensor(pixels, device="cuda"), value)

    def on_a_stream_chosen_in_the_block(value):
        with window.next_frame() as pixels, torch.cuda.stream(side):
            slowly(torch.from_dlpack(pixels), value)

    def by_the_array_interface_on_another_stream(value):
        with window.next_frame() as pixels, torch.cuda.stream(side):
            slowly(torch.as_tensor(pixels, device="cuda"), value)

    ways = [on_the_default_stream, on_the_current_stream, on_a_named_stream]
    ways += [on_a_stream_chosen_in_the_block, by_the_array_interface_on_another_stream]
    with lw.Window(SIZE, headless=True) as window:
        on_the_default_stream(0)
        window.present()
        assert (window.device, window.route) == ("cuda:0", "imported")
        for value, way in enumerate(ways * 2, 1):
            torch.cuda.synchronize()
            before = lw.counters()
            way(value)
            window.present()
            is_busy = not (side.query() and torch.cuda.default_stream().query())
            assert (lw.counters() - before).host_waits == 0, way.__name__
            assert is_busy or value <= len(ways), f"{way.__name__} made the host wait"
            assert np.unique(window.read()).tolist() == [value], way.__name__

        with window.next_frame() as pixels, pytest.raises(TypeError, match="device='cpu'"):
            pixels[:] = 0
        graph = torch.cuda.CUDAGraph()
        scrap = torch.zeros(1, device="cuda")
        with torch.cuda.graph(graph):
            scrap += 1
            with pytest.raises(lw.MisuseError, match="outside the capture"):
                window.next_frame()
        graph.replay()
        assert scrap.item() == 1


@pytest.mark.parametrize("dtype", ["uint8", "float16"])
def test_numba_and_cupy_write_frames_without_a_wait(dtype, monkeypatch):
    monkeypatch.setattr(np, "row_stack", np.vstack, raising=False)  # numba-cuda still wants it.
    torch, cupy, cuda = map(gpu_library, ["torch", "cupy", "numba.cuda"])

    @cuda.jit
    def copy(source, pixels):
        for channel in range(4):
            pixels[cuda.blockIdx.y, cuda.blockIdx.x, channel] = source[
                cuda.blockIdx.y, cuda.blockIdx.x, channel
            ]

    own = cuda.stream()
    ways = {
        "Numba": lambda source, pixels: copy[SIZE, 1](source, pixels),
        "Numba, on a stream": lambda source, pixels: copy[SIZE, 1, own](source, pixels),
        "as_cuda_array": lambda source, pixels: copy[SIZE, 1](source, cuda.as_cuda_array(pixels)),
        "cupy.asarray": lambda source, pixels: cupy.copyto(cupy.asarray(pixels), on_cupy),
        "cupy.from_dlpack": lambda source, pixels: cupy.copyto(cupy.from_dlpack(pixels), on_cupy),
    }
    with lw.Window(SIZE, headless=True, dtype=dtype) as window:
        for seed, (name, way) in enumerate([*ways.items()] * 2):
            picture = noise(SHAPE, dtype, seed)
            source, on_cupy = cuda.to_device(picture), cupy.asarray(picture)
            torch.cuda._sleep(LONG_NAP)
            with window.next_frame() as pixels:
                way(source, pixels)
            window.present()
            # The first round compiles the kernels.
            is_busy = not torch.cuda.default_stream().query()
            assert is_busy or seed < len(ways), f"{name} made the host wait"
            np.testing.assert_array_equal(window.read(), picture, name)
