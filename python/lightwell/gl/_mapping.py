"""An object's time with compute."""

import sys
from typing import Any

from .. import _native
from .._errors import MisuseError
from .._status import count_copy
from .._streams import CPU, current_stream, device_name, stream_owner
from ._life import HeldArray, ObjectMapping
from ._shared import Access, Routed


def _take_unheld(
    spares: list[tuple[object, _native.Memory]], layout: object
) -> _native.Memory | None:
    """A copy that no mapping or tensor holds any more, so that writing it changes nobody's data."""
    held_once = (None, object())
    for index, spare in enumerate(spares):
        if spare[0] == layout and sys.getrefcount(spare[1]) == sys.getrefcount(held_once[1]):
            return spares.pop(index)[1]
    return None


class Mapping(ObjectMapping, HeldArray):
    """A mapped buffer, as an array. Use it in a `with` block, or call `unmap`.

    A tensor made from it stays valid memory after the block, unless the mapping is direct. It is
    ordered with OpenGL only during a mapping.
    """

    __slots__ = (
        "_access",
        "_batch",
        "_device",
        "_needs_context",
        "_origin",
        "_owner",
        "_real",
        "_stream",
    )

    def __init__(self, owner: Routed, mapped: Any, stream: int | None, access: Access) -> None:
        self._held = mapped
        self._owner = owner
        self._stream = stream
        self._access = access
        self._device: int = mapped.device()
        #: What a copy was made of; None if this is no copy.
        self._real: Any = None
        self._others = {}
        self._batch = None
        self._needs_context = True
        self._origin = stream_owner(stream, self._device) if stream else None

    def _open_buffer(self, dtype: str, shape: tuple[int, ...], offset: int, direct: bool) -> None:
        memory = self._held.memory(dtype, shape, offset, not direct)
        if memory is None:
            self._open_copy(self._held.memory(dtype, shape, offset, False), dtype, shape)
        else:
            self._memory = memory
            if direct:
                memory.keep(self._owner)

    def _open_copy(self, real: Any, dtype: str, shape: tuple[int, ...]) -> None:
        spare = _take_unheld(self._owner._spares, (dtype, shape, self._device, self._stream))
        if spare is None:
            spare = _native.allocate(dtype, shape, self._device, self._stream)
        self._memory = spare
        self._real = real
        self._memory.is_writable = True
        if self._access != "overwrite":
            self._fetch()
            count_copy(self.nbytes)
        self._memory.is_writable = self._access != "read"

    def _fetch(self) -> None:
        _native.copy(self._real, self._memory)

    def _write_back(self) -> None:
        self._held.check_intact()
        _native.copy(self._memory, self._real)

    def _settle(self, keep_changes: bool) -> None:
        # A tensor from an earlier mapping may have been used on the stream that is current now.
        stream = current_stream(self._device)
        if stream is not None and stream != self._stream:
            self._others.setdefault(stream, None)
        if self._others or self._real is not None:
            self._collect(keep_changes)

    def _settle_dropped(self, is_current: bool) -> None:
        if self._real is not None:
            self._collect(keep_changes=is_current and self._access != "overwrite")

    def _collect(self, keep_changes: bool) -> None:
        """Waits, in stream order, for the work on it, and writes a copy back."""
        memory = getattr(self, "_memory", None)
        if memory is None:
            return
        for stream in self._others:
            memory.order_before(stream)
        if self._real is not None:
            if keep_changes and self._access != "read":
                self._write_back()
                count_copy(self.nbytes)
            # Two, as a loop's last tensor is still alive when the next mapping begins.
            layout = memory.dtype, memory.shape, self._device, self._stream
            self._owner._spares = [*self._owner._spares[-1:], (layout, memory)]

    def _forget(self) -> None:
        self._held = self._real = None

    @property
    def is_copy(self) -> bool:
        """Whether it is a copy of the object's memory, to be written back at the end."""
        self._live()
        return self._real is not None

    @property
    def device(self) -> str:
        return device_name(self._device)

    @property
    def stream(self) -> int | None:
        """The handle of the CUDA stream that work on it belongs on; None on the CPU."""
        return self._stream

    @property
    def address(self) -> int:
        """Its first element, for your own kernel."""
        return self._contents().address

    def __repr__(self) -> str:
        name = f"lightwell.gl.{type(self).__name__}"
        if self._held is None:
            return f"<{name}, ended>"
        layout = f"{self.dtype} {self.shape} " if hasattr(self, "_memory") else ""
        return f"<{name} {layout}on {self.device}, {self._access}>"


class TextureMapping(Mapping):
    """One layer of a mapped texture's mip level, with row 0 as in OpenGL.

    It is a copy on the device, unless it is direct. A direct mapping for CUDA has no address, and
    offers `cuda_array`, `surface_object` and `texture_object` instead.
    """

    __slots__ = ()

    def _open_texture(self, dtype: str, shape: tuple[int, ...], direct: bool) -> None:
        if not direct:
            self._open_copy(self._held, dtype, shape)
        elif self._device == CPU:
            self._memory = self._held.pixels(shape)
            self._memory.keep(self._owner)

    def _fetch(self) -> None:
        self._real.copy_to(self._memory)

    def _write_back(self) -> None:
        self._real.copy_from(self._memory)

    def _contents(self) -> _native.Memory:
        self._live()
        if not hasattr(self, "_memory"):
            raise MisuseError("a texture has no address in CUDA; map it without direct=True")
        return self._memory

    def _direct(self) -> Any:
        if self.is_copy:
            raise MisuseError("this mapping is a copy of the texture; map it with direct=True")
        return self._held

    @property
    def cuda_array(self) -> int:
        """The `cudaArray_t`."""
        return int(self._direct().cuda_array())

    @property
    def surface_object(self) -> int:
        """A `cudaSurfaceObject_t`."""
        return int(self._direct().surface_object())

    def texture_object(self, filter: str = "nearest") -> int:
        """A `cudaTextureObject_t`, "nearest" or "linear", with clamped coordinates in texels."""
        return int(self._direct().texture_object(filter))
