"""An object's time with OpenCL."""

import math
import weakref
from typing import Any

from .. import _native
from .._dtypes import item_size
from .._errors import MisuseError
from .._opencl import make_array, order, pyopencl
from .._status import count_copy
from ._life import ManyMappings, ObjectMapping
from ._shared import Access, Routed

Layout = tuple[str, tuple[int, ...]]


class _Hold:
    """Keeps a mapping from being dropped while a PyOpenCL object that it gave is in use."""

    def __init__(self, mapping: "OpenClMapping") -> None:
        self.mapping: OpenClMapping | None = mapping


class OpenClMapping(ObjectMapping):
    """A buffer or a texture that an OpenCL queue has. Use it in a `with` block, or call `unmap`.

    `array` and `buffer` stay valid memory after the block, unless the mapping is direct. They are
    ordered with OpenGL only during a mapping.
    """

    def __init__(
        self,
        owner: Routed,
        mapped: Any,
        queue: Any,
        access: Access,
        layout: Layout,
        offset: int = 0,
        direct: bool = False,
    ) -> None:
        self._owner, self._held, self._access, self._direct = owner, mapped, access, direct
        self._layout, self._offset = layout, offset
        #: The `pyopencl.CommandQueue` that work on it belongs on.
        self.queue = queue
        #: Never handed out, as what is holds the mapping.
        self._array: Any = None
        self._hold: weakref.ref[_Hold] | None = None
        #: What a copy was made of, the offset in that, and the size.
        self._real: tuple[Any, int, int] | None = None
        self._batch = None

    def _open(self) -> Any:
        mapped, (dtype, shape) = self._live(), self._layout
        strides, offset = None, self._offset
        if isinstance(mapped, _native.BufferMapping):
            handle, lasts = _native.opencl_buffer(mapped)
            size = math.prod(shape) * item_size(dtype)
        else:
            handle, _, stored, all_strides, offset = _native.opencl_pixels(mapped)
            # The shape leaves out an unused channel, or the axis of a single one.
            strides, size = all_strides[: len(shape)], stored[0] * all_strides[0]
            lasts = self._owner.route in ("imported", "staged")
        buffer = pyopencl().Buffer.from_int_ptr(handle)
        if not (lasts or self._direct) and size:
            real = buffer
            buffer = pyopencl().Buffer(self.queue.context, pyopencl().mem_flags.READ_WRITE, size)
            if self._access != "overwrite":
                self._copy(buffer, 0, real, offset, size)
            self._real, offset = (real, offset, size), 0
        return make_array(self.queue, buffer, dtype, shape, strides, offset)

    def _copy(self, to: Any, to_offset: int, source: Any, offset: int, size: int) -> None:
        pyopencl().enqueue_copy(
            self.queue, to, source, byte_count=size, src_offset=offset, dst_offset=to_offset
        )
        order(self.queue)
        count_copy(size)

    def _lend(self, memory: Any) -> Any:
        hold = (self._hold and self._hold()) or _Hold(self)
        self._hold, memory._lightwell_hold = weakref.ref(hold), hold
        return memory

    def _elements(self) -> Any:
        self._live()
        if self._array is None:
            self._array = self._open()
        return self._array

    @property
    def array(self) -> Any:
        """The elements, as a `pyopencl.array.Array` on the queue."""
        own = self._elements()
        array = make_array(self.queue, self.buffer, own.dtype, own.shape, own.strides, own.offset)
        array.events = own.events
        return array

    @property
    def buffer(self) -> Any:
        """The `pyopencl.Buffer` of `array`, which starts `array.offset` bytes into it."""
        return self._lend(pyopencl().Buffer.from_int_ptr(self._elements().base_data.int_ptr))

    @property
    def image(self) -> Any:
        """A texture as a `pyopencl.Image`, for this mapping only. To write, use it or `array`."""
        mapped = self._live()
        if isinstance(mapped, _native.BufferMapping):
            raise MisuseError("a mapped buffer has no image; use its array or its buffer")
        return self._lend(pyopencl().Image.from_int_ptr(_native.opencl_image(mapped)))

    @property
    def is_copy(self) -> bool:
        """Whether `array` is a copy of the object's memory, to be written back at the end."""
        self._elements()
        return self._real is not None

    def _settle(self, keep_changes: bool) -> None:
        if self._array is None:
            return
        order(self.queue, self._array)
        if self._real is not None and keep_changes and self._access != "read":
            if isinstance(self._held, _native.BufferMapping):
                self._held.check_intact()
            real, offset, size = self._real
            self._copy(real, offset, self._array.base_data, 0, size)

    def _forget(self) -> None:
        self._held = self._array = self._real = self._batch = None
        if hold := self._hold and self._hold():
            hold.mapping = None

    def __repr__(self) -> str:
        if self._held is None:
            return "<lightwell.gl.OpenClMapping, ended>"
        dtype, shape = self._layout
        return f"<lightwell.gl.OpenClMapping {dtype} {shape}, {self._access}>"


class OpenClBatchMapping(ManyMappings[OpenClMapping]):
    """The mappings of a batch's objects, in its order: `with batch.map_opencl(q) as (a, b):`."""
