"""An object's time with OpenCL."""

import math
import weakref
from collections.abc import Iterator
from typing import Any

from .. import _native
from .._dtypes import item_size
from .._errors import MisuseError, RuleError
from .._opencl import make_array, order, pyopencl
from .._status import count_copy
from ._shared import Access, Routed

Layout = tuple[str, tuple[int, ...]]


class _Hold:
    """Keeps a mapping from being dropped while a PyOpenCL object that it gave is in use."""

    def __init__(self, mapping: "OpenClMapping") -> None:
        self.mapping: OpenClMapping | None = mapping


class OpenClMapping:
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
        self._owner, self._mapped, self._access, self._direct = owner, mapped, access, direct
        self._layout, self._offset = layout, offset
        #: The `pyopencl.CommandQueue` that work on it belongs on.
        self.queue = queue
        #: Never handed out, as what is holds the mapping.
        self._array: Any = None
        self._hold: weakref.ref[_Hold] | None = None
        #: What a copy was made of, the offset in that, and the size.
        self._real: tuple[Any, int, int] | None = None
        #: What keeps a batch mapped.
        self._batch: object = None

    def _live(self) -> Any:
        if self._mapped is None:
            raise RuleError(
                "this mapping has ended; map the object again [use_after_unmap]", "use_after_unmap"
            )
        return self._mapped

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
    def is_mapped(self) -> bool:
        return self._mapped is not None

    @property
    def is_copy(self) -> bool:
        """Whether `array` is a copy of the object's memory, to be written back at the end."""
        self._elements()
        return self._real is not None

    def _settle(self, keep_changes: bool) -> None:
        """All that comes before the object goes back to OpenGL."""
        if self._array is None:
            return
        order(self.queue, self._array)
        if self._real is not None and keep_changes and self._access != "read":
            if isinstance(self._mapped, _native.BufferMapping):
                self._mapped.check_intact()
            real, offset, size = self._real
            self._copy(real, offset, self._array.base_data, 0, size)

    def _forget(self) -> None:
        self._mapped = self._array = self._real = self._batch = None
        if hold := self._hold and self._hold():
            hold.mapping = None

    def _end(self, keep_changes: bool) -> None:
        mapped = self._live()
        if self._batch is not None:
            raise MisuseError("this object was mapped in a batch; unmap the batch")
        if not self._owner._context.is_current():
            mapped.unmap()  # Raises the rule that says why, and leaves the mapping as it is.
        try:
            self._settle(keep_changes)
        finally:
            self._forget()
            can_abandon = isinstance(mapped, _native.BufferMapping)
            mapped.abandon() if can_abandon and not keep_changes else mapped.unmap()

    def unmap(self) -> None:
        """Gives the object back to OpenGL, after the work that is queued on it so far."""
        self._end(keep_changes=True)

    def __enter__(self) -> "OpenClMapping":
        self._live()
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        if self._mapped is not None:
            self._end(keep_changes=kind is None)

    def __del__(self) -> None:
        # The extension gives the object back, on whichever thread this is.
        if self._mapped is None:
            return
        try:
            is_current = self._owner._context.is_current()
            if self._access == "overwrite" and is_current and self._batch is None:
                # Nothing says that it was written: an exception may have cut its use short.
                self._end(keep_changes=False)
            else:
                self._settle(keep_changes=is_current)
        except Exception:
            pass  # The context has ended, and the object with it.

    def __repr__(self) -> str:
        if self._mapped is None:
            return "<lightwell.gl.OpenClMapping, ended>"
        dtype, shape = self._layout
        return f"<lightwell.gl.OpenClMapping {dtype} {shape}, {self._access}>"


class OpenClBatchMapping:
    """The mappings of a batch's objects, in its order: `with batch.map_opencl(q) as (a, b):`."""

    def __init__(self, native: _native.BatchMapping, members: list[OpenClMapping]) -> None:
        self._native: _native.BatchMapping | None = native
        self._members = members
        for member in members:
            member._batch = native

    def _end(self, keep_changes: bool) -> None:
        native = self._native
        if native is None:
            raise RuleError("this batch's mapping has ended [use_after_unmap]", "use_after_unmap")
        if not self._members[0]._owner._context.is_current():
            native.unmap()  # Raises the rule that says why, and leaves the mapping as it is.
        try:
            for member in self._members:
                member._settle(keep_changes)
        finally:
            for member in self._members:
                member._forget()
            self._native = None
            native.unmap()

    def unmap(self) -> None:
        """Gives all the objects back to OpenGL."""
        self._end(keep_changes=True)

    def __getitem__(self, index: int) -> OpenClMapping:
        return self._members[index]

    def __iter__(self) -> Iterator[OpenClMapping]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __enter__(self) -> "OpenClBatchMapping":
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        if self._native is not None:
            self._end(keep_changes=kind is None)
