"""File descriptors as arrays and OpenGL objects. An import never copies, or takes a descriptor."""

import operator
from typing import Any

from .. import _native
from .._array import Array
from .._errors import ArgumentError, brief
from .._opencl import make_array, order, pyopencl, stream_of
from .._streams import CPU, current_stream, parse_device, parse_stream, stream_owner
from ._context import Context, native_context
from ._export import Fence, MemoryLayout


def descriptor_number(fd: Any) -> int:
    number = operator.index(fd.fileno() if hasattr(fd, "fileno") else fd)
    if not 0 <= number < 1 << 31:
        raise ArgumentError(f"{number} is not a file descriptor")
    return number


def _described(fd: Any, layout: MemoryLayout) -> tuple[int, dict[str, Any]]:
    if not isinstance(layout, MemoryLayout):
        raise TypeError(f"layout must be a lightwell.gl.MemoryLayout, not {brief(layout)}")
    return descriptor_number(fd), layout._asdict()


def _awaited(fence: Fence | None) -> tuple[str, int] | None:
    if fence is not None and not isinstance(fence, Fence):
        raise TypeError(f"fence must be a lightwell.gl.Fence or None, not {brief(fence)}")
    return None if fence is None else (fence.kind, fence.fileno())


class ImportedArray(Array):
    """A descriptor's memory on the CPU or in CUDA. It lasts whatever becomes of the exporter.

    A shadow's texels are (H, W, C), with the depth in front if that is over 1; anything else is
    bytes. The device defaults to CUDA for an opaque descriptor, and else to the CPU.
    """

    __slots__ = ("_import",)

    def __init__(
        self, fd: int, layout: MemoryLayout, *, device: object = None, stream: object = None
    ) -> None:
        described = _described(fd, layout)
        place = (
            parse_device(device) if device is not None else 0 if layout.kind == "opaque" else CPU
        )
        handle = current_stream(place) if stream is None else parse_stream(stream)
        self._import = _native.ImportedMemory.open(*described, handle)
        super().__init__(self._import.memory())
        if device is not None and self._memory.device != place:
            raise ArgumentError(f"the memory would be on {self.device}, not {device!r}")
        if handle:
            self._memory.keep((stream, stream_owner(handle, place)))

    def wait(self, fence: Fence | None = None) -> None:
        """Call it after each flush: puts later work on its stream after the fence."""
        self._import.wait(_awaited(fence))


class ImportedOpenCl:
    """A descriptor's memory in the context of a `pyopencl.CommandQueue`.

    Work on it belongs on that queue, between `acquire` and `release`.
    """

    def __init__(self, fd: int, layout: MemoryLayout, queue: Any) -> None:
        self._native = _native.ImportedOpenCl.open(*_described(fd, layout), stream_of(queue))
        self.queue = queue
        handle, *rest = self._native.array(stream_of(queue))
        #: A `pyopencl.Buffer` that has the object at the layout's offset.
        self.buffer = pyopencl().Buffer.from_int_ptr(handle)
        #: A `pyopencl.array.Array`, shaped as an `ImportedArray`.
        self.array = make_array(queue, self.buffer, *rest)  # type: ignore[arg-type]

    def acquire(self, fence: Fence | None = None) -> None:
        """Call it after each flush: puts later work on the queue after the fence."""
        self._native.acquire(stream_of(self.queue), _awaited(fence))

    def release(self) -> None:
        """Waits for the queue's work, so that the exporter may go on at once."""
        order(self.queue, self.array)
        self._native.release(stream_of(self.queue))


class ImportedObject:
    """A descriptor's memory as an OpenGL object: a 2D texture for a dma-buf's image, else a buffer.

    The object starts at the layout's offset in a buffer. A shadow's texels serve as a pixel buffer.
    """

    def __init__(self, fd: int, layout: MemoryLayout, *, context: Context | None = None) -> None:
        self._native = _native.ImportedObject.open(native_context(context), *_described(fd, layout))

    @property
    def target(self) -> int:
        """GL_TEXTURE_2D or GL_ARRAY_BUFFER."""
        return self._native.gl_target()

    @property
    def gl_name(self) -> int:
        return self._native.gl_name()

    def wait(self, fence: Fence | None = None) -> None:
        """Call it after the other side has written: puts later OpenGL work after the fence."""
        self._native.wait(_awaited(fence))
