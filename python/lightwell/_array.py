"""The arrays that Lightwell hands out."""

import math
from typing import TYPE_CHECKING, Any

from . import _native
from ._dtypes import TYPE_STRINGS, item_size
from ._streams import CPU, current_stream, device_name, parse_device, stream_owner

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DLPACK_CPU, _DLPACK_CUDA = 1, 2
_NO_ORDERING = -1


def allocate(dtype: str, shape: tuple[int, ...], device: int) -> _native.Memory:
    """New memory on the current stream, which it keeps valid."""
    stream = current_stream(device)
    memory = _native.allocate(dtype, shape, device, stream)
    if stream:
        memory.keep(stream_owner(stream, device))
    return memory


def copy_to(memory: _native.Memory, device: int) -> _native.Memory:
    target = allocate(memory.dtype, memory.shape, device)
    _native.copy(memory, target)
    return target


class _Loan:
    """Memory in use on another stream. Lightwell must not write it again before that is done."""

    def __init__(self, memory: _native.Memory, stream: int, owner: object) -> None:
        self._memory, self._stream, self._owner = memory, stream, owner

    def __del__(self) -> None:
        try:  # noqa: SIM105 (contextlib may be gone at exit)
            self._memory.order_before(self._stream)
        except Exception:
            pass  # The context has ended or failed, so nothing will write the memory.


class Array:
    """An array on the CPU or a GPU, for another library to take without a copy.

    Use `torch.from_dlpack`, `cupy.from_dlpack`, `jax.numpy.from_dlpack` or `numpy.from_dlpack`.
    The result shares the memory and keeps it alive. Numba and PyCUDA take the array as it is.
    """

    __slots__ = ("__weakref__", "_memory")

    def __init__(self, memory: _native.Memory) -> None:
        if not isinstance(memory, _native.Memory):
            raise TypeError(
                "an Array comes from Lightwell; its functions take your own as they are"
            )
        self._memory = memory

    def _contents(self) -> _native.Memory:
        return self._memory

    def _lend(self, memory: _native.Memory, stream: int) -> object:
        """Orders `stream` after the memory's own, and returns what its consumer must hold."""
        memory.order_after(stream)
        owner = stream_owner(stream, memory.device)
        return memory if owner is None else _Loan(memory, stream, owner)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._contents().shape

    @property
    def dtype(self) -> str:
        """NumPy's name for the element type."""
        return self._contents().dtype

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * item_size(self.dtype)

    @property
    def device(self) -> str:
        """Either "cpu" or one such as "cuda:0"."""
        return device_name(self._contents().device)

    def to(self, device: object) -> "Array":
        """This array if it is on `device` already; else a copy, which waits and is counted."""
        memory, target = self._contents(), parse_device(device)
        return self if target == memory.device else Array(copy_to(memory, target))

    def numpy(self) -> "NDArray[Any]":
        """The array as NumPy's. From a GPU this is a copy, which waits and is counted."""
        import numpy

        return numpy.asarray(self.to("cpu"))

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self._contents().device
        return (_DLPACK_CPU, 0) if device == CPU else (_DLPACK_CUDA, device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        memory = self._contents()
        device = memory.device
        if dl_device is not None:
            if dl_device[0] not in (_DLPACK_CPU, _DLPACK_CUDA):
                raise BufferError(f"cannot export to DLPack device type {dl_device[0]}")
            device = CPU if dl_device[0] == _DLPACK_CPU else dl_device[1]
        if copy is False and device != memory.device:
            raise BufferError(f"an array on {self.device} gets to {device_name(device)} by a copy")
        is_copy = bool(copy) or device != memory.device
        if is_copy:
            memory = copy_to(memory, device)
        keeper: object = memory
        if device != CPU and stream != _NO_ORDERING:
            consumer = 0 if stream in (None, 1) else stream or 0
            if consumer != memory.stream:
                keeper = self._lend(memory, consumer)
        return memory.to_capsule(keeper, max_version is not None and max_version[0] >= 1, is_copy)

    def _interface(self, for_cuda: bool) -> dict[str, Any]:
        memory = self._contents()
        if (memory.device != CPU) != for_cuda:
            raise AttributeError(f"the array is on {self.device}")
        interface = {
            "version": 3,
            "shape": memory.shape,
            "strides": memory.strides,
            "typestr": TYPE_STRINGS[memory.dtype],
            "data": (memory.address, not memory.is_writable),
        }
        return {**interface, "stream": memory.stream or 1} if for_cuda else interface

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self._interface(for_cuda=False)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self._interface(for_cuda=True)

    def tobytes(self) -> bytes:
        """The elements in C order, as NumPy gives them."""
        return self.numpy().tobytes()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "NDArray[Any]":
        if self.device != "cpu":
            raise TypeError(f"the array is on {self.device}; call .numpy() to copy it to the host")
        array = self.numpy()
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<lightwell.Array {self.dtype} {self.shape} on {self.device}>"
