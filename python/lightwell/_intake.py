"""Reads other libraries' arrays in place, each on the stream that produces it."""

import contextlib
import functools
import sys
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

from . import _native, _opencl
from ._array import Array
from ._dtypes import from_type_string, refuse
from ._errors import ArgumentError
from ._native import Memory
from ._streams import torch_stream_getter

#: Anything with DLPack, `__cuda_array_interface__`, the buffer protocol or `__array__`; a list;
#: or a PyOpenCL array.
ArrayLike: TypeAlias = Any

_DLPACK_CUDA_DEVICES = (2, 13)
_LEGACY_STREAM = 1
COMPLEX_PARTS = {"complex64": "float32", "complex128": "float64"}
_BUFFER_KINDS = {"?": "b", "Zf": "c", "Zd": "c"}
_BUFFER_KINDS.update(dict.fromkeys("bhilqn", "i") | dict.fromkeys("BHILQN", "u"))
_BUFFER_KINDS.update(dict.fromkeys("efd", "f"))


def _at(
    address: int, dtype: str, layout: tuple[Any, Any], stream: int | None, writable: bool, x: Any
) -> Memory:
    part = COMPLEX_PARTS.get(dtype)
    return _native.from_address(address, part or dtype, bool(part), *layout, stream, writable, x)


def _from_buffer(x: Any, dtype: str | None = None) -> Memory:
    view = memoryview(x)
    kind = _BUFFER_KINDS.get(view.format.lstrip("@=<"))
    dtype = dtype or from_type_string(f"<{kind}{view.itemsize}")
    if dtype is None:
        raise refuse(getattr(x, "dtype", f"format {view.format!r}"))
    layout = view.shape, view.strides
    return _at(_native.address_of(view), dtype, layout, None, not view.readonly, view)


def _as_temporary(memory: Memory) -> Memory:
    """A converted copy: what is written into it would be lost."""
    memory.is_writable = False
    return memory


def _from_numpy(x: Any) -> Memory:
    if x.dtype.kind not in "biufc":
        if x.dtype.name != "bfloat16":
            raise refuse(x.dtype)
        return _from_buffer(x.view("uint16"), "bfloat16")
    if not x.dtype.isnative:
        return _as_temporary(_from_buffer(x.astype(x.dtype.newbyteorder("="))))
    return _from_buffer(x)


def _from_masked(x: Any) -> Memory:
    filled = (x if x.dtype.kind in "fc" else x.astype("float64")).filled(float("nan"))
    return _as_temporary(_from_numpy(filled))


def _from_sequence(x: Any) -> Memory:
    try:
        import numpy
    except ImportError:
        raise TypeError(f"a {type(x).__name__} can stand for an array only with NumPy") from None
    return _as_temporary(borrow(numpy.asarray(x)))


@functools.cache
def _torch_stream_to_record(handle: int, device: int) -> Any:
    cuda = sys.modules["torch"].cuda
    backend = cuda.get_allocator_backend()
    if backend == "cudaMallocAsync":
        # There is no way to ask which stream made a tensor, and so when the call is needless.
        warnings.filterwarnings(
            "ignore", "Called record_stream on tensor whose original", module=__name__
        )
    return cuda.current_stream(device) if backend in ("native", "cudaMallocAsync") else None


def _torch_stream_for(x: Any) -> int:
    device = x.get_device()
    stream = torch_stream_getter()(device)
    # Without this, a tensor from another stream could be freed and reused before it is read.
    if (recorded := _torch_stream_to_record(stream, device)) is not None:
        # The cudaMallocAsync back end refuses memory that is another library's.
        with contextlib.suppress(RuntimeError):
            x.record_stream(recorded)
    return stream


def _from_torch(x: Any) -> Memory:
    # A tensor of our own keeps the storage, though `model.half()` gives the user's another.
    x = x.detach()
    if x.is_conj() or x.is_neg():
        return _as_temporary(_from_torch(x.resolve_conj().resolve_neg()))
    try:
        capsule = sys.modules["torch"].utils.dlpack.to_dlpack(x)
    except (BufferError, RuntimeError) as error:
        raise TypeError(
            f"cannot use a {x.layout} tensor of {x.dtype} on {x.device}; Lightwell takes dense "
            "tensors on the CPU or CUDA"
        ) from error
    memory = _native.from_capsule(capsule, _torch_stream_for(x) if x.is_cuda else 0)
    memory.tensor = x
    return memory


