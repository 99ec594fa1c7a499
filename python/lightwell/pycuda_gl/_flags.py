"""The two sets of flags. Their numbers are CUDA's."""

import enum
import operator
from typing import Any

from ._errors import failure


class _AlsoAFunction(enum.EnumMeta):
    def __call__(cls, *values: Any, **options: Any) -> Any:
        return super().__call__(*values, **options) if values else cls

    @property
    def names(cls) -> dict[str, Any]:
        return dict(cls.__members__)

    @property
    def values(cls) -> dict[int, Any]:
        return {int(member): member for member in cls.names.values()}


class graphics_map_flags(enum.IntEnum, metaclass=_AlsoAFunction):  # noqa: N801
    """What CUDA will do with a mapped object."""

    NONE = 0
    READ_ONLY = 1
    WRITE_DISCARD = 2


class graphics_register_flags(enum.IntEnum, metaclass=_AlsoAFunction):  # noqa: N801
    """As `graphics_map_flags`. Surfaces and gathers work whether or not you ask for them."""

    NONE = 0
    READ_ONLY = 1
    WRITE_DISCARD = 2
    SURFACE_LDST = 4
    TEXTURE_GATHER = 8


def access_for(flags: Any, function: str) -> str | None:
    """None where the flags leave it open."""
    value = operator.index(flags)
    if not 0 <= value < 16 or value & 3 == 3:
        raise failure(
            function,
            f"invalid flags {value}; use READ_ONLY (1) or WRITE_DISCARD (2), and when registering "
            "also SURFACE_LDST (4) or TEXTURE_GATHER (8)",
        )
    return (None, "read", "overwrite")[value & 3]
