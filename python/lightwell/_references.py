"""Lines and spans across a panel. They hold no array."""

from typing import Any

from . import _native
from ._aliases import Coordinate, Dashes
from ._colors import Color, parse_color
from ._dates import parse_places
from ._layers import _Shown
from ._panel import Panel, PanelState

_DLPACK_CUDA = 2, 13  # Device memory, and managed memory.


def _numbers(axis: str, *places: Any) -> tuple[Any, str]:
    """As `parse_places`, for places on one axis."""
    for place in places:
        if hasattr(place, "__dlpack_device__") and place.__dlpack_device__()[0] in _DLPACK_CUDA:
            raise TypeError(
                f"{axis} must be a number on the host, and it is on a GPU; pass float() of it, "
                "which waits for the GPU"
            )
    return parse_places(places, axis * len(places))


def _parsed(options: dict[str, Any]) -> dict[str, Any]:
    return {**options, "color": parse_color(options["color"])}


class _Reference(_Shown):
    def remove(self) -> None:
        """Takes it out of its figure for good."""
        self._native.remove()


class ReferenceLine(_Reference):
    """From `Axes.hline` and `Axes.vline`."""

    def __init__(
        self, panel: PanelState, axis: str, place: Coordinate, options: dict[str, Any]
    ) -> None:
        (number,), dated = _numbers(axis, place)
        self._axis = axis
        self._native = _native.ReferenceLine.add(
            panel.native, axis == "x", number, _parsed(options)
        )
        panel.scales.note_dates(dated)

    def update(self, place: Coordinate) -> None:
        """Moves it to another number or date."""
        self._native.update(*_numbers(self._axis, place)[0])

    def __repr__(self) -> str:
        return "<lightwell.ReferenceLine>"


class ReferenceSpan(_Reference):
    """From `Axes.hspan` and `Axes.vspan`."""

    def __init__(
        self, panel: PanelState, axis: str, edges: tuple[Any, Any], options: dict[str, Any]
    ) -> None:
        numbers, dated = _numbers(axis, *edges)
        self._axis = axis
        self._native = _native.ReferenceSpan.add(
            panel.native, axis == "x", numbers, _parsed(options)
        )
        panel.scales.note_dates(dated)

    def update(self, low: Coordinate, high: Coordinate) -> None:
        """Moves its edges to other numbers or dates."""
        self._native.update(_numbers(self._axis, low, high)[0])

    def __repr__(self) -> str:
        return "<lightwell.ReferenceSpan>"


class ReferenceMethods(Panel):
    def hline(
        self,
        y: Coordinate,
        *,
        width: float = 1,
        color: Color | None = None,
        alpha: float = 1,
        dashes: Dashes = "solid",
        label: str = "",
    ) -> ReferenceLine:
        """Adds a horizontal line across the axes. Limits that follow the data include it."""
        return ReferenceLine(self._state, "y", y, locals())

    def vline(
        self,
        x: Coordinate,
        *,
        width: float = 1,
        color: Color | None = None,
        alpha: float = 1,
        dashes: Dashes = "solid",
        label: str = "",
    ) -> ReferenceLine:
        """As `hline`, for a vertical line."""
        return ReferenceLine(self._state, "x", x, locals())

    def hspan(
        self,
        low: Coordinate,
        high: Coordinate,
        *,
        color: Color | None = None,
        alpha: float = 0.15,
        label: str = "",
    ) -> ReferenceSpan:
        """Shades the axes between two values of y, of which either may be infinite."""
        return ReferenceSpan(self._state, "y", (low, high), locals())

    def vspan(
        self,
        low: Coordinate,
        high: Coordinate,
        *,
        color: Color | None = None,
        alpha: float = 0.15,
        label: str = "",
    ) -> ReferenceSpan:
        """As `hspan`, between two values of x."""
        return ReferenceSpan(self._state, "x", (low, high), locals())
