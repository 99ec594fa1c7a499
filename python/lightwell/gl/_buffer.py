import math
import operator
from typing import Any

from .. import _native
from .._array import Array, allocate
from .._dtypes import item_size, parse_dtype
from .._errors import ArgumentError, Error
from .._intake import ArrayLike, borrow
from .._opencl import stream_of
from .._streams import CPU, current_stream, device_name
from ._context import Context, native_context
from ._mapping import Mapping
from ._names import gl_name
from ._opencl import OpenClMapping
from ._shared import Access, Shape, Shared, parse_shape, size_in_bytes

Layout = tuple[str, tuple[int, ...]]


def real_dtype(memory: _native.Memory) -> str:
    if memory.dtype.startswith("complex"):
        raise TypeError(f"a buffer cannot hold {memory.dtype}; view the array as pairs of floats")
    return memory.dtype


class Buffer(Shared[_native.Buffer]):
    """An OpenGL buffer that CUDA, OpenCL or the CPU can map.

    Make one with `create` or `adopt`. `route` asks for one route, and `strict=True` raises
    rather than copy through the host.
    """

    _dtype: str | None = None
    _shape: tuple[int, ...] | None = None
    #: What `map` gives by default, and the size in bytes that it was worked out for.
    _whole: tuple[int, Layout] | None = None

    @classmethod
    def create(
        cls,
        shape: Shape,
        dtype: object = None,
        *,
        context: Context | None = None,
        device: object = None,
        route: str | None = None,
        strict: bool = False,
    ) -> "Buffer":
        """A new buffer with undefined contents. Without a `dtype`, `shape` counts bytes."""
        dims, name = parse_shape(shape), None if dtype is None else parse_dtype(dtype)
        owner = native_context(context)
        options = {"route": route, "strict": strict, "lasting": route != "registered"}
        size = size_in_bytes(dims, name or "uint8")
        buffer = cls(_native.Buffer.create(owner, size, options), owner, device)
        buffer._dtype, buffer._shape = name, dims
        return buffer

    @classmethod
    def from_array(
        cls,
        x: ArrayLike,
        *,
        context: Context | None = None,
        device: object = None,
        route: str | None = None,
        strict: bool = False,
    ) -> "Buffer":
        """A new buffer that holds a copy of `x`, in C order."""
        memory = borrow(x)
        if device is None and memory.device != CPU:
            device = device_name(memory.device)
        dtype = real_dtype(memory)
        buffer = cls.create(
            memory.shape, dtype, context=context, device=device, route=route, strict=strict
        )
        buffer.write(Array(memory))
        return buffer

    @classmethod
    def adopt(
        cls,
        source: object,
        shape: Shape | None = None,
        dtype: object = None,
        *,
        context: Context | None = None,
        device: object = None,
        route: str | None = None,
        strict: bool = False,
    ) -> "Buffer":
        """Shares a buffer that stays yours: a name, or a PyOpenGL, moderngl or pyglet object."""
        owner = native_context(context)
        options = {"route": route, "strict": strict}
        native = _native.Buffer.adopt(owner, gl_name(source, "buffer"), options)
        buffer = cls(native, owner, device, source)
        buffer._dtype = None if dtype is None else parse_dtype(dtype)
        buffer._shape = None if shape is None else buffer._layout(shape, None, 0)[1]
        return buffer

    @property
    def nbytes(self) -> int:
        return self._native.size()

    @property
    def dtype(self) -> str:
        """The element type that `map` and `read` give by default."""
        return self._dtype or "uint8"

    @property
    def shape(self) -> tuple[int, ...]:
        return self._layout(None, None, 0)[1]

    def _layout(self, shape: Shape | None, dtype: object, offset: int) -> Layout:
        name = self.dtype if dtype is None else parse_dtype(dtype)
        item = item_size(name)
        if shape is None:
            is_whole = name == self.dtype and not offset
            shape = self._shape if self._shape is not None and is_whole else -1
        dims = parse_shape(shape)
        room = self.nbytes - operator.index(offset)
        if dims.count(-1) == 1 and 0 not in dims:
            rest = max(room, 0) // (item * abs(math.prod(dims)))
            dims = tuple(rest if extent == -1 else extent for extent in dims)
        if offset % item:
            raise ArgumentError(f"the offset of {name} must be a multiple of {item}, not {offset}")
        if offset < 0 or min(dims, default=0) < 0 or math.prod(dims) * item > room:
            raise ArgumentError(
                f"{name} of shape {dims} does not fit at byte {offset} of a buffer of "
                f"{self.nbytes} bytes"
            )
        return name, dims

    def _access(self, access: Access, layout: Layout) -> Access:
        """To overwrite a part must not discard the rest."""
        is_part = math.prod(layout[1]) * item_size(layout[0]) < self.nbytes
        return "write" if access == "overwrite" and is_part else access

    def map(
        self,
        access: Access = "write",
        *,
        shape: Shape | None = None,
        dtype: object = None,
        offset: int = 0,
        device: object = None,
        stream: object = None,
        direct: bool = False,
    ) -> Mapping:
        """Takes the buffer from OpenGL, for a `with` block, as an array `offset` bytes in.

        A created buffer gives its real memory, which a tensor co-owns. An adopted one gives a
        counted copy on the device, and writes that back at the end of the block. `direct=True`
        gives its real memory instead, which you must not touch after the block.

        The stream defaults to the one that torch or CuPy has current.
        """
        if shape is None and dtype is None and not offset:
            size = self._native.size()
            if self._whole is None or self._whole[0] != size:
                self._whole = size, self._layout(None, None, 0)
            layout = self._whole[1]
        else:
            layout = self._layout(shape, dtype, offset)
        use = self._access(access, layout) if access == "overwrite" else access
        is_default = device is None and stream is None
        order = current_stream(self._device) if is_default else self._stream(device, stream)
        mapping = Mapping(self, self._native.map(order, use), order, access)
        mapping._open_buffer(*layout, offset, direct)
        return mapping

    def map_opencl(
        self,
        queue: Any,
        access: Access = "write",
        *,
        shape: Shape | None = None,
        dtype: object = None,
        offset: int = 0,
        direct: bool = False,
    ) -> OpenClMapping:
        """As `map`, for a `pyopencl.CommandQueue`. The mapping offers an `array` and a `buffer`."""
        layout = self._layout(shape, dtype, offset)
        mapped = self._native.map(stream_of(queue), self._access(access, layout))
        return OpenClMapping(self, mapped, queue, access, layout, offset, direct)

    def _transfer(self, memory: _native.Memory, offset: int, access: Access) -> None:
        dtype = real_dtype(memory)
        layout = self._layout(memory.shape, dtype, offset)
        # An adopted buffer's memory is OpenGL's, which the CPU reaches without CUDA.
        stream = memory.stream if self._source is not None else self._stream_for(memory)
        mapped = self._native.map(stream, self._access(access, layout))
        try:
            real = mapped.memory(*layout, offset, False)
            _native.copy(*((real, memory) if access == "read" else (memory, real)))
        finally:
            mapped.unmap()

    def _check_dtype(self, memory: _native.Memory) -> _native.Memory:
        if self._dtype not in (None, memory.dtype):
            raise TypeError(f"the buffer holds {self._dtype}, and the array is {memory.dtype}")
        return memory

    def write(self, x: ArrayLike, *, offset: int = 0) -> None:
        """Copies an array of any strides into the buffer in C order, `offset` bytes in."""
        self._transfer(self._check_dtype(borrow(x)), offset, "overwrite")

    def read(
        self,
        *,
        shape: Shape | None = None,
        dtype: object = None,
        offset: int = 0,
        device: object = None,
    ) -> Array:
        """A copy of the contents, on the buffer's device or on `device`."""
        memory = allocate(*self._layout(shape, dtype, offset), self._place(device))
        self._transfer(memory, offset, "read")
        return Array(memory)

    def read_into(self, out: ArrayLike, *, offset: int = 0) -> None:
        """Fills your own array from the buffer. On a GPU it allocates nothing and does not wait."""
        self._transfer(self._check_dtype(borrow(out)), offset, "read")

    def resize(self, shape: Shape) -> None:
        """Gives it new storage with undefined contents, and perhaps another `gl_name`."""
        dims = parse_shape(shape)
        self._native.resize(size_in_bytes(dims, self.dtype))
        self._shape, self._whole = dims, None

    def __repr__(self) -> str:
        try:
            name = "mapped" if self.is_mapped else self.gl_name
            return f"<lightwell.gl.Buffer {name}: {self.dtype} {self.shape} for {self.device}>"
        except Error:
            return "<lightwell.gl.Buffer, closed>"
