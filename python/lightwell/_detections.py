"""What boxes, masks and keypoints have in common."""

from typing import Any

from . import _native
from ._errors import warn
from ._intake import ArrayLike
from ._layers import Layer
from ._operands import Operands


def unless_false(array: ArrayLike) -> ArrayLike:
    return None if array is False else array


class DetectionLayer(Layer):
    """Each update replaces all its arrays, so one that forgets some of them warns."""

    #: As in "the boxes' scores".
    _owner: str

    def __init__(self, axes: _native.Axes, operands: Operands, options: dict[str, Any]) -> None:
        super().__init__(axes, operands, options)
        self._arrays_given = [array is not None for array in operands.arrays]

    def _replace(self, operands: Operands, **given: ArrayLike) -> None:
        """`given` has the user's arguments for the operands that follow the first."""
        self._set(operands)
        first: Any = operands.arrays[0]
        if 0 in first.shape:
            return
        before = self._arrays_given
        self._arrays_given = [array is not None for array in operands.arrays]
        for index, (name, array) in enumerate(given.items(), 1):
            if array is None and before[index]:
                warn(
                    f"this update drops the {self._owner} {name}; pass {name}= with each update, "
                    f"or to drop them without this warning, {name}=False"
                )
