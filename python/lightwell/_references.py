"""Lines and spans across a panel. They hold no array."""

from typing import TYPE_CHECKING, Any

from . import _native
from ._colors import parse_color
from ._dates import parse_places
from ._layers import _Shown

if TYPE_CHECKING:
    from ._axes import Coordinate, PanelState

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
        self, panel: "PanelState", axis: str, place: "Coordinate", options: dict[str, Any]
    ) -> None:
        (number,), dated = _numbers(axis, place)
        self._axis = axis
        self._native = _native.ReferenceLine.add(
            panel.native, axis == "x", number, _parsed(options)
        )
        panel.scales.note_dates(dated)

    def update(self, place: "Coordinate") -> None:
        """Moves it to another number or date."""
        self._native.update(*_numbers(self._axis, place)[0])

    def __repr__(self) -> str:
        return "<lightwell.ReferenceLine>"


class ReferenceSpan(_Reference):
    """From `Axes.hspan` and `Axes.vspan`."""

    def __init__(
        self, panel: "PanelState", axis: str, edges: tuple[Any, Any], options: dict[str, Any]
    ) -> None:
        numbers, dated = _numbers(axis, *edges)
        self._axis = axis
        self._native = _native.ReferenceSpan.add(
            panel.native, axis == "x", numbers, _parsed(options)
        )
        panel.scales.note_dates(dated)

    def update(self, low: "Coordinate", high: "Coordinate") -> None:
        """Moves its edges to other numbers or dates."""
        self._native.update(_numbers(self._axis, low, high)[0])

    def __repr__(self) -> str:
        return "<lightwell.ReferenceSpan>"
