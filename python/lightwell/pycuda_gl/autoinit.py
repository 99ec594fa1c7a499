"""Importing this gives PyCUDA a context. Without PyCUDA, `context` and `device` are None."""

# Absolute, as this file is also loaded as pycuda.gl.autoinit.
from lightwell.pycuda_gl._contexts import ensure_context

context = ensure_context()
device = None if context is None else context.get_device()
