"""A window's next frame, while the user draws it."""

import sys
from typing import TYPE_CHECKING, Any

from . import _native
from ._array import allocate
from ._dtypes import TYPE_STRINGS
from ._errors import RuleError
from ._streams import CPU, current_stream
from .gl._mapping import Mapping

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._window import Window


class WindowFrame(Mapping):
    """The pixels from `Window.next_frame`: RGBA of shape (H, W, 4), with row 0 at the top.

    A Numba kernel takes it as it is, and so do `torch.from_dlpack` and `cupy.from_dlpack`. On the
    CPU, index it or call `numpy.asarray`. Write all of it, as it starts with an older frame.
    """

    __slots__ = ("_has_named_stream", "_shape", "_window")

    def __init__(
        self, window: "Window", mapped: Any, stream: int | None, has_named_stream: bool
    ) -> None:
        self._window, self._has_named_stream = window, has_named_stream
        super().__init__(window._place, mapped, stream, "overwrite")
        self._needs_context = False  # The window makes its context current whenever it needs to.

    def _open(self) -> None:
        width, height = self._window.size
        self._shape = height, width, 4
        layout = self._window.dtype, self._shape
        if isinstance(self._held, Unmapped):
            self._memory = allocate(*layout, self._device)
        else:
            self._open_buffer(*layout, 0, False)

    def _ended(self) -> Exception:
        return RuleError(
            "this frame's block has ended; take the window's next frame [use_after_unmap]",
            "use_after_unmap",
        )

    def _write_back(self) -> None:
        _native.copy(self._memory, self._real)

    def _end(self, keep_changes: bool) -> None:
        window = self._window
        with window._lock:
            mapped, is_whole = self._live(), False
            try:
                # A window that has closed has taken its buffers with it.
                if window.is_open:
                    (self._collect if self._has_named_stream else self._settle)(keep_changes)
                    is_whole = keep_changes
            finally:
                self._forget()
                window._native.publish(mapped) if is_whole else mapped.abandon()

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        memory = self._contents()
        if self._device == CPU:
            raise AttributeError("the frame is on the CPU")
        # If this named a stream, Numba and CuPy would make the host wait for it. Instead, the
        # streams that they are likely to use are ordered with the frame's.
        if not self._has_named_stream:
            for stream in {0, current_stream(self._device) or 0} - {self._stream}:
                self._lend(memory, stream)
        return {
            "version": 3,
            "shape": self._shape,
            "strides": None,
            "typestr": TYPE_STRINGS[self._window._dtype],
            "data": (memory.address, False),
            "stream": None,
        }

    @property
    def _numba_type_(self) -> object:
        # Without this, each launch of a kernel would export the frame once more to learn its type.
        window = self._window
        if window._type_in_numba is None:
            cuda = sys.modules.get("numba.cuda")
            if cuda is None or self._device == CPU or self._held is None:
                raise AttributeError("_numba_type_")
            window._type_in_numba = cuda.as_cuda_array(self)._numba_type_
        return window._type_in_numba

    def _require_cpu(self) -> None:
        if self._device != CPU:
            raise TypeError(
                f"the frame is on {self.device}; write it with a kernel, or for NumPy open the "
                "window with device='cpu'"
            )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "NDArray[Any]":
        self._require_cpu()
        return super().__array__(dtype, copy)

    def __getitem__(self, index: Any) -> Any:
        self._require_cpu()
        return self.numpy()[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._require_cpu()
        self.numpy()[index] = value

    def __repr__(self) -> str:
        if self._held is None:
            return "<lightwell.WindowFrame, ended>"
        return f"<lightwell.WindowFrame {self.dtype} {self.shape} on {self.device}>"


class Unmapped:
    """Stands in for the mapping of a frame whose window was lost just as it was asked for."""

    def __init__(self, device: int) -> None:
        self._device = device

    def device(self) -> int:
        return self._device

    def abandon(self) -> None:
        pass
