"""Batches of images, and their labels."""

from typing import Any, TypeAlias

from . import _native
from ._array import Array
from ._colors import parse_classes, parse_color
from ._errors import warn
from ._intake import ArrayLike, is_list
from ._layers import _Colored
from ._masks import marked_picture, masked_numbers
from ._operands import Arrays, Operands

#: A string for each image, or an array of their class numbers.
Labels: TypeAlias = Any


def _texts_of(labels: Labels) -> list[str] | None:
    """None for labels that are numbers. It reads no element of an array that may be on a GPU."""
    if isinstance(labels, (str, bytes)):
        raise TypeError("labels must have a string or a class number for each image, not be one")
    kind = getattr(getattr(labels, "dtype", None), "kind", "")
    if (is_list(labels) or kind in ("O", "T", "U")) and any(
        isinstance(label, str) for label in labels
    ):
        return [str(label) for label in labels]
    return None


class Batch(Operands):
    """The arrays are the images and their class numbers."""

    __slots__ = ("texts",)

    def __init__(self, batch: ArrayLike, labels: Labels) -> None:
        labels = None if labels is False else labels
        self.texts = None if labels is None else _texts_of(labels)
        masked = masked_numbers(batch)
        images = batch if masked is None else Array(marked_picture(masked))
        super().__init__((images, labels if self.texts is None else None))
        self.has_copy = masked is not None


class Images(_Colored):
    """From `Axes.images`."""

    _native_type = _native.Images

    def __init__(self, axes: _native.Axes, operands: Operands, options: dict[str, Any]) -> None:
        options["classes"] = parse_classes(options["classes"])
        options["pad_color"] = parse_color(options["pad_color"])
        super().__init__(axes, operands, options)
        self._has_labels = options["labels"] is not None and options["labels"] is not False

    def _prepare(self, operands: Any) -> Arrays:
        return (*super()._prepare(operands), operands.texts)

    def update(self, batch: ArrayLike, labels: Labels = None) -> None:
        """Shows another batch, of any size and shape, with its labels. A snapshot does not wait.

        The old labels go with the old images. `labels=False` says that this is meant.
        """
        if labels is None and self._has_labels:
            warn(
                "this update drops the images' labels; pass labels= with each update, or to drop "
                "them without this warning, labels=False"
            )
        self._set(Batch(batch, labels))
        self._has_labels = labels is not None and labels is not False

    def get_clim(self) -> tuple[float, float] | None:
        """The values at the ends of the colours. Where they follow a GPU's data, this waits."""
        clim: tuple[float, float] | None = self._native.clim()
        return clim
