"""What PyCUDA's classes share: one OpenGL object, and its mapping if it has one."""

import warnings
from typing import Any

from .. import _errors, _native
from ..gl import Buffer, Context, Texture
from . import _cuda
from ._errors import failure, translate
from ._image import ImageCopies, Part


class Registration:
    """Each call makes current the CUDA context that was current when it was made."""

    def __init__(self, name: int, target: int | None, function: str) -> None:
        self.name = name
        try:
            gl = Context.current()
            self.shared: Any = Buffer.adopt(name) if target is None else Texture.adopt(name, target)
            self.context = _cuda.Context(max(gl._native.device(), 0))
            with self.context:
                self.shared._native.prepare(0)
        except _errors.Error as error:
            raise translate(function, error) from None
        self._image = (
            ImageCopies(self.shared, self.context) if isinstance(self.shared, Texture) else None
        )
        #: A buffer's mapping, or an image's copies while it is mapped.
        self.mapped: Any = None
        self.stream = 0
        #: Changes with each mapping.
        self.ticket = 0

    def map(self, stream: int, access: str) -> None:
        function = "cuGraphicsMapResources"
        if self.shared is None:
            raise failure(function, "invalid handle: the object was unregistered")
        if self.mapped is not None:
            raise failure(function, f"object {self.name} is mapped already; unmap it first")
        try:
            try:
                self.mapped = self._map(stream, access)
            except _errors.RuleError as error:
                if error.rule != "object_changed":
                    raise
                if self._image is not None:
                    self._image.forget()
                self.shared.refresh()
                self.mapped = self._map(stream, access)
        except _errors.Error as error:
            raise translate(function, error) from None
        self.stream = stream
        self.ticket += 1

    def _map(self, stream: int, access: str) -> Any:
        with self.context:
            if self._image is None:
                return self.shared._native.map(stream, access)
            self._image.map(stream, access)
            return self._image

    def array(self, part: Part) -> Any:
        function = "cuGraphicsSubResourceGetMappedArray"
        if self._image is None:
            raise failure(function, "a buffer is not mapped as an array; use device_ptr_and_size()")
        try:
            return self._image.array(part)
        except _errors.Error as error:
            raise translate(function, error) from None

    def pointer(self) -> tuple[int, int]:
        try:
            if self._image is not None:
                return self._image.pointer()
            size = self.mapped.size()
            return self.mapped.memory("uint8", (size,), 0, False).address, size
        except _errors.Error as error:
            raise translate("cuGraphicsResourceGetMappedPointer", error) from None

    def unmap(self, stream: int) -> None:
        try:
            if self.context.is_alive:
                with self.context:
                    try:
                        if stream != self.stream:
                            nothing = 0, "uint8", False, (0,), None, self.stream, False, None
                            _native.from_address(*nothing).order_before(stream)
                    finally:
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
        shared, self.shared, self._image = self.shared, None, None
        try:
            shared.close()
        except _errors.Error as error:
            _report("cuGraphicsUnregisterResource", error)


def _report(function: str, error: _errors.Error) -> None:
    """As in PyCUDA, a failure to let go is no exception. Lightwell lets go when it next can."""
    if getattr(error, "rule", None) not in ("object_closed", "no_gl_context"):
        warnings.warn(f"{function} failed: {error}", UserWarning, stacklevel=4)
