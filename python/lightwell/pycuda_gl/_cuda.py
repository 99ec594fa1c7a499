"""The few calls of the CUDA driver that concern PyCUDA's contexts and arrays."""

import ctypes
import functools
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from . import _errors

_MEMORY_TYPE_ARRAY = 3
_SURFACE_LDST_AND_GATHER = 2, 8
_ELEMENT_BYTES = {0x01: 1, 0x02: 2, 0x03: 4, 0x08: 1, 0x09: 2, 0x0A: 4, 0x10: 2, 0x20: 4}


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        reason = f"no NVIDIA driver was found ({error})"
        raise _errors.failure("cuInit", reason, _errors.RuntimeError) from None
    _check(library, "cuInit", library.cuInit(0))
    return library


def _check(library: ctypes.CDLL, function: str, result: int) -> None:
    if result != 0:
        name, text = c_char_p(), c_char_p()
        library.cuGetErrorName(result, byref(name))
        library.cuGetErrorString(result, byref(text))
        reason = f"{(text.value or b'error').decode()} ({(name.value or b'').decode()}, {result})"
        raise _errors.failure(function.removesuffix("_v2"), reason)


def call(function: str, *arguments: object) -> None:
    library = _library()
    _check(library, function, getattr(library, function)(*arguments))


def _current() -> int | None:
    handle = c_void_p()
    call("cuCtxGetCurrent", byref(handle))
    return handle.value


class Context:
    """The context that is current now, or else the device's primary. `with` makes it current."""

    def __init__(self, fallback_device: int) -> None:
        self._handle = c_void_p(_current())
        if not self._handle:
            call("cuDevicePrimaryCtxRetain", byref(self._handle), fallback_device)
        self._id = self._identify()
        self._pushed: list[bool] = []

    def _identify(self) -> int | None:
        """A new context may get a dead one's handle, but never its id."""
        number = ctypes.c_ulonglong()
        return None if _library().cuCtxGetId(self._handle, byref(number)) else number.value

    @property
    def is_alive(self) -> bool:
        return self._identify() == self._id

    def __enter__(self) -> None:
        differs = _current() != self._handle.value
        if differs:
            if not self.is_alive:
                raise _errors.failure("cuCtxPushCurrent", "the object's CUDA context is destroyed")
            call("cuCtxPushCurrent_v2", self._handle)
        self._pushed.append(differs)

    def __exit__(self, *exception: object) -> None:
        if self._pushed.pop():
            call("cuCtxPopCurrent_v2", byref(c_void_p()))


class Descriptor(ctypes.Structure):
    """CUDA_ARRAY3D_DESCRIPTOR, with PyCUDA's names."""

    _fields_ = (
        *((name, c_size_t) for name in ("width", "height", "depth")),
        *((name, c_uint) for name in ("format", "num_channels", "flags")),
    )


class _Side(ctypes.Structure):
    _fields_ = (
        ("origin_and_level", c_size_t * 4),
        ("memory_type", c_int),
        ("host_and_device", c_void_p * 2),
        ("array", c_void_p),
        ("reserved_and_pitches", c_size_t * 3),
    )


class _Copy(ctypes.Structure):
    """CUDA_MEMCPY3D."""

    _fields_ = (("source", _Side), ("target", _Side), ("extent", c_size_t * 3))


def describe(array: int) -> Descriptor:
    found = Descriptor()
    call("cuArray3DGetDescriptor_v2", byref(found), c_void_p(array))
    return found


def copy_array(source: int, target: int, layout: Descriptor, stream: int) -> None:
    copy = _Copy()
    copy.source.memory_type = copy.target.memory_type = _MEMORY_TYPE_ARRAY
    copy.source.array, copy.target.array = source, target
    copy.extent[:] = layout.width * texel_bytes(layout), layout.height or 1, layout.depth or 1
    call("cuMemcpy3DAsync_v2", byref(copy), c_void_p(stream))


def texel_bytes(layout: Descriptor) -> int:
    return int(_ELEMENT_BYTES[layout.format] * layout.num_channels)


class Array:
    """Stands in for `pycuda.driver.Array` where PyCUDA is not in use."""

    def __init__(self, layout: Descriptor, context: Context) -> None:
        handle = c_void_p()
        call("cuArray3DCreate_v2", byref(handle), byref(layout))
        self._layout, self._context = layout, context
        #: The `CUarray`, which is also a `cudaArray_t`.
        self.handle: int = handle.value or 0

    def get_descriptor_3d(self) -> Descriptor:
        return self._layout

    get_descriptor = get_descriptor_3d

    def free(self) -> None:
        """Does nothing, as the array belongs to the registration."""

    def __del__(self) -> None:
        try:
            with self._context:
                call("cuArrayDestroy", c_void_p(self.handle))
        except Exception:
            pass  # It went with its context.


def new_array(like: Descriptor, context: Context) -> Any:
    """PyCUDA's own where it is in use: its copies and surface references take no other kind."""
    surface, gather = _SURFACE_LDST_AND_GATHER
    layout = Descriptor.from_buffer_copy(like)
    layout.flags = surface if like.depth else surface | gather
    driver = _errors.driver
    if driver is None or driver.Context.get_current() is None:
        return Array(layout, context)
    descriptor = driver.ArrayDescriptor3D()
    for name in ("width", "height", "depth", "num_channels", "flags"):
        setattr(descriptor, name, getattr(layout, name))
    descriptor.format = driver.array_format.values[layout.format]
    return driver.Array(descriptor)
