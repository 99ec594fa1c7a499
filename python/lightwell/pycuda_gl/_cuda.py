"""The few calls of the CUDA driver that concern PyCUDA's contexts and arrays."""

import ctypes
import functools
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_void_p

from . import _errors

_SURFACE_LDST_AND_GATHER = 2, 8
_FORMATS = {
    **{"uint8": 0x01, "uint16": 0x02, "uint32": 0x03, "float16": 0x10},
    **{"int8": 0x08, "int16": 0x09, "int32": 0x0A, "float32": 0x20},
}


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


def current() -> int | None:
    handle = c_void_p()
    call("cuCtxGetCurrent", byref(handle))
    return handle.value


class Context:
    """The context that is current now, or else the device's primary. `with` makes it current."""

    def __init__(self, fallback_device: int) -> None:
        self._handle = c_void_p(current())
        if not self._handle:
            call("cuDevicePrimaryCtxRetain", byref(self._handle), fallback_device)
        self._id = self._identify()
        self._pushed: list[bool] = []

    @property
    def handle(self) -> int | None:
        return self._handle.value

    @functools.cached_property
    def device(self) -> int:
        ordinal = c_int()
        with self:
            call("cuCtxGetDevice", byref(ordinal))
        return ordinal.value

    def _identify(self) -> int | None:
        """A new context may get a dead one's handle, but never its id."""
        number = ctypes.c_ulonglong()
        return None if _library().cuCtxGetId(self._handle, byref(number)) else number.value

    @property
    def is_alive(self) -> bool:
        return self._identify() == self._id

    def __enter__(self) -> None:
        differs = current() != self._handle.value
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


def array_layout(extent: tuple[int, int, int], dtype: str, channels: int) -> Descriptor:
    """It allows surfaces, and gathers unless it has a depth."""
    surface, gather = _SURFACE_LDST_AND_GATHER
    return Descriptor(
        *extent, _FORMATS[dtype], channels, surface if extent[2] else surface | gather
    )


class Array:
    """Stands in for `pycuda.driver.Array` where PyCUDA does not load."""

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
