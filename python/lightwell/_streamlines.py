"""The streamlines of a vector field."""

from typing import Literal

from . import _native
from ._aliases import Copy, Extent
from ._colors import Color, Colormap
from ._intake import ArrayLike
from ._layers import Layer
from ._operands import take_pair
from ._panel import Panel


class Streamlines(Layer):
    """From `Axes.streamlines`."""

    _native_type = _native.layer_types["streamlines"]

    def update(self, u: ArrayLike, v: ArrayLike = None) -> None:
        """Shows another field."""
        self._set(take_pair(u, v))


class StreamlineMethods(Panel):
    def streamlines(
        self,
        u: ArrayLike,
        v: ArrayLike = None,
        *,
        extent: Extent | None = None,
        origin: Literal["upper", "lower"] = "upper",
        spacing: float = 24,
        width: float = 1.5,
        head_size: float = 1,
        color: Color | None = None,
        cmap: Colormap = None,
        vmin: float | None = None,
        vmax: float | None = None,
        alpha: float = 1,
        label: str = "",
        copy: Copy = True,
    ) -> Streamlines:
        """Adds lines that follow a vector field, about `spacing` apart, with arrowheads.

        The field is given as for `arrows`, and lies where an image of its shape would. So row 0 is
        at the top of an `extent`: a field from `meshgrid` needs `origin="lower"`.
        `head_size` scales the arrowheads, and 0 leaves them out. A `cmap` colours by speed.
        """
        return self._add(Streamlines, take_pair(u, v), locals())
