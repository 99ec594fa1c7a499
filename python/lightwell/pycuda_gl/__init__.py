"""A replacement for `pycuda.gl`, which packaged builds of PyCUDA lack.

Import it in place of that module, call `install()` before importing that, or run a program as it is
with `python -m lightwell.pycuda_gl script.py`. It also works without PyCUDA.
"""

import importlib
import importlib.machinery
import importlib.util
import sys

from ._contexts import cuda_gl_sync, gl_sync, init, make_context
from ._errors import Error, LaunchError, LogicError
from ._errors import MemoryError as MemoryError
from ._errors import RuntimeError as RuntimeError
from ._errors import driver as _driver
from ._flags import graphics_map_flags, graphics_register_flags
from ._objects import (
    BufferObject,
    BufferObjectMapping,
    DevicePointer,
    RegisteredBuffer,
    RegisteredImage,
    RegisteredMapping,
    RegisteredObject,
)

# MemoryError and RuntimeError are left out, so that `import *` does not hide the built-in ones.
__all__ = [
    "BufferObject",
    "BufferObjectMapping",
    "DevicePointer",
    "Error",
    "LaunchError",
    "LogicError",
    "RegisteredBuffer",
    "RegisteredImage",
    "RegisteredMapping",
    "RegisteredObject",
    "cuda_gl_sync",
    "gl_sync",
    "graphics_map_flags",
    "graphics_register_flags",
    "init",
    "install",
    "make_context",
    "register_buffer_object",
    "register_image",
    "unregister_buffer_object",
    "unregister_image",
]


def register_buffer_object(buffer_id: object, flags: int = 0) -> RegisteredBuffer:
    """The same as `RegisteredBuffer`."""
    return RegisteredBuffer(buffer_id, flags)


def register_image(image_id: object, target: int, flags: int = 0) -> RegisteredImage:
    """The same as `RegisteredImage`."""
    return RegisteredImage(image_id, target, flags)


def _unregister(keyword: str, *objects: RegisteredObject | None) -> None:
    given = [each for each in objects if each is not None]
    if len(given) != 1:
        raise TypeError(f"give one object to unregister, as obj or as {keyword}")
    given[0].unregister()


def unregister_buffer_object(
    obj: RegisteredObject | None = None, *, registered_buffer: RegisteredObject | None = None
) -> None:
    """The same as its `unregister`. It goes by either name."""
    _unregister("registered_buffer", obj, registered_buffer)


def unregister_image(
    obj: RegisteredObject | None = None, *, registered_image: RegisteredObject | None = None
) -> None:
    """The same as its `unregister`. It goes by either name."""
    _unregister("registered_image", obj, registered_image)


def install() -> None:
    """Makes `import pycuda.gl` and `import pycuda.gl.autoinit` find this module."""
    try:
        pycuda = importlib.import_module("pycuda")
    except ImportError:
        spec = importlib.machinery.ModuleSpec("pycuda", None, is_package=True)
        pycuda = sys.modules["pycuda"] = importlib.util.module_from_spec(spec)
    vars(pycuda)["gl"] = sys.modules["pycuda.gl"] = sys.modules[__name__]
    if _driver is not None:
        _driver.have_gl_ext = lambda: True
