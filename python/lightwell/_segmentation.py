"""Label maps and stacks of masks."""

from collections.abc import Iterable
from typing import Any

from . import _native
from ._aliases import Copy
from ._colors import Colormap, parse_classes
from ._detections import DetectionLayer, unless_false
from ._intake import ArrayLike
from ._operands import Operands, is_complex
from ._panel import Panel


def _take_masks(x: ArrayLike, classes: ArrayLike) -> Operands:
    operands = Operands((x, unless_false(classes)))
    if is_complex(operands.arrays[0]):
        raise TypeError("masks are labels, bool or real scores, and this array is complex")
    return operands


class Masks(DetectionLayer):
    """From `Axes.masks`."""

    _native_type = _native.Masks
    _owner = "masks'"

    def __init__(self, axes: _native.Axes, operands: Operands, options: dict[str, Any]) -> None:
        options["names"] = parse_classes(options["names"], "names")
        if options["background"] is None:
            options["background"] = -1
        super().__init__(axes, operands, options)

    def update(self, x: ArrayLike, classes: ArrayLike = None) -> None:
        """Shows other masks, in any number and at any resolution. A snapshot does not wait.

        The old classes go with the old masks. `classes=False` says that this is meant.
        """
        self._replace(_take_masks(x, classes), classes=classes)


class MaskMethods(Panel):
    def masks(
        self,
        x: ArrayLike,
        names: Iterable[object] | None = None,
        alpha: float = 0.5,
        background: int | None = 0,
        outline: bool = False,
        *,
        classes: ArrayLike = None,
        threshold: float | None = None,
        cmap: Colormap = None,
        legend: bool = False,
        copy: Copy = True,
    ) -> Masks:
        """Adds a label map (H, W), or a stack (N, H, W) or (N, 1, H, W) of bool or of scores.

        Masks of any resolution stretch over the panel's image, and are never interpolated. A label
        map leaves `background` and negative labels clear. A stack shows the mask with the highest
        score above `threshold`, by default 0.5, and of equals the last. Each has the colour of its
        index, or of its class if `classes` of shape (N,) are given; a negative class hides it.
        With a `threshold`, an array (H, W) is one mask of scores. The cursor shows `names`, and
        with `legend` so does the legend.
        """
        return self._add(Masks, _take_masks(x, classes), locals())
