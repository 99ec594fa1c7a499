"""CUDA contexts for PyCUDA, and waits."""

import atexit
import contextlib
import ctypes
import functools
import importlib
import threading
from collections.abc import Iterator
from typing import Any

from .. import _errors as lightwell_errors
from ..gl import Context, _opengl
from . import _cuda, _errors


def _require_gl(function: str) -> Context:
    try:
        return Context.current()
    except lightwell_errors.Error as error:
        raise _errors.translate(function, error) from None


def _push_primary(device: Any) -> Any:
    context = device.retain_primary_context()
    context.push()
    return context


class _Pushed:
    """PyCUDA aborts the process if a thread ends with a context on its stack."""

    def __init__(self, context: Any) -> None:
        self._context, self._stack = context, _errors.driver.Context

    def pop(self) -> None:
        context, self._context = self._context, None
        if context is not None and self._stack.get_current() == context:
            self._stack.pop()

    __del__ = pop


_this_thread = threading.local()


def _pop_when_the_thread_ends(context: Any) -> None:
    pushed = _Pushed(context)
    if threading.current_thread() is threading.main_thread():
        atexit.register(pushed.pop)
    else:
        vars(_this_thread).setdefault("pushed", []).append(pushed)


def ensure_context() -> Any:
    """PyCUDA's current context. With none it pushes the primary, which torch and CuPy use too."""
    driver = _errors.driver
    if driver is None:
        return None
    driver.init()
    if (current := driver.Context.get_current()) is not None:
        return current
    context = importlib.import_module("pycuda.tools").make_default_context(_push_primary)
    _pop_when_the_thread_ends(context)
    return context


@functools.cache
def _primary(device: int) -> Any:
    """Kept for good, as PyCUDA disturbs the thread's context when it drops one of these."""
    _errors.driver.init()
    return _errors.driver.Device(device).retain_primary_context()


class ArrayOwner:
    """Makes arrays in a CUDA context, whatever is on PyCUDA's stack, and on any thread.

    They are PyCUDA's own if it loads, as its copies and surface references take no other kind.
    """

    def __init__(self, context: _cuda.Context) -> None:
        self._context = context
        theirs = None if _errors.driver is None else _errors.driver.Context.get_current()
        self._theirs = theirs if theirs is not None and theirs.handle == context.handle else None

    def _for_pycuda(self) -> Any:
        """PyCUDA wants one of its contexts to answer for each array, and any will do."""
        return _primary(self._context.device) if self._theirs is None else self._theirs

    @contextlib.contextmanager
    def _on_pycudas_stack(self) -> Iterator[None]:
        before, context = _cuda.current(), self._for_pycuda()
        context.push()
        try:
            yield
        finally:
            context.pop()
            if _cuda.current() != before:  # PyCUDA puts back only what it knows of.
                _cuda.call("cuCtxSetCurrent", ctypes.c_void_p(before))

    def ensure_current(self) -> None:
        """Gives a thread with no CUDA context the arrays' own, so that PyCUDA can copy them."""
        if _errors.driver is not None and _cuda.current() is None:
            context = self._for_pycuda()
            if context.handle == self._context.handle and self._context.is_alive:
                context.push()
                _pop_when_the_thread_ends(context)

    def make(self, layout: _cuda.Descriptor) -> Any:
        driver = _errors.driver
        if driver is None:
            with self._context:
                return _cuda.Array(layout, self._context)
        descriptor = driver.ArrayDescriptor3D()
        for name in ("width", "height", "depth", "num_channels", "flags"):
            setattr(descriptor, name, getattr(layout, name))
        descriptor.format = driver.array_format.values[layout.format]
        with self._on_pycudas_stack(), self._context:
            array = driver.Array(descriptor)
        array.free = lambda: None  # As with the real module's, which owns no memory.
        return array

    def free(self, arrays: dict[Any, Any]) -> None:
        """Empties `arrays`. On its own, PyCUDA frees them only on the thread of their context."""
        if arrays and _errors.driver is not None and self._context.is_alive:
            with self._on_pycudas_stack():
                arrays.clear()
        arrays.clear()


def init() -> None:
    """Optional. Checks for an OpenGL context, and gives PyCUDA a CUDA context if it has none."""
    _require_gl("cuGLInit")
    ensure_context()


def make_context(dev: Any = None, flags: int = 0, *, device: Any = None) -> Any:
    """A new `pycuda.driver.Context` on the device, pushed on PyCUDA's stack."""
    if (dev is None) == (device is None):
        raise TypeError("make_context takes one device, as dev or as device")
    if _errors.driver is None:
        reason = "PyCUDA does not load; with torch or CuPy, there is no need to make a context"
        raise _errors.failure("cuGLCtxCreate", reason, _errors.RuntimeError)
    chosen = device if dev is None else dev
    if isinstance(chosen, int):
        _errors.driver.init()
        chosen = _errors.driver.Device(chosen)
    return chosen.make_context(flags)


def gl_sync() -> None:
    """Waits for the current OpenGL context's work. `map` and `unmap` order both sides without."""
    _require_gl("glFinish")
    _opengl.library().glFinish()


def cuda_gl_sync() -> None:
    """Waits for the current CUDA context's work, and for OpenGL's."""
    with _cuda.Context(max(_require_gl("glFinish")._native.device(), 0)):
        _cuda.call("cuCtxSynchronize")
    gl_sync()
