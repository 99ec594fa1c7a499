"""A camera's frames, as one array or as planes."""

from typing import Literal, TypeAlias

from ._errors import ArgumentError
from ._intake import ArrayLike
from ._operands import Operands

FrameFormat: TypeAlias = Literal[
    "nv12", "i420", "p010", "yuyv", "bayer_rggb", "bayer_bggr", "bayer_grbg", "bayer_gbrg"
]


def take_frame(x: ArrayLike) -> Operands:
    """A list or a tuple holds planes: as nested numbers it could not be uint8 or uint16."""
    if not isinstance(x, (list, tuple)):
        return Operands((x,))
    if not 1 <= len(x) <= 3:
        raise ArgumentError(f"a frame has 1 to 3 planes, and this one has {len(x)}")
    if any(plane is None for plane in x):
        raise TypeError("a frame's plane is an array, not None")
    return Operands(tuple(x))


def frames_before(operands: Operands) -> int:
    """How many of an array's axes come before those of one frame."""
    first, *others = operands.arrays
    shape = first.shape if first and not others else ()
    return max(len(shape) - (3 if shape[-1:] in ((1,), (2,)) else 2), 0)
