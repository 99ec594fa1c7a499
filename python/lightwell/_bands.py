"""Bands between two lines."""

import array
import numbers

from . import _native
from ._intake import ArrayLike
from ._layers import Layer
from ._operands import Operands


def _edge(values: ArrayLike) -> ArrayLike:
    """A number becomes an array with no axes, which stands for every sample."""
    if not isinstance(values, numbers.Real):
        return values
    return memoryview(array.array("d", [float(values)])).cast("B").cast("d", ())


def take_band(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Operands:
    """The arrays are x, low and high; or without `high`, the first two are low and high."""
    if low is None:
        raise TypeError("a band takes (x, low, high) or (low, high), and low is None")
    if high is None:
        return Operands((_edge(x), _edge(low)), ("y", "y"))
    return Operands((x, _edge(low), _edge(high)), ("x", "y", "y"))


class Band(Layer):
    """From `Axes.band`."""

    _native_type = _native.Band

    def update(self, x: ArrayLike, low: ArrayLike, high: ArrayLike = None) -> None:
        """Shows other samples: `update(x, low, high)` or `update(low, high)`."""
        self._set(take_band(x, low, high))
