"""A ring of frames from a process that computes to a process that shows them."""

import os
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from .. import _native
from .._dtypes import parse_dtype
from .._errors import ArgumentError, MisuseError, brief
from .._intake import ArrayLike, borrow
from .._streams import CPU, current_stream, device_name, parse_device, parse_stream, stream_owner
from ._context import Context, native_context
from ._life import HeldArray
from ._shared import Shape, parse_shape, size_in_bytes

Path = str | os.PathLike[str]
Result = TypeVar("Result")


def _seconds(timeout: float) -> float:
    if not float(timeout) >= 0:
        raise ArgumentError(f"timeout must be 0 or more seconds, not {brief(timeout)}")
    return float(timeout)


def _within(
    timeout: float, attempt: Callable[[float], Result], is_final: Callable[[Result], bool]
) -> Result:
    """Waits in short stretches, so that Ctrl-C is seen."""
    deadline = time.monotonic() + _seconds(timeout)
    while True:
        left = max(deadline - time.monotonic(), 0)
        result = attempt(min(left, 0.1))
        if is_final(result) or left <= 0.1:
            return result


class OutgoingFrame(HeldArray):
    """A slot to fill, as an array. Unless it raises, a `with` block sends it."""

    __slots__ = ()

    def __init__(self, frame: _native.OutgoingFrame, memory: _native.Memory) -> None:
        super().__init__(memory)
        self._held = frame
        self._others = {}

    def _ended(self) -> Exception:
        return MisuseError("this frame was sent or given up; acquire another")

    def _end(self, keep_changes: bool) -> None:
        if keep_changes:
            self.send()
        self._held = None

    def send(self) -> int:
        """The viewer gets it once the work queued on it is done. Returns its number."""
        frame, memory = self._live(), self._memory
        for stream in {*self._others, current_stream(memory.device)} - {memory.stream}:
            memory.order_before(stream)
        self._held = None
        return int(frame.send(memory.shape))

    def __repr__(self) -> str:
        return f"<lightwell.gl.OutgoingFrame {self._memory.dtype} {self._memory.shape}>"


class RingSender:
    """The computing side. It listens on a Unix socket that only this user can open.

    It needs no OpenGL, and serves one viewer at a time. The device defaults to the first GPU, if
    any. The element type does not travel with the frames.
    """

    def __init__(
        self,
        socket: Path,
        shape: Shape,
        dtype: object = "uint8",
        *,
        device: object = None,
        slots: int = 3,
    ) -> None:
        self._shape, self._dtype = parse_shape(shape), parse_dtype(dtype)
        self._device = _native.best_device() if device is None else parse_device(device)
        size = size_in_bytes(self._shape, self._dtype)
        self._native: _native.RingSender | None = _native.RingSender.listen(
            os.fsencode(socket), size, self._device, slots
        )

    def _live(self) -> _native.RingSender:
        if self._native is None:
            raise MisuseError("this sender is closed")
        return self._native

    @property
    def has_viewer(self) -> bool:
        return self._live().has_viewer()

    def acquire(self, timeout: float = 0, *, stream: object = None) -> OutgoingFrame | None:
        """A free slot, which holds some earlier frame; None if none is free in time."""
        if stream is not None and self._device == CPU:
            raise ArgumentError("a sender on the CPU takes no stream")
        native = self._live()
        order = current_stream(self._device) if stream is None else parse_stream(stream)
        frame = _within(timeout, lambda time: native.acquire(order, time), lambda f: f.is_held())
        if not frame.is_held():
            return None
        memory = frame.memory(native, self._dtype, self._shape, self._device, order)
        if order:
            memory.keep((stream, stream_owner(order, self._device)))
        return OutgoingFrame(frame, memory)

    def write(self, x: ArrayLike, timeout: float = 0) -> bool:
        """Sends a copy of an array of the ring's shape and type. False if no slot was free."""
        memory = borrow(x)
        if memory.dtype != self._dtype:
            raise TypeError(f"the ring holds {self._dtype}, and the array is {memory.dtype}")
        if memory.shape != self._shape:
            raise ArgumentError(f"the ring's frames have shape {self._shape}, not {memory.shape}")
        frame = self.acquire(timeout)
        if frame is not None:
            with frame:
                _native.copy(memory, frame._memory)
        return frame is not None

    def close(self) -> None:
        """The socket goes once no frame, or tensor made from one, is left."""
        self._native = None

    def __enter__(self) -> "RingSender":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        device = device_name(self._device)
        return f"<lightwell.gl.RingSender of {self._dtype} {self._shape} on {device}>"


class ReceivedFrame(NamedTuple):
    """OpenGL may read it until its receiver gives another frame, or goes."""

    #: A buffer that starts with the frame. The name differs from frame to frame.
    gl_name: int
    nbytes: int
    shape: tuple[int, ...]
    number: int


class RingReceiver:
    """The showing side. It keeps trying for `timeout` seconds while no sender takes it."""

    def __init__(
        self,
        socket: Path,
        timeout: float = 0,
        *,
        context: Context | None = None,
        strict: bool = False,
    ) -> None:
        self._native: _native.RingReceiver | None = _native.RingReceiver.connect(
            native_context(context), os.fsencode(socket), _seconds(timeout), bool(strict)
        )

    def _live(self) -> _native.RingReceiver:
        if self._native is None:
            raise MisuseError("this receiver is closed")
        return self._native

    @property
    def is_connected(self) -> bool:
        """False once a take has found the sender gone, and no frame is left."""
        return self._native is not None and self._native.is_connected()

    @property
    def route(self) -> str:
        return self._live().route()

    def _take(self, latest: bool, timeout: float) -> ReceivedFrame | None:
        native = self._live()
        facts = _within(
            timeout,
            lambda time: native.take(latest, time),
            lambda taken: taken is not None or not native.is_connected(),
        )
        return None if facts is None else ReceivedFrame(*facts)

    def take_next(self, timeout: float = 0) -> ReceivedFrame | None:
        """The oldest frame not yet taken; None if none comes in time, or the sender is gone."""
        return self._take(False, timeout)

    def take_latest(self, timeout: float = 0) -> ReceivedFrame | None:
        """As `take_next`, but skips to the newest."""
        return self._take(True, timeout)

    def close(self) -> None:
        """Disconnects, so that another viewer can attach."""
        self._native = None

    def __enter__(self) -> "RingReceiver":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
