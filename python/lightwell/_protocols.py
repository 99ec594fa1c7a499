"""Reads an array through the buffer protocol, DLPack or `__cuda_array_interface__`."""

from typing import Any

from . import _native
from ._dtypes import COMPLEX_PARTS, from_type_string, refuse
from ._native import Memory

_DLPACK_CUDA_DEVICES = (2, 13)
_LEGACY_STREAM = 1
_BUFFER_KINDS = {"?": "b", "Zf": "c", "Zd": "c"}
_BUFFER_KINDS.update(dict.fromkeys("bhilqn", "i") | dict.fromkeys("BHILQN", "u"))
_BUFFER_KINDS.update(dict.fromkeys("efd", "f"))


def _at(
    address: int, dtype: str, layout: tuple[Any, Any], stream: int | None, writable: bool, x: Any
) -> Memory:
    part = COMPLEX_PARTS.get(dtype)
    return _native.from_address(address, part or dtype, bool(part), *layout, stream, writable, x)


def from_buffer(x: Any, dtype: str | None = None) -> Memory:
    view = memoryview(x)
    kind = _BUFFER_KINDS.get(view.format.lstrip("@=<"))
    dtype = dtype or from_type_string(f"<{kind}{view.itemsize}")
    if dtype is None:
        raise refuse(getattr(x, "dtype", f"format {view.format!r}"))
    layout = view.shape, view.strides
    return _at(_native.address_of(view), dtype, layout, None, not view.readonly, view)


def _export(x: Any, stream: int | None) -> Any:
    try:
        return x.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        return x.__dlpack__() if stream is None else x.__dlpack__(stream=stream)


def from_dlpack(x: Any) -> Memory:
    if x.__dlpack_device__()[0] not in _DLPACK_CUDA_DEVICES:
        return _native.from_capsule(_export(x, None), 0)
    # DLPack orders our stream after the producer's, and has no way to do the reverse.
    memory = _native.from_capsule(_export(x, _LEGACY_STREAM), 0)
    memory.waits_on_release = True
    return memory


def from_cuda_interface(x: Any, interface: dict[str, Any]) -> Memory:
    dtype = from_type_string(interface["typestr"])
    if dtype is None and str(getattr(x, "dtype", "")) == "bfloat16":
        dtype = "bfloat16"
    if dtype is None:
        raise refuse(getattr(x, "dtype", interface["typestr"]))
    if interface.get("mask") is not None:
        raise TypeError("cannot use a masked CUDA array; put NaN in place of the masked elements")
    address, is_read_only = interface["data"]
    layout = interface["shape"], interface.get("strides")
    return _at(int(address or 0), dtype, layout, interface.get("stream") or 0, not is_read_only, x)


def as_temporary(memory: Memory) -> Memory:
    """A converted copy: what is written into it would be lost."""
    memory.is_writable = False
    return memory


def leading_part(memory: Memory, shape: tuple[int, ...]) -> Memory:
    """The first elements of a contiguous array, in another shape."""
    part = _at(memory.address, memory.dtype, (shape, None), memory.stream, False, memory)
    part.waits_on_release, memory.waits_on_release = memory.waits_on_release, False
    return part
