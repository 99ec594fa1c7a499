"""The few calls of OpenGL that the package makes itself."""

import contextlib
import ctypes
import functools


@functools.cache
def library() -> ctypes.CDLL:
    """Its functions go to whichever context is current, of EGL or GLX."""
    for name in ("libOpenGL.so.0", "libGL.so.1"):
        with contextlib.suppress(OSError):
            return ctypes.CDLL(name)
    return ctypes.CDLL("libGLESv2.so.2")
