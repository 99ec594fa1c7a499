"""`lightwell.vulkan` beside a Vulkan program: torch on a GPU, and NumPy beside lavapipe."""

import ctypes
import gc
import mmap
import os
import subprocess
import sys
import time
import uuid
from ctypes import POINTER, c_char_p, c_int, c_int64, c_uint8, c_uint64, c_void_p
from pathlib import Path

import lightwell as lw
import numpy as np
import pytest

SHAPE = (480, 640, 4)
BYTES = 480 * 640 * 4
SIGNATURES = {
    "start": (c_char_p, c_char_p, c_int64),
    "stop": (c_int,),
    "uuid": (POINTER(c_uint8 * 16),),
    "host_bytes": (POINTER(c_uint8),),
    "export": (c_int, c_int64, c_int, POINTER(c_int64)),
    "import_descriptor": (None, c_int, c_int64),
    "import_pages": (None, c_void_p, c_int64),
    "write": (None, c_int64, c_uint64, c_uint64),
    "read": (None, c_int64, c_uint64, c_uint64),
    "timeline": (c_int,),
    "wait": (None, c_uint64),
    "signal": (None, c_uint64),
    "value": (c_uint64,),
}


def missing(reason):
    (pytest.fail if os.environ.get("LIGHTWELL_REQUIRE_GPU") == "1" else pytest.skip)(reason)