def _export(x: Any, stream: int | None) -> Any:
    try:
        return x.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        return x.__dlpack__() if stream is None else x.__dlpack__(stream=stream)


def _from_dlpack(x: Any) -> Memory:
    if x.__dlpack_device__()[0] not in _DLPACK_CUDA_DEVICES:
        return _native.from_capsule(_export(x, None), 0)
    # DLPack orders our stream after the producer's, and has no way to do the reverse.
    memory = _native.from_capsule(_export(x, _LEGACY_STREAM), 0)
    memory.waits_on_release = True
    return memory


def _from_jax(x: Any) -> Memory:
    if len(x.devices()) > 1:
        raise ArgumentError("cannot use a JAX array that spans devices; use jax.device_put first")
    return _as_temporary(_from_dlpack(x))


def _from_cuda_interface(x: Any, interface: dict[str, Any]) -> Memory:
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


def _from_cupy(x: Any) -> Memory:
    memory = _from_cuda_interface(x, x.__cuda_array_interface__)
    if memory.stream:
        memory.keep(sys.modules["cupy"].cuda.get_current_stream())
    return memory


def _from_opencl(x: Any) -> Memory:
    return _opencl.fetch(x, COMPLEX_PARTS)


def _from_opencl_memory(x: Any) -> Memory:
    raise TypeError(
        "an OpenCL buffer has no shape or queue; pass "
        "pyopencl.array.Array(queue, shape, dtype, data=buffer)"
    )


def _from_opencl_mapping(x: Any) -> Memory:
    return _from_opencl(x.array)


def _from_anything(x: Any) -> Memory:
    try:
        interface = getattr(x, "__cuda_array_interface__", None)
    except (RuntimeError, TypeError):
        interface = None
    has_dlpack = hasattr(x, "__dlpack__") and hasattr(x, "__dlpack_device__")
    if interface is not None and (interface.get("stream") is not None or not has_dlpack):
        return _from_cuda_interface(x, interface)
    if has_dlpack:
        return _from_dlpack(x)
    if type(x).__name__ == "PyCapsule":
        raise TypeError("pass the array itself: a DLPack capsule does not say when it is ready")
    try:
        memoryview(x).release()
    except TypeError:
        if hasattr(x, "__array__") or hasattr(x, "__array_interface__"):
            return _from_sequence(x)
        raise TypeError(
            f"expected an array, not {type(x).__name__}; Lightwell takes torch, CuPy, JAX, Numba, "
            "PyCUDA, PyOpenCL and NumPy arrays, and any with DLPack, __cuda_array_interface__ or "
            "the buffer protocol"
        ) from None
    return _from_buffer(x)


@functools.lru_cache(maxsize=256)
def _reader_for(kind: type) -> Callable[[Any], Memory]:
    if issubclass(kind, Array):
        return kind._contents
    if issubclass(kind, (list, tuple, range)):
        return _from_sequence
    if kind.__module__.partition(".")[0] in ("jax", "jaxlib"):
        return _from_jax
    for module, name, reader in (
        ("torch", "Tensor", _from_torch),
        ("cupy", "ndarray", _from_cupy),
        ("pyopencl.array", "Array", _from_opencl),
        ("pyopencl", "MemoryObjectHolder", _from_opencl_memory),
        ("lightwell.gl", "OpenClMapping", _from_opencl_mapping),
        ("numpy.ma", "MaskedArray", _from_masked),
        ("numpy", "ndarray", _from_numpy),
    ):
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return reader
    return _from_anything


def borrow(x: ArrayLike) -> Memory:
    """The array's memory, which stays valid while the result is held."""
    kind: type = type(x)
    return _reader_for(kind)(x)


def guard_against_owner(memory: Memory) -> None:
    """For memory that is read later: keeps it, or else finds it again, if its owner moves it."""
    if memory.tensor is not None:
        storage = memory.tensor.untyped_storage()
        # An older torch would start CUDA to answer `is_pinned`.
        is_pinned = sys.modules["torch"].cuda.is_initialized() and memory.tensor.is_pinned()
        is_own = not (is_pinned or storage.is_shared())
        memory.guard_storage(storage._cdata, storage.data_ptr(), storage.nbytes(), is_own)
