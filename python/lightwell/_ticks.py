"""The ticks that a program chooses for an axis."""

from collections.abc import Sized
from itertools import islice
from typing import Any

from ._dates import as_time
from ._errors import ArgumentError, brief

#: The extension's limit. A vast sequence is refused here, without being read.
_MOST = 4096


def _items(values: Any, name: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not hasattr(values, "__iter__"):
        raise TypeError(f"{name} must be a sequence, not {brief(values)}")
    if isinstance(values, Sized) and len(values) > _MOST:
        raise ArgumentError(f"an axis takes up to {_MOST} ticks, and {len(values)} were given")
    # One call brings a whole tensor to the host, but would turn NumPy's dates into integers.
    is_time = getattr(getattr(values, "dtype", None), "kind", None) in ("M", "m")
    if hasattr(values, "tolist") and not is_time:
        values = values.tolist()
    return list(islice(values, _MOST + 1))


def parse_ticks(at: Any, labels: Any) -> tuple[list[Any] | None, list[str], bool]:
    """The places, or None for automatic ones; their labels; and whether any place is a date."""
    if at is None or (isinstance(at, str) and at == "auto"):
        if labels is not None:
            raise ArgumentError("labels need the places of their ticks")
        return None, [], False
    places = _items(at, "the ticks")
    names = [] if labels is None else [str(label) for label in _items(labels, "the labels")]
    if labels is not None and not names:
        names = [""] * len(places)
    times = [as_time(place) for place in places]
    numbers = [time[0] if time else place for place, time in zip(places, times, strict=True)]
    return numbers, names, any(time and time[1] == "date" for time in times)
