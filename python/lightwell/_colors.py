"""Colours and colormaps, as matplotlib writes them."""

import itertools
import math
import numbers
import re
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, TypeAlias

from . import _native
from ._errors import ArgumentError, TooLargeError, brief
from ._sequences import to_numpy

#: A name, "#rrggbb", "#rrggbbaa", or 3 or 4 numbers from 0 to 1.
Color: TypeAlias = str | Sequence[float]
#: A name, a matplotlib colormap, or a sequence of colours with the lowest value's first.
Colormap: TypeAlias = Any

_CYCLE = "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f bcbd22 17becf".split()  # noqa: SIM905
_NAMED = {
    "black": "000000",
    "white": "ffffff",
    "gray": "808080",
    "grey": "808080",
    "red": "ff0000",
    "green": "008000",
    "blue": "0000ff",
    "cyan": "00ffff",
    "magenta": "ff00ff",
    "yellow": "ffff00",
    "orange": "ffa500",
    "purple": "800080",
    "none": "00000000",
    "k": "000000",
    "w": "ffffff",
    "r": "ff0000",
    "g": "008000",
    "b": "0000ff",
    **{f"C{index}": digits for index, digits in enumerate(_CYCLE)},
}


def _matplotlib() -> Any:
    """It knows many more names, and is asked only for those that Lightwell lacks."""
    try:
        import matplotlib
    except ImportError:
        return None
    return matplotlib


def _named_color(name: str) -> bytes:
    match = re.fullmatch(r"#((?:[0-9a-fA-F]{2}){3,4})", name)
    if digits := match[1] if match else _NAMED.get(name):
        return (bytes.fromhex(digits) + b"\xff")[:4]
    matplotlib = _matplotlib()
    if matplotlib and matplotlib.colors.is_color_like(name):
        return _color(matplotlib.colors.to_rgba(name))
    raise ArgumentError(
        f"{name!r} is not a colour; use '#rrggbb', 3 or 4 numbers from 0 to 1, or one of "
        f"{', '.join(_NAMED)}; with matplotlib installed, its names work too"
    )


def _color(color: Color) -> bytes:
    if isinstance(color, str):
        return _named_color(color)
    try:
        parts = [float(part) for part in color] if len(color) in (3, 4) else []
    except (TypeError, ValueError):
        raise TypeError(f"a colour is a name or 3 or 4 numbers, not {brief(color)}") from None
    if not parts or not all(0 <= part <= 1 for part in parts):
        raise ArgumentError(f"a colour is 3 or 4 numbers from 0 to 1, not {brief(color)}")
    return bytes(round(part * 255) for part in [*parts, 1][:4])


def parse_color(color: Color | None) -> bytes | None:
    return None if color is None else _color(color)


def parse_colors(colors: Any) -> bytes | None:
    """One colour, or a sequence of them."""
    is_many = not isinstance(colors, str) and hasattr(colors, "__len__")
    if is_many and all(hasattr(color, "__len__") for color in colors):
        return b"".join(map(_color, colors))
    return parse_color(colors)


def _table_of(colors: list[Color]) -> Any:
    """Bytes of shape (N, 3), or (N, 4) if one is translucent."""
    import numpy

    names = {name: _color(name) for name in {color for color in colors if isinstance(color, str)}}
    parsed = (names[color] if isinstance(color, str) else _color(color) for color in colors)
    table = numpy.frombuffer(b"".join(parsed), "uint8").reshape(-1, 4)
    return table[:, :3] if table[:, 3].min() == 255 else table


def _is_zero_or_one(part: Any) -> bool:
    """Not as a uint8 or the like, whose type gives its range."""
    is_plain = isinstance(part, numbers.Integral) and getattr(part, "itemsize", 8) == 8
    return is_plain and part in (0, 1)


def parse_point_colors(colors: Any) -> Any:
    """The array that a list of colours stands for. None for what is to be read as an array."""
    if not isinstance(colors, Sequence) or isinstance(colors, (str, memoryview)):
        kind = getattr(getattr(colors, "dtype", None), "kind", None)
        is_column = kind in ("U", "T", "O") and getattr(colors, "ndim", 0) == 1
        if not is_column:
            return None
    items = list(colors)
    kinds = set(map(type, items))
    if any(issubclass(kind, str) for kind in kinds):
        return _table_of(items)
    rows = list, tuple, getattr(sys.modules.get("numpy"), "ndarray", list)
    if not kinds or not all(issubclass(kind, rows) for kind in kinds):
        return None
    if any(getattr(item, "ndim", 1) != 1 for item in items):
        return None
    if set(map(len, items)) == {3, 4}:
        return _table_of(items)
    # Integers with none above 1 mean what they do in one colour. Others go up to 255.
    if all(_is_zero_or_one(part) for item in items for part in item):
        return to_numpy(items).astype("float32")
    return None


def parse_classes(classes: Iterable[object] | None, what: str = "classes") -> list[str] | None:
    """The names of classes, in the order of their indices."""
    most = 1 << 16
    if classes is None:
        return None
    if isinstance(classes, Mapping):
        indices = range(len(classes))
        if not all(index in classes for index in indices):
            raise ArgumentError(f"a mapping of {what} must have the keys 0, 1, 2 and so on")
        classes = [classes[index] for index in indices]
    if isinstance(classes, (str, bytes, Set)) or not isinstance(classes, Iterable):
        raise TypeError(f"{what} is a list with a name for each index, not {brief(classes)}")
    names = list(itertools.islice(classes, most + 1))
    if not 0 < len(names) <= most:
        error, given = (TooLargeError, "more") if names else (ArgumentError, "none")
        raise error(f"{what} has 1 to {most:,} names, not {given}")
    # The element of a tensor would print its type and device too.
    return [str(name.item() if hasattr(name, "item") else name) for name in names]


def colormaps() -> list[str]:
    """The names of the built-in colormaps. Each has a reverse, whose name ends in "_r"."""
    return _native.colormap_names()


_BUILT_IN = frozenset(colormaps())


#: The colours, and those under the range, over it and for bad values.
_Table: TypeAlias = tuple[bytes, bytes | None, bytes | None, bytes | None]


def _from_matplotlib(cmap: Any) -> _Table:
    table = bytes(cmap(list(range(cmap.N)), bytes=True).tobytes())
    if not hasattr(cmap, "get_bad"):
        return table, None, None, None
    under, over, bad = map(bytes, cmap([-1.0, 2.0, math.nan], bytes=True))
    # It does not say which were set, so those that equal their defaults count as not set.
    return (
        table,
        None if under == table[:4] else under,
        None if over == table[-4:] else over,
        bad if any(bad) else None,
    )


def parse_colormap(cmap: Colormap) -> str | bytes | _Table | None:
    if isinstance(cmap, str) and cmap.removesuffix("_r") not in _BUILT_IN:
        matplotlib = _matplotlib()
        cmap = matplotlib.colormaps.get(cmap, cmap) if matplotlib else cmap
    if cmap is None or isinstance(cmap, str):
        return cmap
    if callable(cmap) and hasattr(cmap, "N"):
        return _from_matplotlib(cmap)
    if not hasattr(cmap, "__len__"):
        raise TypeError(
            f"cmap must be a name, a matplotlib colormap or a list of colours, not {brief(cmap)}"
        )
    if len(cmap) > 1 << 16:
        raise ArgumentError(f"a colormap has at most 65,536 colours, not {len(cmap)}")
    return b"".join(map(_color, cmap))
