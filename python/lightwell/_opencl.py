"""PyOpenCL's objects, as the extension wants them. PyOpenCL is used only once it is imported."""

import functools
import importlib
import sys
from typing import Any

from . import _native
from ._dtypes import from_type_string, refuse
from ._errors import ArgumentError, OpenClError, brief


def pyopencl() -> Any:
    return sys.modules["pyopencl"]


def _require(kind: str, name: str, value: object) -> None:
    if not isinstance(value, getattr(sys.modules.get("pyopencl"), kind, ())):
        raise TypeError(f"{name} must be a pyopencl.{kind}, not {brief(value)}")


def stream_of(queue: Any) -> tuple[int]:
    """The extension tells an OpenCL queue from a CUDA stream by the tuple."""
    _require("CommandQueue", "queue", queue)
    return (queue.int_ptr,)


def sharing_context(context: _native.Context, device: Any) -> Any:
    """PyOpenCL's wheels know nothing of OpenGL, so this calls their loader itself."""
    import ctypes

    _require("Device", "device", device)
    values = _native.opencl_context_properties(context, device.int_ptr)
    create = ctypes.CDLL(pyopencl()._cl.__file__).clCreateContext
    create.restype = ctypes.c_void_p
    properties, status = (ctypes.c_ssize_t * len(values))(*values), ctypes.c_int()
    devices = ctypes.byref(ctypes.c_void_p(device.int_ptr))
    handle = create(properties, 1, devices, None, None, ctypes.byref(status))
    if not handle:
        raise OpenClError(f"OpenCL cannot make a context (error {status.value})")
    return pyopencl().Context.from_int_ptr(handle, retain=False)


def order(queue: Any, *arrays: Any) -> None:
    """Puts the queue's later work after its earlier work, and the arrays' on any queue."""
    events = [event for array in arrays for event in array.events]
    if events:
        pyopencl().enqueue_barrier(queue, wait_for=events)
    if queue.properties & pyopencl().command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
        queue.finish()  # A barrier is not enough for NVIDIA's driver.


def make_array(queue: Any, buffer: Any, dtype: str, shape: Any, strides: Any, offset: int) -> Any:
    if dtype == "bfloat16":
        raise TypeError("PyOpenCL has no bfloat16; ask for uint16")
    kind = importlib.import_module("pyopencl.array").Array
    return kind(queue, shape, dtype, strides=strides, data=buffer, offset=offset)


@functools.cache
def _bridge() -> _native.Bridge:
    return _native.Bridge.create()


def fetch(x: Any, parts: dict[str, str]) -> _native.Memory:
    """A counted copy of a `pyopencl.array.Array`. `parts` gives a complex type's real one."""
    element, shape, strides = x.dtype, x.shape, x.strides
    vectors = importlib.import_module("pyopencl.cltypes").vec_type_to_scalar_and_count
    if element in vectors:
        element, count = vectors[element]
        shape, strides = (*shape, count), (*strides, element.itemsize)
    dtype = from_type_string(element.str)
    if dtype is None:
        raise refuse(x.dtype)
    if x.queue is None:
        raise ArgumentError("this PyOpenCL array has no queue; pass array.with_queue(queue)")
    if x.size and not isinstance(x.base_data, pyopencl().MemoryObjectHolder):
        raise TypeError("cannot use a PyOpenCL array in shared virtual memory; it needs a Buffer")
    order(x.queue, x)
    buffer, part = x.base_data.int_ptr if x.size else 0, parts.get(dtype)
    layout = shape, strides, x.offset
    return _bridge().fetch(buffer, part or dtype, bool(part), *layout, stream_of(x.queue))
