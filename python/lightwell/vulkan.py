"""Shares memory and timeline semaphores with a Vulkan program, through file descriptors.

It needs no OpenGL, and works with any binding of Vulkan. Nothing here takes your descriptor, so
close it when you like.
"""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal

from . import _native
from ._array import Array
from ._dtypes import item_size, parse_dtype
from ._errors import ArgumentError, MisuseError, brief
from ._streams import CPU, current_stream, device_name, parse_device, parse_stream, stream_owner
from .gl._export import MemoryLayout
from .gl._import import descriptor_number

__all__ = ["ExportedArray", "ImportedArray", "TimelineSemaphore", "device_uuid", "find_device"]


def device_uuid(device: object = "cuda") -> bytes:
    """The 16 bytes that `VkPhysicalDeviceIDProperties.deviceUUID` holds for a CUDA device."""
    return _native.device_uuid(parse_device(device))


def find_device(uuid: Any) -> str | None:
    """The CUDA device with that UUID, such as "cuda:0", or None if this process sees none.

    It takes 16 bytes, a sequence of their values, or a `uuid.UUID`.
    """
    try:
        wanted = bytes(iter(getattr(uuid, "bytes", uuid)))
    except (TypeError, ValueError):
        raise TypeError(f"uuid must be 16 bytes or a uuid.UUID, not {brief(uuid)}") from None
    found = _native.find_device(wanted)
    return None if found is None else device_name(found)


def _extent(shape: int | Sequence[int], dtype: object) -> tuple[str, tuple[int, ...], int]:
    """The type's name, the shape and the size in bytes."""
    name = parse_dtype(dtype)
    dims = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    if min(dims, default=1) < 1:
        raise ArgumentError(f"every axis needs at least one element, and the shape is {dims}")
    return name, dims, math.prod(dims) * item_size(name)


def _handle(stream: object, device: int) -> int | None:
    return current_stream(device) if stream is None else parse_stream(stream)


class _SharedArray(Array):
    __slots__ = ()

    def __init__(self, memory: _native.Memory, stream: object) -> None:
        super().__init__(memory)
        if memory.stream:
            memory.keep((stream, stream_owner(memory.stream, memory.device)))

    @property
    def stream(self) -> int | None:
        """The handle of the CUDA stream on which Lightwell uses it, or None on the CPU."""
        return self._memory.stream


class ImportedArray(_SharedArray):
    """Part of an allocation that Vulkan exported as an `OPAQUE_FD`, as an array in C order.

    `allocation_size` and `dedicated` must be as Vulkan allocated it. The array starts `offset`
    bytes in, and without a `shape` takes all the rest. `device` is the GPU that holds it, and
    `stream` one of that GPU's. By default they are those that torch or CuPy has current.

    With `kind="memfd"` it takes a memfd whose pages Vulkan has imported, by default on the CPU.
    """

    __slots__ = ()

    def __init__(
        self,
        fd: int,
        allocation_size: int,
        shape: int | Sequence[int] | None = None,
        dtype: object = "uint8",
        *,
        offset: int = 0,
        dedicated: bool = False,
        device: object = None,
        stream: object = None,
        kind: Literal["opaque", "memfd"] = "opaque",
    ) -> None:
        total, start = operator.index(allocation_size), operator.index(offset)
        if shape is None:
            shape = max(1, (total - start) // item_size(parse_dtype(dtype)))
        name, dims, size = _extent(shape, dtype)
        if device is None:
            device = "cuda" if kind == "opaque" or stream is not None else "cpu"
        place = parse_device(device)
        uuid = device_uuid(place) if kind == "opaque" and place != CPU else None
        layout = MemoryLayout(kind, total, start, size, device_uuid=uuid)._asdict()
        imported = _native.ImportedMemory.open(
            descriptor_number(fd), {**layout, "dedicated": bool(dedicated)}, _handle(stream, place)
        )
        super().__init__(imported.part(name, dims), stream)
        if self._memory.device != place:
            raise ArgumentError(f"the memory would be on {self.device}, not {device_name(place)}")


class ExportedArray(_SharedArray):
    """A new array in C order, with undefined contents, for Vulkan to import.

    It is by default on the current GPU, or on the CPU if there is none.
    """

    __slots__ = ("_exported",)

    def __init__(
        self,
        shape: int | Sequence[int],
        dtype: object = "uint8",
        *,
        device: object = None,
        stream: object = None,
    ) -> None:
        name, dims, size = _extent(shape, dtype)
        if device is None:
            device = "cpu" if _native.best_device() == CPU else "cuda"
        place = parse_device(device)
        self._exported = _native.ExportedMemory.allocate(place, size, _handle(stream, place))
        super().__init__(self._exported.part(name, dims), stream)

    @property
    def allocation_size(self) -> int:
        """The size that Vulkan must be given, which may be more than `nbytes`."""
        return self._exported.allocation_size()

    @property
    def address(self) -> int:
        """On the CPU, the host pointer for Vulkan to import. Keep the array while it has that."""
        return self._memory.address

    def descriptor(self) -> int:
        """A new close-on-exec file descriptor each time, which is yours or Vulkan's to close.

        On a GPU it is an `OPAQUE_FD` that is not dedicated, and on the CPU a memfd.
        """
        return self._exported.descriptor()


class TimelineSemaphore:
    """A timeline semaphore that Vulkan exported as an `OPAQUE_FD`, for the streams of `device`.

    A `stream` is by default the one that torch or CuPy has current. `wait` and `signal` return at
    once, and what they queued still happens after `close`.
    """

    def __init__(self, fd: int, *, device: object = "cuda") -> None:
        self._device = parse_device(device)
        self._native: _native.TimelineSemaphore | None = _native.TimelineSemaphore.open(
            descriptor_number(fd), self._device
        )

    def _live(self) -> _native.TimelineSemaphore:
        if self._native is None:
            raise MisuseError("this semaphore is closed")
        return self._native

    def _step(self, value: int, stream: object) -> tuple[int, int | None]:
        number = operator.index(value)
        if not 0 <= number < 1 << 64:
            raise ArgumentError(f"a timeline's value is from 0 to 2**64 - 1, not {number}")
        return number, _handle(stream, self._device)

    @property
    def device(self) -> str:
        """Such as "cuda:0"."""
        return device_name(self._device)

    def wait(self, value: int, stream: object = None) -> None:
        """Holds the stream's later work until the semaphore has reached `value`."""
        self._live().wait(*self._step(value, stream))

    def signal(self, value: int, stream: object = None) -> None:
        """Raises the semaphore to `value` after the stream's work so far."""
        self._live().signal(*self._step(value, stream))

    def close(self) -> None:
        """Lets go of it. With nothing queued on any timeline, that waits for the GPU, counted."""
        self._native = None

    def __enter__(self) -> "TimelineSemaphore":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<lightwell.vulkan.TimelineSemaphore on {self.device}>"
