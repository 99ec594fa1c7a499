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


def rewrite_first_byte(buffer: int, scratch: int) -> None:
    """Makes OpenGL notice that the buffer has changed. It needs OpenGL 4.5.

    After one glGetBufferSubData, NVIDIA's driver answers the next from a copy on the host until
    OpenGL itself writes the buffer. A semaphore, a barrier and glFinish all leave that copy alone.
    """
    copy, start, size = library().glCopyNamedBufferSubData, ctypes.c_ssize_t(0), ctypes.c_ssize_t(1)
    copy(buffer, scratch, start, start, size)
    copy(scratch, buffer, start, start, size)
