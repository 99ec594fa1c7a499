"""What a layer makes of a masked array, so that its other elements show as they would unmasked."""

import functools
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from . import _pandas
from ._native import Memory
from ._protocols import as_temporary, from_buffer
from ._sequences import stack_masked


def _is_masked_type(kind: type) -> bool:
    return issubclass(kind, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ()))


@functools.lru_cache(maxsize=256)
def _unwrapper_for(kind: type) -> Callable[[Any], Any] | None:
    """None for a type that never holds a mask, which is asked at each update."""
    if _pandas.is_pandas_type(kind):
        return _pandas.values_if_missing
    if issubclass(kind, (list, tuple, deque)):
        return stack_masked
    return (lambda x: x) if _is_masked_type(kind) else None


def may_hold_mask(kind: type) -> bool:
    return _unwrapper_for(kind) is not None


def masked_numbers(x: Any) -> Any:
    """NumPy's masked array of numbers that `x` is or stands for; else None."""
    kind: type = type(x)
    unwrap = _unwrapper_for(kind)
    if unwrap is None or not _is_masked_type(type(x := unwrap(x))):
        return None
    return x if x.dtype.kind in "biufc" and x.dtype.isbuiltin != 2 else None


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
        # White must stay white, as `full_brightness` has it for each type.
        floats /= 65535 if masked.dtype.name == "uint16" else 255
    floats[numpy.ma.getmaskarray(masked)] = numpy.nan
    return floats
