"""The `bins` of a histogram, which are a number of them or their edges."""

from typing import Any

from ._dates import parse_places
from ._errors import ArgumentError, TooLargeError

_MOST_BINS = 2**20


def parse_bins(bins: Any) -> tuple[Any, list[float] | None, str]:
    """The number or None, the edges or None, and "x" if those were dates."""
    rank = getattr(bins, "ndim", 1 if hasattr(bins, "__len__") else 0)
    if rank == 0 or isinstance(bins, (str, bytes)):
        return bins, None, ""
    if rank != 1 or len(bins) == 0:
        raise ArgumentError("a histogram's edges must be a flat list of at least two numbers")
    if len(bins) > _MOST_BINS + 1:
        raise TooLargeError(f"a histogram has 1 to {_MOST_BINS} bins, not {len(bins) - 1}")
    # One call, as an array on a GPU would wait for each of its elements.
    is_time = getattr(getattr(bins, "dtype", None), "kind", "") in ("M", "m")
    items = bins.tolist() if hasattr(bins, "tolist") and not is_time else list(bins)
    edges, dated = parse_places(items, "x" * len(items))
    return None, list(edges), dated[:1]
