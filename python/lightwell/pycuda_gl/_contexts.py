"""CUDA contexts for PyCUDA, and waits."""

import atexit
import importlib
import threading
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


def ensure_context() -> Any:
    """PyCUDA's current context. With none it pushes the primary, which torch and CuPy use too."""
    driver = _errors.driver
    if driver is None:
        return None
    driver.init()
    if (current := driver.Context.get_current()) is not None:
        return current
    context = importlib.import_module("pycuda.tools").make_default_context(_push_primary)
    pushed = _Pushed(context)
    if threading.current_thread() is threading.main_thread():
        atexit.register(pushed.pop)
    else:
        _this_thread.pushed = pushed
    return context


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
