from collections.abc import Iterable
from typing import Any

from .. import _native
from .._errors import ArgumentError
from .._opencl import stream_of
from ._buffer import Buffer
from ._life import ManyMappings
from ._mapping import Mapping, TextureMapping
from ._opencl import OpenClBatchMapping, OpenClMapping
from ._shared import Access
from ._texture import Texture


class BatchMapping(ManyMappings[Mapping]):
    """The mappings of a batch's objects, in its order: `with batch.map() as (a, b): ...`."""

    def __repr__(self) -> str:
        return f"<lightwell.gl.BatchMapping of {self._members}>"


class Batch:
    """Up to 256 buffers and textures that are mapped together, at about the cost of one.

    Build it once and map it every frame. An item is an object, or a pair of it and its access.
    """

    def __init__(
        self, objects: Iterable[Buffer | Texture | tuple[Buffer | Texture, Access]] = ()
    ) -> None:
        self._native = _native.Batch.create()
        self._members: list[tuple[Buffer | Texture, Access, int]] = []
        for item in objects:
            self.add(*item) if isinstance(item, tuple) else self.add(item)

    def add(
        self, shared: Buffer | Texture, access: Access = "write", *, level: int = 0, layer: int = 0
    ) -> int:
        """Returns the object's index. `level` and `layer` are for a texture."""
        if isinstance(shared, Buffer):
            self._native.add_buffer(shared._native, shared._access(access, _layout(shared, 0)))
        elif isinstance(shared, Texture):
            self._native.add_texture(shared._native, access, level, layer)
        else:
            raise TypeError(f"a batch holds buffers and textures, not {type(shared).__name__}")
        self._members.append((shared, access, level))
        return len(self._members) - 1

    def _layouts(self) -> list[tuple[str, tuple[int, ...]]]:
        if not self._members:
            raise ArgumentError("cannot map an empty batch; add a buffer or a texture first")
        return [_layout(shared, level) for shared, _, level in self._members]

    def map(
        self, *, device: object = None, stream: object = None, direct: bool = False
    ) -> BatchMapping:
        """Maps all of them as their own `map` would, or raises and maps none."""
        layouts = self._layouts()
        order = self._members[0][0]._stream(device, stream)
        native = self._native.map(order)
        members: list[Mapping] = []
        try:
            for index, (shared, access, _) in enumerate(self._members):
                if isinstance(shared, Buffer):
                    members.append(member := Mapping(shared, native.buffer(index), order, access))
                    member._open_buffer(*layouts[index], 0, direct)
                else:
                    members.append(
                        part := TextureMapping(shared, native.image(index), order, access)
                    )
                    part._open_texture(*layouts[index], direct)
        except BaseException:
            for member in members:
                member._forget()
            native.unmap()
            raise
        return BatchMapping(native, members)

    def map_opencl(self, queue: Any, *, direct: bool = False) -> OpenClBatchMapping:
        """As `map`, for a `pyopencl.CommandQueue`."""
        layouts = self._layouts()
        native = self._native.map(stream_of(queue))
        members = []
        for index, (shared, access, _) in enumerate(self._members):
            mapped = native.buffer(index) if isinstance(shared, Buffer) else native.image(index)
            members.append(OpenClMapping(shared, mapped, queue, access, layouts[index], 0, direct))
        return OpenClBatchMapping(native, members)

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        return f"<lightwell.gl.Batch of {len(self)} objects>"


def _layout(shared: Buffer | Texture, level: int) -> tuple[str, tuple[int, ...]]:
    return shared._layout(None, None, 0) if isinstance(shared, Buffer) else shared._layout(level)
