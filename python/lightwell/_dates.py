"""Dates as days since 1970, which a date axis counts, and durations as seconds."""

import datetime
import math
import numbers
from typing import Any

from ._errors import brief

_EPOCH = datetime.datetime(1970, 1, 1)
_SECOND = datetime.timedelta(seconds=1)
_IN_A_DAY = {"D": 1, "h": 24, "m": 1440, "s": 86400}
_IN_A_DAY |= {"ms": 86400 * 10**3, "us": 86400 * 10**6, "ns": 86400 * 10**9}


class DatesError(TypeError):
    """An array holds dates. A caller that has an axis for them catches this, and takes `days`."""

    days: Any


def dates_error(days: Any, dtype: object) -> DatesError:
    error = DatesError(
        f"cannot use an array of {dtype} here; dates can be the coordinates of lines and points, "
        "or the data of a histogram"
    )
    error.days = days
    return error


def days_of(dates: Any) -> Any:
    """From NumPy's datetime64 of any unit. NaT becomes NaN."""
    import numpy

    unit = numpy.datetime_data(dates.dtype)[0]
    if unit not in _IN_A_DAY:
        unit = "ns" if unit in ("ps", "fs", "as") else "D"
    counts = dates.astype(f"datetime64[{unit}]", copy=False).view("int64")
    # In two parts, so that a moment is the same number in every unit.
    whole, rest = numpy.divmod(counts, _IN_A_DAY[unit])
    return numpy.where(numpy.isnat(dates), math.nan, whole + rest / _IN_A_DAY[unit])


def as_integers_if_whole(days: Any) -> Any:
    """The dates that are not missing, as integers if they have no time of day."""
    import numpy

    present = days[~numpy.isnan(days)]
    return present if (present % 1).any() else present.astype("int64")


def seconds_of(durations: Any) -> Any:
    """From NumPy's timedelta64 of any unit. NaT becomes NaN."""
    import numpy

    unit = numpy.datetime_data(durations.dtype)[0]
    if unit in ("Y", "M"):
        durations = durations.astype("timedelta64[s]")  # Of their average length.
    elif unit == "as":
        durations = durations.astype("timedelta64[fs]")  # NumPy cannot divide these by a second.
    return numpy.asarray(durations / numpy.timedelta64(1, "s"))


def as_time(value: Any) -> tuple[float, str] | None:
    """(days, "date") or (seconds, "duration"), if it is either. A date with a zone is in UTC."""
    if isinstance(value, datetime.datetime):
        if value != value:  # pandas' NaT
            return math.nan, "date"
        since = value.replace(tzinfo=None) - _EPOCH - (value.utcoffset() or 0 * _SECOND)
        return since.days + (since.seconds * 10**6 + since.microseconds) / _IN_A_DAY["us"], "date"
    if isinstance(value, datetime.date):
        return value.toordinal() - _EPOCH.toordinal(), "date"
    if isinstance(value, datetime.timedelta):
        return value / _SECOND, "duration"
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if kind not in ("M", "m") or value.shape != ():
        return None
    if kind == "M":
        return float(days_of(value)), "date"
    return float(seconds_of(value)), "duration"


def numbers_of(objects: Any) -> Any:
    """From NumPy's array of Python's numbers, or durations. For dates it raises `DatesError`."""
    import numpy

    values, kinds = [], set()
    for item in objects.flat:
        if time := as_time(item):
            value, kind = time
        elif item is None or type(item).__name__ == "NAType":
            value, kind = math.nan, ""
        elif isinstance(item, (numbers.Number, numpy.bool_)) and not isinstance(item, complex):
            value, kind = float(item), "number"  # type: ignore[arg-type]
        else:
            raise TypeError(f"cannot use {brief(item)} in an array: it is not a real number")
        values.append(value)
        if not math.isnan(value):
            kinds.add(kind)
    if len(kinds) > 1:
        raise TypeError(f"cannot use an array that mixes {'s and '.join(sorted(kinds))}s")
    array = numpy.array(values, "float64").reshape(objects.shape)
    if "date" in kinds:
        raise dates_error(array, "dates")
    return array


def parse_places(places: Any, axes: str) -> tuple[Any, str]:
    """Coordinates, one on each of `axes`, with times as numbers; and the axes that got dates.

    What has no time in it comes back as it is, for the extension to check.
    """
    try:
        items = list(places) if len(places) == len(axes) else []
    except TypeError:
        items = []
    times = [as_time(item) for item in items]
    if not any(times):
        return places, ""
    dated = (axis for axis, time in zip(axes, times, strict=True) if time and time[1] == "date")
    values = (time[0] if time else item for item, time in zip(items, times, strict=True))
    return tuple(values), "".join(dated)
