"""pandas' columns, indexes and frames as NumPy's arrays, masked where they have missing values."""

import sys
from typing import Any


def is_pandas_type(kind: type) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and issubclass(
        kind, (pandas.Series, pandas.DataFrame, pandas.Index, pandas.api.extensions.ExtensionArray)
    )


def _column(x: Any) -> Any:
    import numpy

    dtype = x.dtype
    if isinstance(dtype, numpy.dtype):
        return numpy.asarray(x)
    values = getattr(x, "array", x)
    if hasattr(values, "to_timestamp"):
        return numpy.asarray(values.to_timestamp())
    if dtype.kind in "Mm" and hasattr(dtype, "unit"):
        return values.to_numpy(dtype.base)  # In UTC.
    if hasattr(dtype, "categories") and len(dtype.categories) and values.isna().any():
        levels = _column(dtype.categories)
        if levels.dtype.kind in "biu":
            return numpy.ma.MaskedArray(levels[values.codes], values.isna())
    own = getattr(dtype, "numpy_dtype", None)
    if own is None or own.kind not in "biufMm":
        return numpy.asarray(values)
    data, missing = values.to_numpy(own, na_value=numpy.zeros((), own)[()]), values.isna()
    return numpy.ma.MaskedArray(data, missing) if missing.any() else data


def values_of(x: Any) -> Any:
    import numpy

    if x.ndim == 1:
        return _column(x)
    dtypes = set(x.dtypes)
    if len(dtypes) <= 1 and all(isinstance(dtype, numpy.dtype) for dtype in dtypes):
        return numpy.asarray(x)
    columns = [_column(column) for _, column in x.items()]
    times = {column.dtype.kind if column.dtype.kind in "Mm" else "" for column in columns}
    if len(times) > 1:
        raise TypeError(
            "cannot use a frame that has times in only some of its columns; pass those by "
            "themselves, as in line(frame['time'], frame[['a', 'b']])"
        )
    has_mask = any(map(numpy.ma.isMaskedArray, columns))
    return (numpy.ma if has_mask else numpy).stack(columns, axis=1)


def values_if_missing(x: Any) -> Any:
    """None, and no conversion, where the values would have no mask."""
    import numpy

    dtypes = [x.dtype] if x.ndim == 1 else x.dtypes
    is_plain = all(isinstance(dtype, numpy.dtype) for dtype in dtypes)
    return None if is_plain or not numpy.asarray(x.isna()).any() else values_of(x)
