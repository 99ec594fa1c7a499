"""A detector's boxes, with their labels."""

import array
import numbers
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._aliases import Copy
from ._colors import Color, Colormap, parse_classes
from ._detections import DetectionLayer, unless_false
from ._intake import ArrayLike
from ._operands import Operands
from ._panel import Panel


def _take_detections(
    xyxy: ArrayLike, classes: ArrayLike, scores: ArrayLike, count: ArrayLike
) -> Operands:
    if isinstance(xyxy, list) and not xyxy:
        xyxy = array.array("f")  # Which can be borrowed without a warning.
    if count is not None and isinstance(count, numbers.Real):
        # One that is no integer keeps its type, to be refused as such an array is.
        count = array.array("q" if isinstance(count, numbers.Integral) else "d", [count])
    return Operands((xyxy, unless_false(classes), unless_false(scores), count))


class Boxes(DetectionLayer):
    """From `Axes.boxes`."""

    _native_type = _native.Boxes
    _owner = "boxes'"

    def update(
        self,
        xyxy: ArrayLike,
        classes: ArrayLike = None,
        scores: ArrayLike = None,
        *,
        count: int | ArrayLike = None,
    ) -> None:
        """Shows other boxes, in any number. A snapshot does not wait.

        The old classes and scores go with the old boxes. False for either says that this is meant.
        """
        self._replace(
            _take_detections(xyxy, classes, scores, count), classes=classes, scores=scores
        )

    def set_threshold(self, threshold: float | None) -> None:
        """Sets the least score of a box that is drawn. None shows them all."""
        self._native.set_threshold(threshold)


class BoxMethods(Panel):
    def boxes(
        self,
        xyxy: ArrayLike,
        classes: ArrayLike = None,
        scores: ArrayLike = None,
        names: Iterable[object] | None = None,
        format: Literal["xyxy", "xywh", "cxcywh", "xywhr", "cxcywhr", "xyxyxyxy"] = "xyxy",
        threshold: float | None = None,
        *,
        count: int | ArrayLike = None,
        normalized: bool = False,
        width: float = 2,
        text_size: float = 12,
        color: Color | None = None,
        cmap: Colormap = None,
        label: str = "",
        copy: Copy = True,
    ) -> Boxes:
        """Adds boxes over the panel's first image, each labelled as in "person 0.93".

        `xyxy` has a row for each box, in a `format` of torchvision's `box_convert`. It counts in
        that image's pixels, from their edges, or if `normalized` in its width and height.
        `classes` and `scores` have a number for each box, and `names` a name for each class.
        Only the first `count` boxes are drawn, which may be an integer on the GPU, and of those
        only the ones whose score is at least `threshold`. A `text_size` of 0 leaves out the labels.
        """
        names = parse_classes(names, "names")
        return self._add(Boxes, _take_detections(xyxy, classes, scores, count), locals())
