"""OpenGL objects as file descriptors."""

import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from .. import _native
from .._errors import ArgumentError, MisuseError, brief
from ._buffer import Buffer
from ._context import Context, native_context
from ._names import TARGETS, gl_name
from ._shared import Access
from ._texture import Texture

_ARRAY_BUFFER = 0x8892


class MemoryLayout(NamedTuple):
    """What an importer must know of the memory behind a descriptor. It can be pickled."""

    #: "dma_buf", "opaque" or "memfd".
    kind: str
    #: All the bytes behind the descriptor, and the object's among them.
    allocation_size: int
    offset: int
    size: int
    #: As exported; 0 for memory that is not OpenGL's.
    gl_target: int = 0
    level: int = 0
    #: OpenGL's; 0 for a buffer.
    internal_format: int = 0
    #: What a texture view covers of the texture that it was made from.
    first_level: int = 0
    levels: int = 0
    first_layer: int = 0
    layers: int = 0
    #: Of the exported level, in texels; all 0 for a buffer.
    width: int = 0
    height: int = 0
    depth: int = 0
    #: Bytes from one row to the next, and DRM's format modifier.
    stride: int = 0
    modifier: int = 0
    #: How a texel lies in a shadow. Otherwise `channels` is 0.
    dtype: str = "uint8"
    channels: int = 0
    #: The GPU that holds the memory, where that is known.
    device_uuid: bytes | None = None


class Fence:
    """Stands for OpenGL's work up to a flush. It owns its descriptor.

    `kind` is "sync_file" or "opaque_semaphore". To use it in another process, pass `kind` and
    `fileno()`, and make a new `Fence` of them there.
    """

    _fd = -1

    def __init__(self, kind: str, fd: int) -> None:
        self.kind, self._fd = kind, operator.index(fd)

    def fileno(self) -> int:
        if self._fd < 0:
            raise MisuseError("this fence is closed")
        return self._fd

    def close(self) -> None:
        fd, self._fd = self._fd, -1
        if fd >= 0:
            os.close(fd)

    def __del__(self) -> None:
        try:  # noqa: SIM105 (contextlib may be gone at exit)
            self.close()
        except Exception:
            pass

    def __reduce__(self) -> Any:
        raise TypeError("a fence cannot be pickled; send its fileno() with socket.send_fds")

    def __repr__(self) -> str:
        return f"<lightwell.gl.Fence {self.kind}>"


def _native_of(source: object, target: object, context: Context | None, options: Any) -> Any:
    if isinstance(source, Buffer) and target is None:
        return _native.Export.of_buffer(source._native, options)
    if isinstance(source, Texture) and target is None:
        return _native.Export.of_texture(source._native, options)
    targets = {"buffer": _ARRAY_BUFFER, **TARGETS}
    number = targets.get(target) if isinstance(target, str) else target
    if not isinstance(number, int) or not 0 <= number < 1 << 32:
        raise ArgumentError(
            f"target must be one of {', '.join(map(repr, targets))} or an OpenGL target, "
            f"not {brief(target)}"
        )
    name = gl_name(source, "buffer" if number == _ARRAY_BUFFER else "texture")
    return _native.Export.of_name(native_context(context), number, name, options)


class Export:
    """An OpenGL object's memory as a file descriptor, for another library or process.

    `source` is a `Buffer` or a `Texture`; or with a `target`, a name or another library's object.
    `access` is what the importer will do. A buffer that Lightwell created is exported in place.
    Most other objects need `allow_shadow=True`: a copy on the same device, which only `flush`
    brings up to date. `kind` asks for one kind of descriptor.
    """

    def __init__(
        self,
        source: object,
        target: str | int | None = None,
        *,
        level: int = 0,
        access: Access = "write",
        allow_shadow: bool = False,
        kind: Literal["dma_buf", "opaque", "memfd"] | None = None,
        context: Context | None = None,
    ) -> None:
        options = {"level": level, "access": access, "allow_shadow": allow_shadow, "kind": kind}
        self._native: _native.Export | None = _native_of(source, target, context, options)
        # Other libraries delete their OpenGL object along with their Python one.
        self._source = source
        fields, is_shadow, driver_data = self._live().facts()
        self.layout = MemoryLayout(**fields)
        self.is_shadow = is_shadow
        #: Means something only to the same driver.
        self.driver_data = driver_data

    def _live(self) -> _native.Export:
        if self._native is None:
            raise MisuseError("this export is closed")
        return self._native

    def descriptor(self) -> int:
        """A new close-on-exec file descriptor each time, which is yours to close."""
        return self._live().descriptor()

    def flush(
        self, to: Literal["importer", "gl"] | None = None, *, fence: bool = False
    ) -> Fence | None:
        """Hands the object to the importer or back to OpenGL, bringing a shadow up to date.

        A shadow whose access is "write" must be told which. It waits for OpenGL, or with
        `fence=True` returns a fence where the platform has one.
        """
        return self.flush_all([self], to, fence=fence)

    @staticmethod
    def flush_all(
        exports: Iterable["Export"],
        to: Literal["importer", "gl"] | None = None,
        *,
        fence: bool = False,
    ) -> Fence | None:
        """As `flush`, for several exports of one context, with one wait or fence."""
        natives = []
        for each in exports:
            if not isinstance(each, Export):
                raise TypeError(f"expected a lightwell.gl.Export, not {brief(each)}")
            natives.append(each._live())
        made = _native.Export.flush(natives, to, bool(fence))
        return None if made is None else Fence(*made)

    def close(self) -> None:
        """Lets go of it now. Importers keep the memory alive."""
        self._native = self._source = None

    def __enter__(self) -> "Export":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        how = "a shadow" if self.is_shadow else "in place"
        return f"<lightwell.gl.Export of {self.layout.size} bytes, {self.layout.kind}, {how}>"
