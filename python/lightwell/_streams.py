"""Devices and streams, as the extension wants them.

A device is a CUDA ordinal, or `CPU`. A stream is a CUDA handle, 0 for the default, or None for the
CPU. Other libraries are used only if the program has imported them.
"""

import contextlib
import functools
import re
import sys
from collections.abc import Callable
from typing import Any

from ._errors import ArgumentError

CPU = -1


def device_name(device: int) -> str:
    return "cpu" if device == CPU else f"cuda:{device}"


def _current_device() -> int:
    """The GPU that torch or CuPy has current, or else the first."""
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        return int(torch.cuda.current_device())
    if cupy := sys.modules.get("cupy"):
        # Without a driver, what uses the device gives the better message.
        with contextlib.suppress(RuntimeError):
            return int(cupy.cuda.runtime.getDevice())
    return 0


def parse_device(device: object) -> int:
    """Takes "cpu", "cuda" for the current GPU, "cuda:1", an ordinal or a torch.device."""
    if isinstance(device, int) and device >= 0:
        return device
    name = str(device)
    if name == "cpu":
        return CPU
    if match := re.fullmatch(r"cuda(?::([0-9]{1,6}))?", name):
        return int(match[1]) if match[1] else _current_device()
    raise ArgumentError(f"device must be 'cpu', 'cuda' or one such as 'cuda:1', not {device!r}")


def parse_stream(stream: Any) -> int:
    """Takes a handle, or a stream of torch, CuPy, PyCUDA, Numba or cuda.core."""
    if hasattr(stream, "int_ptr"):
        raise TypeError(
            "stream must be CUDA's; for an OpenCL queue use map_opencl or acquire_opencl"
        )
    handle = stream
    if protocol := getattr(stream, "__cuda_stream__", None):
        handle = (protocol() if callable(protocol) else protocol)[1]
    elif not isinstance(stream, int):
        for name in ("cuda_stream", "ptr", "handle"):
            handle = getattr(stream, name, handle)
        handle = getattr(handle, "value", handle) or 0
    if not hasattr(handle, "__index__") or int(handle) < 0:
        raise TypeError(f"stream must be a CUDA stream or its handle, not {stream!r}")
    return 0 if int(handle) == 1 else int(handle)


@functools.cache
def torch_stream_getter() -> Callable[[int], int]:
    torch = sys.modules["torch"]
    # The public way takes twenty times as long as the one that Triton uses.
    quick: Callable[[int], int] | None = getattr(torch._C, "_cuda_getCurrentRawStream", None)
    return quick or (lambda device: torch.cuda.current_stream(device).cuda_stream)


def _torch_stream(device: int) -> int:
    torch = sys.modules.get("torch")
    return torch_stream_getter()(device) if torch and torch.cuda.is_initialized() else 0


def _cupy_stream(device: int) -> Any:
    cupy = sys.modules.get("cupy")
    return cupy and cupy.cuda.get_current_stream(device)


def current_stream(device: int) -> int | None:
    """The stream that torch or CuPy has current, or else the default."""
    if device == CPU:
        return None
    stream = _torch_stream(device)
    return (
        stream if stream or "cupy" not in sys.modules else getattr(_cupy_stream(device), "ptr", 0)
    )


def job_stream() -> int:
    """As `current_stream`, on the GPU that torch or CuPy has current."""
    current_device = -1
    stream = _torch_stream(current_device)
    return stream or getattr(_cupy_stream(current_device), "ptr", 0)


def stream_owner(stream: int, device: int) -> object | None:
    """What to hold so that the stream stays valid; None if nobody is known to own it."""
    # CUDA's default streams and torch's last as long as the process.
    if stream <= 2 or stream == _torch_stream(device):
        return stream
    current = _cupy_stream(device)
    return current if getattr(current, "ptr", None) == stream else None
