"""What a layer makes of a masked array, so that its other elements show as they would unmasked."""

import sys
from collections import deque
from typing import Any

from . import _pandas
from ._native import Memory
from ._protocols import as_temporary, from_buffer
from ._sequences import stack_masked


def masked_numbers(x: Any) -> Any:
    """NumPy's masked array of numbers that `x` is or stands for; else None."""
    kind: type = type(x)
    if _pandas.is_pandas_type(kind):
        x = _pandas.values_of(x)
    elif isinstance(x, (list, tuple, deque)):
        x = stack_masked(x)
    is_masked = isinstance(x, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ()))
    return x if is_masked and x.dtype.kind in "biufc" and x.dtype.isbuiltin != 2 else None


def _as_floats(masked: Any) -> Any:
    """A copy in the type that the kernels compute with, whose own order of bytes is native."""
    import numpy

    return numpy.array(masked.data, numpy.promote_types(masked.dtype, "float32"), order="C")


def marked_picture(masked: Any) -> Memory:
    """As `ArrayView::masked_dtype` describes."""
    import numpy

    floats = _as_floats(masked)
    floats[numpy.ma.getmaskarray(masked)] = numpy.frombuffer(
        b"\xff" * floats.itemsize, floats.dtype
    )
    memory = as_temporary(from_buffer(floats))
    memory.mark_masked(masked.real.dtype.name)
    return memory


def point_colors(masked: Any) -> Any:
    """Values or channels, with NaN for those that are masked."""
    import numpy

    kind = masked.dtype.kind
    if kind in "fc":
        return masked
    floats = _as_floats(masked)
    if floats.ndim > 1 and kind != "b":
        floats /= 65535 if masked.dtype.name == "uint16" else 255
    floats[numpy.ma.getmaskarray(masked)] = numpy.nan
    return floats
