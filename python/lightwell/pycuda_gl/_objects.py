"""PyCUDA's classes for OpenGL objects."""

import operator
from typing import Any

from .._errors import ArgumentError
from .._streams import parse_stream
from ..gl._names import gl_name
from ._errors import failure, translate
from ._flags import access_for
from ._registration import Registration


class DevicePointer(int):
    """An address that `GPUArray`, kernel launches, `prepared_call` and PyCUDA's copies all take."""

    @property
    def gpudata(self) -> int:
        return int(self)

    def __repr__(self) -> str:
        return hex(self)

    def __str__(self) -> str:
        return str(int(self))


class RegisteredMapping:
    """An object's time with CUDA. It ends at `unmap`, after a `with` block, or when dropped."""

    _registration: Registration

    def __init__(self, *arguments: object) -> None:
        raise TypeError("a mapping comes from the map method of a registered object")

    @classmethod
    def _open(cls, registration: Registration, stream: object, access: str) -> "RegisteredMapping":
        registration.map(0 if stream is None else parse_stream(stream), access)
        mapping = cls.__new__(cls)
        vars(mapping).update(_registration=registration, _ticket=registration.ticket, _held=stream)
        return mapping

    _ticket = 0

    def _is_mapped(self) -> bool:
        return (
            self._ticket > 0
            and self._ticket == self._registration.ticket
            and self._registration.mapped is not None
        )

    def _live(self, function: str) -> Registration:
        if not self._is_mapped():
            raise failure(function, "invalid handle: this mapping has ended")
        return self._registration

    def device_ptr_and_size(self) -> tuple[DevicePointer, int]:
        """A buffer's memory. For an image, a linear copy that is written back at `unmap`."""
        address, size = self._live("cuGraphicsResourceGetMappedPointer").pointer()
        return DevicePointer(address), size

    def device_ptr(self) -> DevicePointer:
        """The address, for a kernel, a `GPUArray` or a copy, until `unmap`."""
        return self.device_ptr_and_size()[0]

    def size(self) -> int:
        """In bytes."""
        return self.device_ptr_and_size()[1]

    def array(self, index: int = 0, level: int = 0) -> Any:
        """One face or layer of an image's level, as a `pycuda.driver.Array`.

        It is a copy on the device, filled at each `map` and written back at each `unmap`. Its
        `handle` stays the same until the image is unregistered.
        """
        part = operator.index(index), operator.index(level)
        return self._live("cuGraphicsSubResourceGetMappedArray").array(part)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        address, size = self.device_ptr_and_size()
        stream = self._registration.stream or 1
        data = int(address), False
        return {"version": 3, "shape": (size,), "typestr": "|u1", "data": data, "stream": stream}

    def unmap(self, stream: object = None) -> None:
        """Gives the object back to OpenGL, after the work on the map's stream and on `stream`."""
        registration = self._live("cuGraphicsUnmapResources")
        registration.unmap(registration.stream if stream is None else parse_stream(stream))

    def __enter__(self) -> "RegisteredMapping":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_mapped():
            self.unmap()

    def __del__(self) -> None:
        try:  # noqa: SIM105 (contextlib may be gone at exit)
            self.__exit__()
        except Exception:
            pass  # The program is ending; the extension lets go of what is left.

    def __repr__(self) -> str:
        return f"<RegisteredMapping, {'mapped' if self._is_mapped() else 'ended'}>"


BufferObjectMapping = RegisteredMapping


class RegisteredObject:
    """What buffers and images have in common."""

    def __init__(self, name: object, target: int | None, flags: int, function: str) -> None:
        self._access = access_for(flags, function)
        try:
            number = gl_name(name, "buffer" if target is None else "texture")
        except ArgumentError as error:
            raise translate(function, error) from None
        self._registration = Registration(number, target, function)

    def gl_handle(self) -> int:
        """The name of the object in OpenGL."""
        return self._registration.name

    def map(
        self, stream_or_flags: Any = None, /, *, stream: object = None, flags: int = 0
    ) -> RegisteredMapping:
        """Takes the object from OpenGL. A stream's raw handle must be given by keyword."""
        if not hasattr(stream_or_flags, "__index__"):
            stream = stream if stream_or_flags is None else stream_or_flags
        elif 0 <= stream_or_flags <= 2:
            flags = stream_or_flags
        else:
            raise TypeError(
                f"map takes flags from 0 to 2 or a stream object, not {stream_or_flags}; "
                "give a stream's handle as stream="
            )
        access = access_for(flags, "cuGraphicsMapResources") or self._access or "write"
        return RegisteredMapping._open(self._registration, stream, access)

    def unregister(self) -> None:
        """Ends the registration. The OpenGL object stays yours."""
        self._registration.unregister()

    def __repr__(self) -> str:
        state = ", unregistered" if self._registration.shared is None else ""
        return f"<{type(self).__name__} {self.gl_handle()}{state}>"


class RegisteredBuffer(RegisteredObject):
    """An OpenGL buffer, registered with the CUDA context that is current."""

    def __init__(self, buffer_id: object, flags: int = 0) -> None:
        super().__init__(buffer_id, None, flags, "cuGraphicsGLRegisterBuffer")


class RegisteredImage(RegisteredObject):
    """An OpenGL texture or renderbuffer, registered with the CUDA context that is current."""

    def __init__(self, image_id: object, target: int, flags: int = 0) -> None:
        super().__init__(image_id, operator.index(target), flags, "cuGraphicsGLRegisterImage")


class BufferObject(RegisteredObject):
    """PyCUDA's older class for a buffer. It is registered from the start."""

    def __init__(self, buffer_id: object) -> None:
        super().__init__(buffer_id, None, 0, "cuGLRegisterBufferObject")

    def handle(self) -> int:
        """The older name of `gl_handle`."""
        return self.gl_handle()

    def register(self, flags: int = 0) -> RegisteredBuffer:
        """The same registration, which lasts as long as either object; or else a new one."""
        function = "cuGraphicsGLRegisterBuffer"
        access = access_for(flags, function)
        if self._registration.shared is None:
            self._registration = Registration(self.gl_handle(), None, function)
        registered = RegisteredBuffer.__new__(RegisteredBuffer)
        registered._access, registered._registration = access, self._registration
        return registered
