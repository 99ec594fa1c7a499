"""What buffers, textures and rings have in common."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from .. import _native
from .._dtypes import item_size
from .._errors import ArgumentError, TooLargeError, brief
from .._native import Context as NativeContext
from .._streams import CPU, current_stream, device_name, parse_device, parse_stream

#: "write" reads too, and keeps what is not written. "overwrite" does not fetch the old contents.
Access: TypeAlias = Literal["read", "write", "overwrite"]
Shape: TypeAlias = int | Sequence[int]


class Refusal(NamedTuple):
    """Why a route cannot be taken."""

    route: str
    reason: str
    remedy: str


class RouteReport(NamedTuple):
    route: str
    reason: str
    #: The better routes that were tried first.
    refused: tuple[Refusal, ...]


def parse_shape(shape: Any) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, shape if hasattr(shape, "__len__") else [shape]))
    except TypeError:
        raise TypeError(
            f"shape must be an integer or a tuple of them, not {brief(shape)}"
        ) from None


def size_in_bytes(shape: tuple[int, ...], dtype: str) -> int:
    if any(extent < 1 for extent in shape):
        raise ArgumentError(f"a buffer cannot have the shape {shape}: each extent must be positive")
    size = math.prod(shape) * item_size(dtype)
    if size > 1 << 40:
        raise TooLargeError(
            f"a buffer of {dtype} cannot have the shape {shape}: the limit is 1 TiB"
        )
    return size


class Routed:
    """Something whose memory takes a route between OpenGL and a device."""

    _native: Any

    def __init__(self, context: NativeContext, device: object) -> None:
        self._context = context
        self._device = context.device() if device is None else parse_device(device)
        #: The last copies that mappings made, each with its layout, to be used again.
        self._spares: list[tuple[object, _native.Memory]] = []

    @property
    def device(self) -> str:
        """Where it is mapped and read unless you say otherwise."""
        return device_name(self._device)

    @property
    def route_report(self) -> RouteReport:
        """The route to the device that it last met, with the reasons for it."""
        route, reason, refused = self._native.route_report()
        return RouteReport(route, reason, tuple(Refusal(*refusal) for refusal in refused))

    @property
    def route(self) -> str:
        """One of "registered", "imported", "host_mapped" and "staged"."""
        return self.route_report.route

    def _place(self, device: object) -> int:
        return self._device if device is None else parse_device(device)

    def _stream(self, device: object, stream: object) -> int | None:
        if stream is None:
            return current_stream(self._place(device))
        if device is not None and parse_device(device) == CPU:
            raise ArgumentError("a mapping for the CPU takes no stream")
        return parse_stream(stream)

    def _stream_for(self, memory: _native.Memory) -> int | None:
        """A host array is uploaded to the object's device, where its memory is."""
        stream = memory.stream
        return current_stream(self._device) if stream is None else stream


Native = TypeVar("Native", _native.Buffer, _native.Texture)
AnyShared = TypeVar("AnyShared", bound="Shared[Any]")


class Shared(Routed, Generic[Native]):
    """A buffer or a texture. `with` closes it at the end of the block."""

    _native: Native

    def __init__(
        self, native: Native, context: Any = None, device: object = None, source: object = None
    ) -> None:
        if not isinstance(native, (_native.Buffer, _native.Texture)):
            name = type(self).__name__
            raise TypeError(f"use {name}.create, {name}.from_array or {name}.adopt")
        super().__init__(context, device)
        self._native = native
        # Other libraries delete their OpenGL object along with their Python one.
        self._source = source

    @property
    def gl_name(self) -> int:
        """Its name in OpenGL. This raises while it is mapped, as OpenGL must not use it then."""
        return self._native.gl_name()

    @property
    def is_mapped(self) -> bool:
        return self._native.is_mapped()

    @property
    def route_report(self) -> RouteReport:
        """The route to the device that it last met, or else to its own, with the reasons."""
        if self._native.route_report()[0] == "undecided":
            self._native.prepare(current_stream(self._device))
        return super().route_report

    def refresh(self) -> None:
        """Lets go of an adopted object, so that you may give it new storage."""
        self._native.refresh()

    def close(self) -> None:
        """Frees it now. An adopted OpenGL object stays yours."""
        self._native.close()
        self._spares, self._source = [], None

    def __enter__(self: AnyShared) -> AnyShared:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
