import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import _native
from .._array import Array, allocate
from .._errors import ArgumentError, Error
from .._intake import ArrayLike, borrow
from .._opencl import stream_of
from .._streams import CPU, device_name
from ._context import Context, native_context
from ._mapping import TextureMapping
from ._names import TARGETS, gl_name, gl_target
from ._opencl import OpenClMapping
from ._shared import Access, Shared, parse_shape


class _Spec(NamedTuple):
    target: int
    format: str
    width: int
    height: int
    depth: int
    levels: int
    dtype: str
    channels: int


def _extents(size: Sequence[int]) -> tuple[int, ...]:
    extents = parse_shape(size)
    if len(extents) not in (2, 3) or not all(0 < extent < 1 << 31 for extent in extents):
        raise ArgumentError(
            f"size must be (width, height) or (width, height, depth), all positive, not {size!r}"
        )
    return extents


class Texture(Shared[_native.Texture]):
    """An OpenGL texture or renderbuffer that CUDA, OpenCL or the CPU can map, write and read.

    An array's row 0 is OpenGL's row 0, which OpenGL shows at the bottom; `flip=True` turns it over.
    `route` and `strict` are as for `Buffer`.
    """

    @classmethod
    def create(
        cls,
        size: Sequence[int],
        format: str | int = "rgba8",
        *,
        kind: str | int | None = None,
        levels: int = 1,
        context: Context | None = None,
        device: object = None,
        route: str | None = None,
        strict: bool = False,
    ) -> "Texture":
        """A new texture of (width, height) or (width, height, depth), with undefined contents.

        `format` is an internal format such as "rgba8" or "r32f". `kind` is "2d", "3d", "array",
        "cube", "rectangle" or "renderbuffer"; it defaults to "2d" or "3d".
        """
        extents = _extents(size)
        target = gl_target(f"{len(extents)}d" if kind is None else kind)
        options = {
            **dict(zip(("width", "height", "depth"), extents, strict=False)),
            **{"kind": target, "format": format, "levels": levels},
            **{"route": route, "strict": strict},
        }
        owner = native_context(context)
        return cls(_native.Texture.create(owner, options), owner, device)

    @classmethod
    def from_array(
        cls,
        x: ArrayLike,
        *,
        flip: bool = False,
        channel_order: str = "rgb",
        channel_axis: str = "auto",
        context: Context | None = None,
        route: str | None = None,
        strict: bool = False,
    ) -> "Texture":
        """A new texture that holds `x`, in the format that best keeps its elements."""
        memory, owner = borrow(x), native_context(context)
        options = {"flip": flip, "channel_order": channel_order, "channel_axis": channel_axis}
        options.update(route=route, strict=strict)
        device = None if memory.device == CPU else device_name(memory.device)
        return cls(_native.Texture.from_array(owner, memory, options), owner, device)

    @classmethod
    def adopt(
        cls,
        source: object,
        kind: str | int | None = None,
        *,
        context: Context | None = None,
        device: object = None,
        route: str | None = None,
        strict: bool = False,
    ) -> "Texture":
        """Shares a texture that stays yours: its name, or its moderngl or pyglet object."""
        owner = native_context(context)
        name, target = gl_name(source, "texture"), gl_target(kind, source)
        native = _native.Texture.adopt(owner, name, target, {"route": route, "strict": strict})
        return cls(native, owner, device, source)

    def _spec(self) -> _Spec:
        return _Spec(*self._native.spec())

    @property
    def target(self) -> int:
        """What to pass to `glBindTexture`."""
        return self._spec().target

    @property
    def format(self) -> str:
        return self._spec().format

    @property
    def size(self) -> tuple[int, ...]:
        """(width, height), and the depth, layers or faces if it has them."""
        spec = self._spec()
        is_deep = spec.target in (TARGETS["3d"], TARGETS["array"], TARGETS["cube"])
        return (spec.width, spec.height, spec.depth)[: 3 if is_deep else 2]

    @property
    def levels(self) -> int:
        return self._spec().levels

    @property
    def dtype(self) -> str:
        """The element type that `map` and `read` give."""
        return self._spec().dtype

    @property
    def shape(self) -> tuple[int, ...]:
        """What `map` and `read` give: (H, W) or (H, W, C), with the depth in front if it is 3D."""
        return self._layout(0)[1]

    def _layout(self, level: int) -> tuple[str, tuple[int, ...]]:
        spec = self._spec()
        if not 0 <= operator.index(level) < spec.levels:
            raise ArgumentError(f"the texture has levels 0 to {spec.levels - 1}, not {level}")
        extents = (spec.depth, spec.height, spec.width)[spec.target != TARGETS["3d"] :]
        shape = tuple(max(extent >> level, 1) for extent in extents)
        return spec.dtype, (*shape, spec.channels) if spec.channels > 1 else shape

    def _layout_of(self, level: int, layer: int) -> tuple[str, tuple[int, ...]]:
        if not 0 <= operator.index(layer) < 1 << 31:
            raise ArgumentError(f"the texture has no layer {layer}")
        return self._layout(level)

    def map(
        self,
        access: Access = "write",
        *,
        level: int = 0,
        layer: int = 0,
        device: object = None,
        stream: object = None,
        direct: bool = False,
    ) -> TextureMapping:
        """Takes one layer of a level from OpenGL, for a `with` block.

        It gives a counted copy on the device, and writes that back at the end of the block.
        `direct=True` gives the texture itself: see `TextureMapping`.
        """
        layout = self._layout_of(level, layer)
        order = self._stream(device, stream)
        mapping = TextureMapping(self, self._native.map(order, access, level, layer), order, access)
        mapping._open_texture(*layout, direct)
        return mapping

    def map_opencl(
        self,
        queue: Any,
        access: Access = "write",
        *,
        level: int = 0,
        layer: int = 0,
        direct: bool = False,
    ) -> OpenClMapping:
        """As `map`, for a `pyopencl.CommandQueue`. The mapping offers an `image` or an `array`."""
        layout = self._layout_of(level, layer)
        mapped = self._native.map(stream_of(queue), access, level, layer)
        return OpenClMapping(self, mapped, queue, access, layout, direct=direct)

    def write(
        self,
        x: ArrayLike,
        *,
        at: tuple[int, int] | None = None,
        level: int = 0,
        layer: int = 0,
        flip: bool = False,
        channel_order: str = "rgb",
        channel_axis: str = "auto",
        normalize: bool = True,
    ) -> None:
        """Converts and copies an array of any strides, on its own device and stream.

        It fills the level, or a rectangle that starts `at` (x, y). One channel fills red, green
        and blue. An integer's largest value stands for 1.0, unless `normalize` is false.
        """
        self._native.write(borrow(x), locals())

    def write_nv12(
        self,
        luma: ArrayLike,
        chroma: ArrayLike,
        *,
        matrix: str = "bt709",
        full_range: bool = False,
        flip: bool = False,
    ) -> None:
        """Converts a video frame's uint8 planes, of (H, W) and (H / 2, W / 2, 2)."""
        self._native.write_nv12(borrow(luma), borrow(chroma), locals())

    def read(
        self, *, level: int = 0, layer: int = 0, flip: bool = False, device: object = None
    ) -> Array:
        """A copy of one layer of a level, on the texture's device or on `device`."""
        array = Array(allocate(*self._layout(level), self._place(device)))
        axis = "last" if self._spec().channels > 1 else "none"
        self.read_into(array, level=level, layer=layer, flip=flip, channel_axis=axis)
        return array

    def read_into(
        self,
        out: ArrayLike,
        *,
        at: tuple[int, int] | None = None,
        level: int = 0,
        layer: int = 0,
        flip: bool = False,
        channel_order: str = "rgb",
        channel_axis: str = "auto",
        normalize: bool = True,
    ) -> None:
        """The reverse of `write`. On a GPU it allocates nothing and does not wait."""
        self._native.read(borrow(out), locals())

    def resize(self, size: Sequence[int]) -> None:
        """Gives it new storage with undefined contents, under the same `gl_name`."""
        self._native.resize(*(*_extents(size), 0)[:3])

    def __repr__(self) -> str:
        try:
            name = "mapped" if self.is_mapped else self.gl_name
            size = "x".join(map(str, self.size))
            return f"<lightwell.gl.Texture {name}: {self.format} {size} for {self.device}>"
        except Error:
            return "<lightwell.gl.Texture, closed>"
