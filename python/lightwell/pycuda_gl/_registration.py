"""What PyCUDA's classes share: one OpenGL object, and its mapping if it has one."""

import math
import warnings
from typing import Any

from .. import _errors, _native
from .._dtypes import item_size
from .._status import count_copy
from ..gl import Buffer, Context, Texture
from . import _cuda
from ._errors import failure, translate

Part = tuple[int, int]  # (layer or face, level)


class Registration:
    """Each call makes current the CUDA context that was current when it was made."""

    def __init__(self, name: int, target: int | None, function: str) -> None:
        self.name = name
        self.is_image = target is not None
        try:
            gl = Context.current()
            self.shared: Any = Buffer.adopt(name) if target is None else Texture.adopt(name, target)
            self.context = _cuda.Context(max(gl._native.device(), 0))
            with self.context:
                self.shared._native.prepare(0)
        except _errors.Error as error:
            raise translate(function, error) from None
        self.mapped: Any = None
        self.stream = 0
        #: Changes with each mapping.
        self.ticket = 0
        self._access = "write"
        self._part: Part = 0, 0
        # An image is handed out as copies. They last, so that a surface made from one stays valid.
        self._arrays: dict[Part, tuple[Any, _cuda.Descriptor]] = {}
        self._linear: _native.Memory | None = None
        self._form: str | None = None

    def map(self, stream: int, access: str) -> None:
        function = "cuGraphicsMapResources"
        if self.shared is None:
            raise failure(function, "invalid handle: the object was unregistered")
        if self.mapped is not None:
            raise failure(function, f"object {self.name} is mapped already; unmap it first")
        self.stream, self._form = stream, None
        # An image's copies are always filled, so that a partial write keeps the rest.
        self._access = "write" if self.is_image and access == "overwrite" else access
        try:
            with self.context:
                try:
                    self._map_natively()
                except _errors.RuleError as error:
                    if error.rule != "object_changed":
                        raise
                    self._arrays, self._linear = {}, None
                    self.shared.refresh()
                    self._map_natively()
                self.ticket += 1
                for part in self._arrays:
                    self._copy_array(part, into_texture=False)
        except _errors.Error as error:
            self.mapped = None
            raise translate(function, error) from None

    def _map_natively(self) -> None:
        self._part = next(iter(self._arrays), (0, 0))
        where = self._part[::-1] if self.is_image else ()
        self.mapped = self.shared._native.map(self.stream, self._access, *where)

    def _select(self, part: Part) -> None:
        """Lightwell maps one part of an image at a time."""
        if part != self._part:
            native = self.shared._native
            self.mapped.unmap()
            try:
                self.mapped = native.map(self.stream, self._access, *part[::-1])
                self._part = part
            except _errors.ArgumentError:
                self.mapped = native.map(self.stream, self._access, *self._part[::-1])
                raise

    def _copy_array(self, part: Part, into_texture: bool) -> None:
        self._select(part)
        array, layout = self._arrays[part]
        ends = self.mapped.cuda_array(), array.handle
        _cuda.copy_array(*(ends[::-1] if into_texture else ends), layout, self.stream)
        count_copy(_cuda.texel_bytes(layout) * layout.width * layout.height * (layout.depth or 1))

    def _use_as(self, form: str) -> None:
        if self._form not in (None, form) and self._access != "read":
            raise _errors.MisuseError(
                "an image's array and its pointer are separate copies; use one in each mapping"
            )
        self._form = form

    def array(self, part: Part) -> Any:
        function = "cuGraphicsSubResourceGetMappedArray"
        if not self.is_image:
            raise failure(function, "a buffer is not mapped as an array; use device_ptr_and_size()")
        if not all(0 <= index < 1 << 31 for index in part):
            raise failure(function, f"an image has no index {part[0]} at level {part[1]}")
        try:
            self._use_as("array")
            if part not in self._arrays:
                with self.context:
                    self._select(part)
                    layout = _cuda.describe(self.mapped.cuda_array())
                    self._arrays[part] = _cuda.new_array(layout, self.context), layout
                    self._copy_array(part, into_texture=False)
        except _errors.Error as error:
            raise translate(function, error) from None
        return self._arrays[part][0]

    def pointer(self) -> tuple[int, int]:
        try:
            if not self.is_image:
                size = self.mapped.size()
                return self.mapped.memory("uint8", (size,), 0, False).address, size
            is_filled = self._form == "pointer"
            self._use_as("pointer")
            dtype, shape = self.shared._layout(0)
            size = math.prod(shape) * item_size(dtype)
            with self.context:
                if self._linear is None or self._linear.stream != self.stream:
                    self._linear = _native.allocate(dtype, shape, self.mapped.device(), self.stream)
                if not is_filled:
                    self._select((0, 0))
                    self.mapped.copy_to(self._linear)
                    count_copy(size)
            return self._linear.address, size
        except _errors.Error as error:
            raise translate("cuGraphicsResourceGetMappedPointer", error) from None

    def _write_back(self) -> None:
        if self._form == "pointer" and self._linear is not None:
            self._select((0, 0))
            self.mapped.copy_from(self._linear)
            count_copy(math.prod(self._linear.shape) * item_size(self._linear.dtype))
        else:
            for part in sorted(self._arrays, key=lambda part: part != self._part):
                self._copy_array(part, into_texture=True)

    def unmap(self, stream: int) -> None:
        try:
            if self.context.is_alive:
                with self.context:
                    if stream != self.stream:
                        nothing = 0, "uint8", False, (0,), None, self.stream, False, None
                        _native.from_address(*nothing).order_before(stream)
                    if self._access != "read":
                        self._write_back()
                    self.mapped.unmap()
        except _errors.Error as error:
            _report("cuGraphicsUnmapResources", error)
        finally:
            self.mapped = None

    def unregister(self) -> None:
        if self.shared is None:
            reason = "invalid handle: the object was unregistered already"
            raise failure("cuGraphicsUnregisterResource", reason)
        if self.mapped is not None:
            self.unmap(self.stream)
        shared, self.shared = self.shared, None
        self._arrays, self._linear = {}, None
        try:
            shared.close()
        except _errors.Error as error:
            _report("cuGraphicsUnregisterResource", error)


def _report(function: str, error: _errors.Error) -> None:
    """As in PyCUDA, a failure to let go is no exception. Lightwell lets go when it next can."""
    if getattr(error, "rule", None) not in ("object_closed", "no_gl_context"):
        warnings.warn(f"{function} failed: {error}", UserWarning, stacklevel=4)
