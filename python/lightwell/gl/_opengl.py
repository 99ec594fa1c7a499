"""The few calls of OpenGL that the package makes itself."""

import ctypes
import functools


@functools.cache
def library() -> ctypes.CDLL:
    """Its functions go to whichever context is current, of EGL or GLX."""
    try:
        return ctypes.CDLL("libOpenGL.so.0")
    except OSError:
        return ctypes.CDLL("libGL.so.1")
