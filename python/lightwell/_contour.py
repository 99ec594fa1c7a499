"""Contours of a scalar field."""

import numbers
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from . import _native
from ._aliases import Copy, Extent
from ._colors import Color, Colormap
from ._intake import ArrayLike
from ._layers import Layer
from ._operands import Operands, is_complex, take_picture
from ._panel import Panel

Levels: TypeAlias = int | float | Iterable[float]


def _parse_levels(levels: Any) -> int | list[Any]:
    # One call, as an array on a GPU would wait for each of its elements.
    levels = levels.tolist() if hasattr(levels, "tolist") else levels
    if isinstance(levels, (bool, str, bytes)) or not isinstance(levels, (numbers.Real, Iterable)):
        raise TypeError(f"levels is a count or a list of numbers, not {type(levels).__name__}")
    if isinstance(levels, int):
        return levels
    return list(levels) if isinstance(levels, Iterable) else [levels]


def _take_field(field: ArrayLike) -> Operands:
    operands = take_picture(field)
    if is_complex(operands.arrays[0]):
        raise TypeError("contours need real numbers, and these are complex")
    return operands


class Contour(Layer):
    """From `Axes.contour`."""

    _native_type = _native.layer_types["contour"]

    def update(self, field: ArrayLike) -> None:
        """Shows another field, of any size, element type or device."""
        self._set(_take_field(field))

    def set_levels(self, levels: Levels) -> None:
        """Takes a count or a list, as `Axes.contour` does."""
        self._native.set_levels(_parse_levels(levels))

    def get_levels(self) -> list[float]:
        """The levels, in ascending order. Where they follow a GPU's data, this waits."""
        levels: list[float] = self._native.levels()
        return levels


class ContourMethods(Panel):
    def contour(
        self,
        field: ArrayLike,
        levels: Levels = 10,
        *,
        filled: bool = False,
        extent: Extent | None = None,
        origin: Literal["upper", "lower"] = "upper",
        width: float = 1,
        color: Color | None = None,
        cmap: Colormap = None,
        vmin: float | None = None,
        vmax: float | None = None,
        marks: bool = True,
        alpha: float = 1,
        label: str = "",
        copy: Copy = True,
    ) -> Contour:
        """Adds the contours of a field of shape (H, W), which lies where an image of it would.

        `levels` is a list of values, or an integer for at most so many round ones between `vmin`
        and `vmax`. `filled` shows the bands between them in place of lines. They are coloured by
        value, unless they have a `color` or are lines over an image or bands. In one colour they
        put `marks` on the bar of what is underneath: turn those off if that is another quantity.
        """
        levels = _parse_levels(levels)
        return self._add(Contour, _take_field(field), locals())
