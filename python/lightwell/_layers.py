"""Handles to what a figure draws. A call that raises changes nothing."""

import numbers
import threading
from typing import Any

from . import _native
from ._colors import Colormap, parse_colormap
from ._errors import ArgumentError, Error
from ._intake import ArrayLike, borrow, guard_against_owner

Arrays = tuple[_native.Memory | None, ...]


def borrow_pair(first: ArrayLike, second: ArrayLike) -> Arrays:
    return borrow(first), None if second is None else borrow(second)


def is_complex(memory: _native.Memory | None) -> bool:
    return memory is not None and memory.dtype.startswith("complex")


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) or getattr(value, "shape", None) == ()


def borrow_points(x: ArrayLike, y: ArrayLike, c: ArrayLike, size: ArrayLike) -> Arrays:
    sizes, colors = (None if array is None else borrow(array) for array in (size, c))
    has_channels = colors is not None and len(colors.shape) > 1
    return *borrow_pair(x, y), sizes, *((None, colors) if has_channels else (colors, None))


class Layer:
    """Something that a figure draws from arrays."""

    _native_type: Any

    def __init__(self, axes: _native.Axes, arrays: Arrays, options: dict[str, Any]) -> None:
        copy = options["copy"]
        self._keeps_picture = isinstance(copy, str)
        self._copies = copy is None or bool(copy)
        self._prepare(arrays)
        self._native = self._native_type.add(axes, arrays, options)
        #: The arrays that it reads for each frame.
        self._borrowed: Arrays = () if self._copies else arrays
        self._lock = threading.RLock()

    def _prepare(self, arrays: Arrays) -> None:
        first: Any = arrays[0]
        #: Its last array came by DLPack, which hides the stream that the job works on.
        self._hides_stream: bool = first.waits_on_release
        #: Or it came on a stream that is not CUDA's default.
        self._has_own_stream: bool = (first.stream or 0) > 1
        if not self._copies:
            for memory in filter(None, arrays):
                guard_against_owner(memory)

    def _set(self, arrays: Arrays) -> None:
        self._prepare(arrays)
        if self._copies:
            self._native.update(arrays)
            return
        # With two threads, the arrays that are held must be those that were set last.
        with self._lock:
            # Ctrl-C may come just after the layer has taken the new ones.
            old, self._borrowed = self._borrowed, self._borrowed + arrays
            try:
                self._native.update(arrays)
            except (Error, TypeError):
                self._borrowed = old
                raise
            self._borrowed = arrays

    def __repr__(self) -> str:
        keeping = "picture" if self._keeps_picture else "copied" if self._copies else "borrowed"
        return f"<lightwell.{type(self).__name__}, {keeping}>"


class _Colored(Layer):
    def set_cmap(self, cmap: Colormap) -> None:
        """Takes a name, a table of colours or a matplotlib colormap."""
        self._native.set_cmap(parse_colormap(cmap))

    def set_clim(self, vmin: float | None = None, vmax: float | None = None) -> None:
        """Sets the values at the colormap's ends. None follows the data."""
        self._native.set_clim(vmin, vmax)


class Image(_Colored):
    """From `Axes.image`."""

    _native_type = _native.layer_types["image"]

    def __init__(self, axes: _native.Axes, arrays: Arrays, options: dict[str, Any]) -> None:
        if is_complex(arrays[0]) and options["kind"] == "auto":
            options["kind"] = "complex"
        self._is_complex = options["kind"] == "complex"
        if is_complex(arrays[0]):
            options["channel_axis"] = "last"
        super().__init__(axes, self._checked(arrays[0]), options)

    def _checked(self, memory: Any) -> Arrays:
        if is_complex(memory):
            if not self._is_complex:
                raise TypeError(f"this image shows real numbers, and the array is {memory.dtype}")
            if len(memory.shape) != 2:
                raise ArgumentError(f"a complex image has 2 dimensions, not shape {memory.shape}")
        return (memory,)

    def update(self, x: ArrayLike) -> None:
        """Shows another array, of any shape, element type or device. A snapshot does not wait."""
        self._set(self._checked(borrow(x)))

    def get_clim(self) -> tuple[float, float] | None:
        """The values at the colormap's ends, if any. Where they follow a GPU's data, this waits."""
        clim: tuple[float, float] | None = self._native.clim()
        return clim


class Scatter(_Colored):
    """From `Axes.scatter`."""

    _native_type = _native.layer_types["scatter"]

    def update(
        self, x: ArrayLike, y: ArrayLike = None, *, c: ArrayLike = None, size: ArrayLike = None
    ) -> None:
        """Shows other points, in any number, in place of all the arrays given before."""
        self._set(borrow_points(x, y, c, size))


class Line(Layer):
    """From `Axes.line`."""

    _native_type = _native.layer_types["line"]

    def update(self, x: ArrayLike, y: ArrayLike = None) -> None:
        """Shows other samples: `update(y)` or `update(x, y)`."""
        self._set(borrow_pair(x, y))


class Arrows(Layer):
    """From `Axes.arrows`."""

    _native_type = _native.layer_types["arrows"]

    def update(self, u: ArrayLike, v: ArrayLike = None) -> None:
        """Shows another field."""
        self._set(borrow_pair(u, v))


class Histogram(Layer):
    """From `Axes.histogram`."""

    _native_type = _native.layer_types["histogram"]

    def update(self, x: ArrayLike) -> None:
        """Counts another array."""
        self._set((borrow(x),))

    def bins(self) -> tuple[list[int], list[float]]:
        """The counts and the edges, as `numpy.histogram` gives them. On a GPU, this waits."""
        counts, edges = self._native.bins()
        return counts, edges


class Text:
    """From `Axes.text`."""

    def __init__(self, native: _native.Text) -> None:
        self._native = native

    def update(self, text: str) -> None:
        """Changes the words. They appear with the updates made before them."""
        self._native.update(text)

    def __repr__(self) -> str:
        return "<lightwell.Text>"
