import math
import threading
from collections.abc import Callable
from typing import Any

from .. import _native
from .._dtypes import parse_dtype
from .._errors import ArgumentError
from .._intake import ArrayLike, borrow
from .._opencl import stream_of
from ._context import Context, native_context
from ._mapping import Mapping
from ._opencl import OpenClMapping
from ._process import _within
from ._shared import Routed, Shape, parse_shape, size_in_bytes


def _wait(wait: Callable[[float], bool], timeout: float | None) -> bool:
    return _within(math.inf if timeout is None else timeout, wait, bool)


class RingFrame:
    """A frame that OpenGL may read. Hand it back, by `with`, once its GL commands are issued."""

    def __init__(self, native: _native.RingFrame) -> None:
        self._native = native
        #: `number` counts from 0, and `is_new` is false for a frame that was taken before.
        self.number, self.shape, self.nbytes, self.is_new = native.facts()

    @property
    def gl_name(self) -> int:
        """A buffer that starts with the frame. The name differs from frame to frame."""
        return self._native.gl_name()

    def hand_back(self) -> None:
        """Frees the slot. Call it once the OpenGL commands that read the frame are issued."""
        self._native.hand_back()

    def __enter__(self) -> "RingFrame":
        return self

    def __exit__(self, *exception: object) -> None:
        self.hand_back()

    def __repr__(self) -> str:
        return f"<lightwell.gl.RingFrame {self.number} of shape {self.shape}>"


class Ring(Routed):
    """Buffers that carry frames from compute to OpenGL in turn, so that neither waits for each.

    With no free slot, a new frame raises; or with `drop_when_full` takes the oldest one's slot.
    Any thread may fill it, with no OpenGL context. `with` closes it at the end of the block.
    """

    _native: _native.Ring

    def __init__(
        self,
        shape: Shape,
        dtype: object = "uint8",
        *,
        slots: int = 3,
        drop_when_full: bool = False,
        context: Context | None = None,
        device: object = None,
        route: str | None = None,
        strict: bool = False,
    ) -> None:
        super().__init__(native_context(context), device)
        self._shape, self._dtype = parse_shape(shape), parse_dtype(dtype)
        #: Keeps a frame's shape with its size, whichever thread resizes.
        self._shaping = threading.RLock()
        options = {"slots": slots, "drop_when_full": drop_when_full}
        size = size_in_bytes(self._shape, self._dtype)
        self._native = _native.Ring.create(
            self._context, size, {**options, "route": route, "strict": strict}
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> str:
        return self._dtype

    def acquire(
        self, *, device: object = None, stream: object = None, direct: bool = False
    ) -> Mapping:
        """Maps the next slot, to be overwritten. Unless it raises, the block publishes a frame."""
        order = self._stream(device, stream)
        with self._shaping:
            mapping = Mapping(self, self._native.acquire(order, self._shape), order, "overwrite")
            mapping._needs_context = self._context.group_is_current()
            try:
                mapping._open_buffer(self._dtype, self._shape, 0, direct)
            except BaseException:
                mapping._end(keep_changes=False)
                raise
        return mapping

    def acquire_opencl(self, queue: Any, *, direct: bool = False) -> OpenClMapping:
        """As `acquire`, for a `pyopencl.CommandQueue`."""
        with self._shaping:
            mapped = self._native.acquire(stream_of(queue), self._shape)
            layout = self._dtype, self._shape
        mapping = OpenClMapping(self, mapped, queue, "overwrite", layout, direct=direct)
        mapping._needs_context = self._context.group_is_current()
        return mapping

    def write(self, x: ArrayLike) -> None:
        """Publishes a copy of an array of the ring's shape and element type."""
        memory = borrow(x)
        if memory.dtype != self._dtype:
            raise TypeError(f"the ring holds {self._dtype}, and the array is {memory.dtype}")
        with self._shaping:
            if memory.shape != (shape := self._shape):
                raise ArgumentError(f"the ring's frames have shape {shape}, not {memory.shape}")
            slot = self.acquire(stream=memory.stream, direct=True)
        with slot:
            _native.copy(memory, slot._memory)

    def _take(self, latest: bool) -> RingFrame | None:
        frame = self._native.take(latest)
        return RingFrame(frame) if frame.is_held() else None

    def take_next(self) -> RingFrame | None:
        """The oldest frame not yet taken; with none, the last one again, or else None."""
        return self._take(latest=False)

    def take_latest(self) -> RingFrame | None:
        """As `take_next`, but skips to the newest."""
        return self._take(latest=True)

    def wait_for_slot(self, timeout: float | None = None) -> bool:
        """Waits for a free slot, or `timeout` seconds; returns whether there is one.

        It raises `RuleError` once the ring is closed, also while it waits.
        """
        return _wait(self._native.wait_for_slot, timeout)

    def wait_for_frame(self, timeout: float | None = None) -> bool:
        """As `wait_for_slot`, for a frame that has not been taken."""
        return _wait(self._native.wait_for_frame, timeout)

    def resize(self, shape: Shape) -> None:
        """Sets the shape of later frames. Those already written keep theirs."""
        dims = parse_shape(shape)
        with self._shaping:
            self._native.resize(size_in_bytes(dims, self._dtype))
            self._shape = dims

    def close(self) -> None:
        """Frees the slots now, on any thread. It raises while this thread is writing one.

        A frame that is held, and a slot that another thread is writing, last until given back.
        """
        self._native.close()
        self._spares = []

    def __enter__(self) -> "Ring":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def free_slots(self) -> int:
        return self._native.counts()[0]

    @property
    def waiting_frames(self) -> int:
        """Frames published and not yet taken."""
        return self._native.counts()[1]

    @property
    def dropped_frames(self) -> int:
        """Frames published and never to be taken."""
        return self._native.counts()[2]

    def __repr__(self) -> str:
        return f"<lightwell.gl.Ring of {self._dtype} {self._shape} for {self.device}>"
