"""A window for pixels of the user's own."""

import atexit
import os
import threading
import weakref
from typing import Any, TypeVar

from . import _native
from ._array import Array
from ._dtypes import parse_dtype
from ._errors import ArgumentError, Error, MisuseError, UnavailableError, warn
from ._events import Handlers, KeyHandler, MouseHandler, check_handler
from ._streams import CPU, parse_device
from ._window_frame import Unmapped, WindowFrame
from .gl._shared import Routed

Self = TypeVar("Self", bound="Window")

_windows: "weakref.WeakSet[Window]" = weakref.WeakSet()


@atexit.register
def _keep_daemon_threads_out() -> None:
    # None may be in a driver while that shuts down. One that is in a handler may never return.
    for window in list(_windows):
        window._lock.acquire(timeout=1)


def _disown_in_forked_child() -> None:
    # As for views, the drivers' exit handlers and the display's connection are the parent's.
    if _windows:
        _native.skip_inherited_exit_handlers()
    for window in _windows:
        window._is_inherited, window._lock = True, threading.RLock()


os.register_at_fork(after_in_child=_disown_in_forked_child)


def _default_device() -> int:
    if _native.best_device() == CPU:
        return CPU
    # Numba and PyCUDA say which GPU they use only by making its context current.
    return parse_device("cuda") or _native.Window.current_gpu()


