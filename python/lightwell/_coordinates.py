"""The coordinates of an image on uneven axes."""

from typing import TypeAlias

from ._errors import ArgumentError
from ._intake import ArrayLike
from ._operands import Arrays, Operands, is_complex

Coordinates: TypeAlias = tuple[ArrayLike, ArrayLike]


def take_coordinates(coordinates: Coordinates | None, image: Operands) -> tuple[Arrays, ...]:
    """The further arguments of the native call, if any. Dates are noted in `image`."""
    if coordinates is None:
        return ()
    if not isinstance(coordinates, (tuple, list)) or len(coordinates) != 2:
        raise ArgumentError("coordinates is a pair (x, y) of arrays, and either may be None")
    if len(image.arrays) > 1:
        raise ArgumentError("a frame with coordinates is one array, and not several planes")
    pair = []
    for axis, source in zip("xy", coordinates, strict=True):
        memory = None
        if source is not None:
            operands = Operands((source,), (axis,))
            image.dated += operands.dated
            memory = operands.arrays[0]
        if is_complex(memory):
            raise TypeError(f"an image's {axis} coordinates are real numbers, not complex ones")
        pair.append(memory)
    return (tuple(pair),)
