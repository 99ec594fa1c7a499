"""Keypoints with their edges, and plain segments."""

from collections.abc import Iterable, Sequence
from typing import Any

from . import _native
from ._aliases import Copy
from ._colors import Color, parse_classes
from ._detections import DetectionLayer, unless_false
from ._errors import brief
from ._intake import ArrayLike
from ._layers import Layer
from ._operands import Operands
from ._panel import Panel


def _parse_edges(edges: Any) -> list[Any] | None:
    if edges is None:
        return None
    pairs = edges.tolist() if hasattr(edges, "tolist") else edges
    if isinstance(pairs, (str, bytes)) or not isinstance(pairs, Iterable):
        raise TypeError(f"edges is a list of pairs of indices, not {brief(edges)}")
    return list(pairs)


def _take_keypoints(xy: ArrayLike, scores: ArrayLike) -> Operands:
    return Operands((xy, unless_false(scores)))


class Keypoints(DetectionLayer):
    """From `Axes.keypoints`."""

    _native_type = _native.Keypoints
    _owner = "keypoints'"

    def __init__(self, axes: _native.Axes, operands: Operands, options: dict[str, Any]) -> None:
        options["edges"] = _parse_edges(options["edges"])
        options["names"] = parse_classes(options["names"], "names")
        super().__init__(axes, operands, options)

    def update(self, xy: ArrayLike, scores: ArrayLike = None) -> None:
        """Shows other instances, in any number. A snapshot does not wait.

        The old scores go with the old keypoints. `scores=False` says that this is meant.
        """
        self._replace(_take_keypoints(xy, scores), scores=scores)


class Segments(Layer):
    """From `Axes.segments`."""

    _native_type = _native.Segments

    def update(self, ends: ArrayLike) -> None:
        """Shows other segments, in any number. A snapshot does not wait."""
        self._set(Operands((ends,)))


class KeypointMethods(Panel):
    def keypoints(
        self,
        xy: ArrayLike,
        edges: Iterable[Sequence[int]] | None = None,
        scores: ArrayLike = None,
        *,
        names: Iterable[object] | None = None,
        threshold: float = 0.5,
        normalized: bool = False,
        radius: float = 3,
        width: float = 2,
        color: Color | None = None,
        alpha: float = 1,
        label: str = "",
        copy: Copy = True,
    ) -> Keypoints:
        """Adds K keypoints for each of N instances, of shape (N, K, 2), or (K, 2) for one.

        They count in the pixels of the panel's image from its corner, or if `normalized` from 0 to
        1 across it. `edges` lists the pairs that a line joins. `scores` has shape (N, K), and
        defaults to a third value after x and y, if there is one. A keypoint with a NaN, or a score
        below `threshold`, is left out with its edges. The cursor shows each keypoint's `names`.
        """
        return self._add(Keypoints, _take_keypoints(xy, scores), locals())

    def segments(
        self,
        ends: ArrayLike,
        *,
        width: float = 1.5,
        color: Color | None = None,
        alpha: float = 1,
        label: str = "",
        copy: Copy = True,
    ) -> Segments:
        """Adds straight lines, each between two points: (N, 2, 2), or (N, 4) as x0, y0, x1, y1.

        They are in data coordinates, as a line is. One with a NaN or an infinity is left out.
        """
        return self._add(Segments, Operands((ends,)), locals())
