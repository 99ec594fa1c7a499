"""Element types, by NumPy's names."""

from typing import Any

TYPE_STRINGS = {
    "bool": "|b1",
    "int8": "|i1",
    "uint8": "|u1",
    "int16": "<i2",
    "uint16": "<u2",
    "int32": "<i4",
    "uint32": "<u4",
    "int64": "<i8",
    "uint64": "<u8",
    "float16": "<f2",
    "bfloat16": "<V2",
    "float32": "<f4",
    "float64": "<f8",
}

COMPLEX_PARTS = {"complex64": "float32", "complex128": "float64"}

_BY_CODE = {code[1:]: name for name, code in TYPE_STRINGS.items() if name != "bfloat16"}
_BY_CODE.update(c8="complex64", c16="complex128")
_BUILT_IN = {"float": "float64", "int": "int64", "bool_": "bool"}


def item_size(dtype: str) -> int:
    return int(TYPE_STRINGS[dtype][2:])


def from_type_string(code: str) -> str | None:
    """Such as "<f4". None for a type or a byte order that Lightwell does not take."""
    return _BY_CODE.get(code[1:]) if code[0] in "<|=" else None


def is_small_float(dtype: object) -> bool:
    """Whether it is one of the float8 types of torch, JAX or ml_dtypes."""
    return str(dtype).removeprefix("torch.").startswith("float8")


def refuse(dtype: object) -> TypeError:
    return TypeError(
        f"cannot use an array of {dtype}; Lightwell takes bool, integers, float8, float16, "
        "bfloat16, float32, float64 and complex numbers, in the machine's byte order"
    )


def parse_dtype(dtype: Any) -> str:
    """Takes a name, a type string, or a type of NumPy, torch, CuPy or JAX."""
    if isinstance(dtype, str) and dtype in TYPE_STRINGS:
        return dtype
    name = getattr(dtype, "__name__", None) or str(dtype).removeprefix("torch.")
    name = _BUILT_IN.get(name) or _BY_CODE.get(name.lstrip("<|=")) or name
    if name not in TYPE_STRINGS:
        raise TypeError(f"dtype must be one of {', '.join(TYPE_STRINGS)}, not {dtype!r}")
    return name