class Peer:
    """The functions of peer.h, and Lightwell's side of what they make."""

    def __init__(self, device):
        path = Path(os.environ["LIGHTWELL_BIN_DIR"], "../lib/libtest-vulkan-peer.so")
        library = ctypes.CDLL(str(path))
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(library, f"peer_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(self, name, function)
        self.device, self.on_gpu, self.lent = device, device != "cpu", []
        try:
            gpu = lw.vulkan.device_uuid(device) if self.on_gpu else None
        except lw.UnavailableError as error:
            missing(f"needs a GPU: {error}")
        self.library = pytest.importorskip("torch") if self.on_gpu else np
        # Before the peer's clock starts, and so that no kernel is loaded behind a wait.
        self.invert(self.library.ones(SHAPE, dtype=self.library.uint8, **self.place))
        if reason := self.start(gpu, BYTES):
            (missing if self.on_gpu else pytest.skip)(reason.decode())
        self.host = np.ctypeslib.as_array(self.host_bytes(), SHAPE)
        self.semaphore = self
        if self.on_gpu:
            with open(self.timeline(), "rb", buffering=0) as file:
                self.semaphore = lw.vulkan.TimelineSemaphore(file, device=device)

    @property
    def place(self):
        return {"device": self.device} if self.on_gpu else {}

    @staticmethod
    def invert(tensor):
        tensor ^= 255

    def imported(self, dedicated=False):
        if self.on_gpu:
            size = c_int64()
            fd, kind = self.export(BYTES, dedicated, size), "opaque"
        else:
            size, fd, kind = c_int64(BYTES), os.memfd_create("vulkan"), "memfd"
            os.ftruncate(fd, BYTES)
            self.lent.append(np.frombuffer(mmap.mmap(fd, BYTES), "uint8"))
            self.import_pages(self.lent[-1].ctypes.data, BYTES)
        array = lw.vulkan.ImportedArray(fd, size.value, SHAPE, dedicated=dedicated, kind=kind)
        os.close(fd)
        return array

    def dedicated(self):
        return self.imported(dedicated=True)

    def exported(self):
        array = lw.vulkan.ExportedArray(SHAPE, device=self.device)
        if self.on_gpu:
            self.import_descriptor(array.descriptor(), array.allocation_size)
        else:
            self.lent.append(array)
            self.import_pages(array.address, array.allocation_size)
        return array


def running(device):
    peer = Peer(device)
    yield peer
    assert peer.stop(), "it took too long, and the timeline was raised"


@pytest.fixture(params=["cpu", "cuda:0"], ids=["cpu", "cuda"])
def peer(request):
    yield from running(request.param)


@pytest.fixture(params=["cuda"])
def gpu():
    yield from running("cuda:0")


def picture(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, SHAPE, "uint8")
    pixels[..., 3] = 255
    return pixels


@pytest.mark.parametrize("origin", ["imported", "dedicated", "exported"])
def test_a_tensor_outlives_its_array_and_goes_both_ways(peer, origin):
    array = getattr(peer, origin)()
    assert (array.shape, array.dtype, array.device) == (SHAPE, "uint8", peer.device)
    tensor = peer.library.from_dlpack(array)
    del array
    gc.collect()
    before = lw.counters()
    for frame in range(3):
        peer.host[:] = picture(frame)
        peer.write(BYTES, 3 * frame, 3 * frame + 1)
        peer.semaphore.wait(3 * frame + 1)
        peer.invert(tensor)
        peer.semaphore.signal(3 * frame + 2)
        peer.read(BYTES, 3 * frame + 2, 3 * frame + 3)
        peer.wait(3 * frame + 3)
        np.testing.assert_array_equal(peer.host, ~picture(frame))
    assert lw.counters() == before


def test_a_figure_renders_into_it(peer):
    frame = peer.imported()
    figure = lw.Figure(bare=True)
    figure.image(peer.library.asarray(picture(1), **peer.place))
    figure.render_into(frame)
    peer.semaphore.signal(1)
    peer.read(BYTES, 1, 2)
    peer.wait(2)
    np.testing.assert_array_equal(peer.host, picture(1))


def test_a_uuid_finds_its_device(peer):
    found = peer.uuid().contents
    for form in (found, bytes(found), list(found), uuid.UUID(bytes=bytes(found))):
        assert lw.vulkan.find_device(form) == (peer.device if peer.on_gpu else None)
    for wrong in (b"short", 16, "GPU-12345678", [300] * 16):
        with pytest.raises(TypeError, match="uuid must be 16 bytes"):
            lw.vulkan.find_device(wrong)


def test_the_current_stream_waits_and_its_work_outlasts_every_object(gpu):
    torch = gpu.library
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        array = gpu.imported()
        assert array.stream == stream.cuda_stream
        tensor = torch.from_dlpack(array)
        gpu.semaphore.wait(1)
        gpu.invert(tensor)
    gpu.semaphore.signal(2, stream)
    gpu.semaphore.close()
    del array, tensor
    gc.collect()
    time.sleep(0.03)
    assert (stream.query(), gpu.value()) == (False, 0)
    gpu.host[:] = picture(2)
    gpu.write(BYTES, 0, 1)
    gpu.read(BYTES, 2, 3)
    gpu.wait(3)
    np.testing.assert_array_equal(gpu.host, ~picture(2))
    with pytest.raises(lw.MisuseError, match="closed"):
        gpu.semaphore.wait(3)


def test_a_value_out_of_range_is_refused(gpu):
    for value in (-1, 1 << 64):
        with pytest.raises(lw.ArgumentError, match="from 0 to"):
            gpu.semaphore.wait(value)
    with pytest.raises(lw.ArgumentError, match="only rises"):
        gpu.semaphore.signal(0)


def test_offsets_types_and_mistakes():
    whole = lw.vulkan.ExportedArray(100, "float32", device="cpu")
    np.asarray(whole)[:] = np.arange(100)
    assert whole.stream is None
    with open(whole.descriptor(), "rb") as file:

        def part(*arguments, size=400, kind="memfd", **options):
            return lw.vulkan.ImportedArray(file, size, *arguments, kind=kind, **options).numpy()

        assert part((2, 2), np.float32, offset=40).tolist() == [[10, 11], [12, 13]]
        assert part(None, "float32", offset=392).tolist() == [98, 99]
        for words, mistake in {
            "cannot lie in": lambda: part(101, "float32"),
            "multiple of 4": lambda: part(2, "float32", offset=2),
            "it holds": lambda: part(size=whole.allocation_size + 1),
            "at least one": lambda: part((2, 0)),
            "NVIDIA": lambda: part(kind="opaque", device="cpu"),
        }.items():
            with pytest.raises(lw.ArgumentError, match=words):
                mistake()
        with pytest.raises(lw.UnavailableError, match="vkWaitSemaphores"):
            lw.vulkan.TimelineSemaphore(file, device="cpu")


def test_it_loads_neither_opengl_nor_vulkan():
    code = """if True:
        import lightwell as lw
        ours = lw.vulkan.ExportedArray((48, 64, 4))
        kind = "memfd" if ours.device == "cpu" else "opaque"
        same = lw.vulkan.ImportedArray(
            ours.descriptor(), ours.allocation_size, (48, 64, 4), kind=kind
        )
        figure = lw.Figure()
        figure.image(ours)
        figure.render_into(same)
        print(open("/proc/self/maps").read())
    """
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60)
    assert "liblightwell-share" in loaded
    assert not [name for name in ("libEGL", "libGL", "libOpenGL", "libvulkan") if name in loaded]
