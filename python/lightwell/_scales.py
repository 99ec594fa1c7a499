"""The scales of a panel's axes."""

from . import _native


class Scales:
    """An axis has the scale that the program chose, or else "date" once it has been given dates."""

    def __init__(self, native: _native.Axes) -> None:
        self._native = native
        self._chosen: dict[str, str] = {}
        self._dated: set[str] = set()
        self._in_use = "linear", "linear"

    def _apply(self, chosen: dict[str, str], dated: set[str], named: str = "") -> None:
        x, y = (chosen.get(axis, "date" if axis in dated else "linear") for axis in "xy")
        # Setting them ends the user's zoom, so only a change does that, or the program's own call.
        if (x, y) != self._in_use or named:
            # Another panel may have set the scale of an axis that they share.
            old_x, old_y = self._native.scales()
            self._native.set_scales(
                x if x != self._in_use[0] or named == "x" else old_x,
                y if y != self._in_use[1] or named == "y" else old_y,
            )
        self._chosen, self._dated, self._in_use = chosen, dated, (x, y)

    def choose(self, axis: str, scale: str) -> None:
        self._apply(self._chosen | {axis: scale}, self._dated, axis)

    def note_dates(self, axes: str) -> None:
        """These axes, as in "x" or "xy", have been given dates."""
        if not self._dated.issuperset(axes):
            self._apply(self._chosen, self._dated.union(axes))

    def forget_dates(self, but_for: str) -> None:
        if not self._dated.issubset(but_for):
            self._apply(self._chosen, self._dated.intersection(but_for))
