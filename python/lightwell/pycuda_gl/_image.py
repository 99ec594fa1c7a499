"""The copies in which a registered image is handed out."""

import math
import sys
from collections.abc import Callable
from typing import Any

from .. import _errors, _native
from .._dtypes import item_size
from .._status import count_copy
from ..gl import Texture
from ..gl._names import TARGETS
from . import _cuda
from ._contexts import ArrayOwner

Part = tuple[int, int]  # (layer or face, level)


class ImageCopies:
    """The arrays last from one mapping to the next, so that a surface made of one stays valid."""

    def __init__(self, texture: Texture, context: _cuda.Context) -> None:
        self._arrays: dict[Part, Any] = {}
        self._texture, self._context = texture, context
        self._owner = ArrayOwner(context)
        self._mirror = _native.TextureMirror.create(texture._native)
        self._linear: _native.Memory | None = None
        self._stream, self._writes = 0, False
        #: What the present mapping has handed out last: "array" or "pointer".
        self._form: str | None = None

    def forget(self) -> None:
        """For a texture that has new storage."""
        self._mirror = _native.TextureMirror.create(self._texture._native)
        self._linear = None
        self._owner.free(self._arrays)

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        # A failure half way would leave a context on PyCUDA's stack, for which it aborts at exit.
        if not is_finalizing() and self._arrays:
            del self._mirror  # It uses the arrays to the last.
            self._owner.free(self._arrays)

    def map(self, stream: int, access: str) -> None:
        """The copies are filled even to be overwritten, so that a partial write keeps the rest."""
        self._mirror.map(stream, access)
        self._stream, self._writes, self._form = stream, access != "read", None

    def _use_as(self, form: str) -> None:
        if self._form is not None and self._writes:
            raise _errors.MisuseError(
                "an image's array and its pointer are separate copies; use one in each mapping"
            )
        self._form = form

    def array(self, part: Part) -> Any:
        if self._form != "array":
            self._use_as("array")
            self._owner.ensure_current()
        if part not in self._arrays:
            self._add(*part)
        return self._arrays[part]

    def _add(self, layer: int, level: int) -> None:
        if not (0 <= layer < 1 << 31 and 0 <= level < 1 << 31):
            raise _errors.ArgumentError(f"an image has no index {layer} at level {level}")
        width, height, depth = self._mirror.extent(level, layer)
        spec = self._texture._spec()
        channels = 4 if spec.channels == 3 else spec.channels
        extent = width, height, depth if spec.target == TARGETS["3d"] else 0
        array = self._owner.make(_cuda.array_layout(extent, spec.dtype, channels))
        self._mirror.add(level, layer, array.handle)
        self._arrays[layer, level] = array

    def pointer(self) -> tuple[int, int]:
        dtype, shape = self._texture._layout(0)
        size = math.prod(shape) * item_size(dtype)
        if self._form != "pointer" or self._linear is None:
            previous = self._form
            self._use_as("pointer")
            try:
                with self._context:
                    if self._linear is None or self._linear.stream != self._stream:
                        device = self._context.device
                        self._linear = _native.allocate(dtype, shape, device, self._stream)
                    self._mirror.copy_to(self._linear)
            except BaseException:
                self._form = previous  # Nothing was filled that could be written back.
                raise
            count_copy(size)
        return self._linear.address, size

    def unmap(self) -> None:
        linear = self._linear if self._form == "pointer" else None
        try:
            if self._writes and linear is not None:
                self._mirror.copy_from(linear)
                count_copy(math.prod(linear.shape) * item_size(linear.dtype))
        finally:
            self._mirror.unmap(linear is None)
