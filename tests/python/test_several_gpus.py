"""Which GPU and stream Lightwell picks among several, with stand-ins for the libraries."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from lightwell import _intake, _operands
from lightwell._streams import parse_device


def torch_on(device, is_initialized=True):
    cuda = SimpleNamespace(is_initialized=lambda: is_initialized, current_device=lambda: device)
    return SimpleNamespace(cuda=cuda)


def cupy_with(get_device):
    return SimpleNamespace(cuda=SimpleNamespace(runtime=SimpleNamespace(getDevice=get_device)))


def no_driver():
    raise RuntimeError("cudaErrorInsufficientDriver")


@pytest.mark.parametrize(
    ("torch", "cupy", "expected"),
    [
        (None, None, 0),
        (torch_on(3), None, 3),
        (torch_on(3, is_initialized=False), None, 0),
        (torch_on(3, is_initialized=False), cupy_with(lambda: 2), 2),
        (None, cupy_with(no_driver), 0),
    ],
)
def test_no_ordinal_means_the_current_device(monkeypatch, torch, cupy, expected):
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    assert [parse_device(name) for name in ("cuda", "cuda:0", "cuda:1")] == [expected, 0, 1]


class CupyArray:
    """On device 1, while device 0 is current and has the stream 0x100."""

    device = SimpleNamespace(id=1)

    @property
    def __cuda_array_interface__(self):
        return {"shape": (4,), "typestr": "<f4", "data": (0x1000, False), "stream": 0x100}


@pytest.fixture
def streams(monkeypatch):
    streams = {-1: 0x100, 0: 0x100, 1: 0x200}
    cuda = SimpleNamespace(get_current_stream=lambda id=-1: SimpleNamespace(ptr=streams[id]))
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(ndarray=CupyArray, cuda=cuda))
    return streams


def test_a_cupy_array_is_read_on_the_stream_of_its_own_device(streams):
    assert _intake.borrow(CupyArray()).stream == 0x200
    streams[1] = 0
    assert _intake.borrow(CupyArray()).stream == 0


def test_host_data_is_left_for_the_frame_to_upload_to_whichever_gpu_draws(monkeypatch):
    on_gpu = SimpleNamespace(stream=0, device=1, shape=(4,))
    monkeypatch.setattr(_operands, "borrow", lambda x: x if x is on_gpu else _intake.borrow(x))
    for x in ([1, 2, 3, 4], np.arange(4).astype("datetime64[D]"), np.arange(4)):
        first, second = _operands.take_samples(x, on_gpu).arrays
        assert (first.shape, first.stream, second) == ((4,), None, on_gpu)