class Window:
    """A window that shows pixels which your own kernels write in place. Your loop drives it.

        window = lightwell.Window((800, 600), title="Waves")
        while window.is_open:
            with window.next_frame() as pixels:
                shade[blocks, threads](field, pixels)
            window.present()

    `size` is the frames' (width, height). They are scaled to fit the window; or with
    `resize_frames` they take its size in the screen's own pixels, and change with it. `dtype` is
    "uint8", or "float16" from 0 to 1. `device` holds the frames: by default the current GPU, or
    the CPU if there is none. A `headless` window needs no display, and has `read`.
    """

    def __init__(
        self,
        size: tuple[int, int],
        title: str = "",
        *,
        dtype: object = "uint8",
        device: object = None,
        vsync: bool = True,
        fullscreen: bool = False,
        headless: bool = False,
        resize_frames: bool = False,
    ) -> None:
        self._dtype, self._vsync = parse_dtype(dtype), bool(vsync)
        ordinal = _default_device() if device is None else parse_device(device)
        if ordinal != CPU:
            _native.device_memory(ordinal)  # Raises now if there is no such GPU.
        options = {"title": title, "dtype": self._dtype, "device": ordinal, "vsync": self._vsync}
        flags = {"fullscreen": fullscreen, "headless": headless, "resize_frames": resize_frames}
        try:
            self._native = _native.Window.open(
                size, options | {name: bool(flag) for name, flag in flags.items()}
            )
        except UnavailableError as error:
            if headless:
                raise
            raise UnavailableError(f"{error}; with headless=True it needs no display") from None
        self._place = Routed(self._native.context(), "cpu" if ordinal == CPU else ordinal)
        self._handlers = Handlers()
        self._native.listen(self._handlers.token)
        # The extension works without the GIL, and a window is for one thread at a time.
        self._lock = threading.RLock()
        self._frame: weakref.ref[WindowFrame] | None = None
        self._type_in_numba: object = None  # Of its frames.
        self._is_inherited = False
        _windows.add(self)

    def _unfinished_frame(self) -> WindowFrame | None:
        frame = self._frame() if self._frame else None
        return frame if frame is not None and frame.is_mapped else None

    def _require_own(self) -> None:
        if self._is_inherited:
            raise MisuseError("the window belongs to the process that this one was forked from")

    def next_frame(self, *, stream: object = None) -> WindowFrame:
        """The next frame, for a `with` block to write. A block that raises shows nothing.

        Your kernels belong on `stream`: by default the one that torch or CuPy has current, or else
        CUDA's default. The frame is ordered on it, and the host does not wait.
        """
        with self._lock:
            self._require_own()
            if stream is not None and self._place._device == CPU:
                raise ArgumentError("the window's frames are on the CPU, so they take no stream")
            order = self._place._stream(None, stream)
            # Ctrl-C can cut a block's end short, and the loop may then be run again.
            if (unfinished := self._unfinished_frame()) is not None:
                warn("the block of the window's last frame has not ended, so that frame is dropped")
                unfinished._end(keep_changes=False)
            taken: list[Any] = []
            try:
                self._take_frame(order, taken)
                frame = WindowFrame(self, taken[0], order, stream is not None)
                frame._open()
            except BaseException:
                for mapped in taken:
                    mapped.abandon()
                raise
            self._frame = weakref.ref(frame)
            return frame

    def _take_frame(self, stream: int | None, taken: list[Any]) -> None:
        was_open = self.is_open
        try:
            # In one step: a mapping that Ctrl-C dropped on the way would show its old contents.
            taken.extend(map(self._native.next_frame, [stream]))
        except Error:
            if self.is_open or not was_open:
                raise
            taken.append(Unmapped(self._place._device))  # The loop ends at its next test.

    def present(self) -> None:
        """Runs the handlers, and shows the latest frame; with no new one, the last again.

        With `vsync` it keeps the screen's pace. It raises what a handler raises. Once the window
        has closed, it does nothing.
        """
        with self._lock:
            if self._is_inherited:
                return
            if self.is_open and self._unfinished_frame() is not None:
                raise MisuseError("the frame is still being drawn; present it after its with block")
            self._native.present()

    def read(self) -> Array:
        """The frame that a headless window last presented, on the CPU. It waits, and is counted."""
        with self._lock:
            self._require_own()
            return Array(self._native.read())

    def close(self) -> None:
        """Closes the window, as the end of its `with` block does. A frame's memory stays valid."""
        with self._lock:
            if not self._is_inherited:
                self._native.close()

    @property
    def is_open(self) -> bool:
        """False once it has closed, and in a forked child. `present` notices a user closing it."""
        return not self._is_inherited and self._native.is_open()

    @property
    def due(self) -> bool:
        """Whether the screen can show a new frame yet, for a loop that is much faster than it."""
        return not self._is_inherited and self._native.due()

    @property
    def size(self) -> tuple[int, int]:
        """(width, height) of its frames, as of the last `next_frame` or `present`."""
        return self._native.size()

    @property
    def dtype(self) -> str:
        return self._dtype

    @property
    def device(self) -> str:
        """The device that holds its frames."""
        return self._place.device

    @property
    def route(self) -> str:
        """How the last frame reached OpenGL, such as "imported". Before the first, it raises."""
        return self._native.route()

    @property
    def vsync(self) -> bool:
        """Whether `present` keeps the screen's pace, if there is a screen. You can set it."""
        return self._vsync

    @vsync.setter
    def vsync(self, enabled: bool) -> None:
        with self._lock:
            self._vsync = bool(enabled)
            self._native.set_vsync(self._vsync)

    @property
    def fullscreen(self) -> bool:
        """Whether it fills the screen. Set it, or press F11. For a headless window, False."""
        return self._native.is_fullscreen()

    @fullscreen.setter
    def fullscreen(self, enabled: bool) -> None:
        with self._lock:
            if self.is_open:
                self._native.set_fullscreen(bool(enabled))

    def set_title(self, title: str) -> None:
        """It shows from the next `present`."""
        with self._lock:
            self._native.set_title(title)

    def on_key(self, handler: KeyHandler) -> KeyHandler:
        """Sets the function that gets each key's press, or with None removes it. It can decorate.

        It runs within `present`. If it returns True, the window does not act on Q, Escape or F11.
        """
        check_handler(handler)
        self._handlers.key = handler
        return handler

    def on_key_release(self, handler: KeyHandler) -> KeyHandler:
        """As `on_key`, for each key's release."""
        check_handler(handler)
        self._handlers.key_release = handler
        return handler

    def on_mouse(self, handler: MouseHandler) -> MouseHandler:
        """As `on_key`, for each `MouseEvent`. A press is on `pixels[int(y), int(x)]`."""
        check_handler(handler)
        self._handlers.mouse = handler
        return handler

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        width, height = self.size
        state = "open" if self.is_open else "closed"
        return f"<lightwell.Window {width}x{height}, {state}, {self.dtype} on {self.device}>"
