"""Makes one array of a sequence: on the device of the arrays that it holds, or else NumPy's."""

import functools
import itertools
import numbers
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ._errors import ArgumentError, brief

Shape: TypeAlias = tuple[int, ...]
_Stacker: TypeAlias = Callable[[list[Any], Any], Any]

_MOST_AXES = 8


def is_sequence(x: object) -> bool:
    """By NumPy's rule."""
    has_items = hasattr(x, "__len__") and hasattr(x, "__getitem__")
    return has_items and not isinstance(x, (str, Mapping, type))


def _stack_torch(items: list[Any], like: Any) -> Any:
    torch = sys.modules["torch"]
    tensors = [item for item in items if isinstance(item, torch.Tensor)]
    device = next((tensor.device for tensor in tensors if not tensor.is_cpu), like.device)
    dtypes = {tensor.dtype for tensor in tensors}
    # torch's own promotion would round a step's number to the type of a loss.
    dtype = like.dtype
    if len(dtypes) > 1 or len(tensors) < len(items):
        dtype = torch.complex128 if any(each.is_complex for each in dtypes) else torch.float64

    def placed(item: Any) -> Any:
        if isinstance(item, torch.Tensor):
            return item.to(device, dtype)
        if getattr(item, "ndim", 0):
            return torch.tensor(item, dtype=dtype, device=device)
        return torch.full((), float(item), dtype=dtype, device=device)

    with torch.no_grad():
        return torch.stack([placed(item) for item in items])


def _stack_cupy(items: list[Any], like: Any) -> Any:
    cupy = sys.modules["cupy"]

    def placed(item: Any) -> Any:
        is_number = isinstance(item, numbers.Real)
        return cupy.full((), item, "float64") if is_number else cupy.asarray(item)

    with like.device:
        return cupy.stack([placed(item) for item in items])


def _stack_jax(items: list[Any], like: Any) -> Any:
    """On the host, as NumPy does it, so that the list may share a figure with NumPy's arrays."""
    return to_numpy(sys.modules["jax"].device_get(items))


@functools.lru_cache(maxsize=256)
def _stacker_for(kind: type) -> _Stacker | None:
    if kind.__module__.partition(".")[0] in ("jax", "jaxlib"):
        return _stack_jax
    for module, name, stacker in (
        ("torch", "Tensor", _stack_torch),
        ("cupy", "ndarray", _stack_cupy),
    ):
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return stacker
    return None


def _leaves(items: list[Any]) -> tuple[list[Any], Shape, set[type]]:
    """What nested lists of equal lengths hold, their shape, and the types of what they hold."""
    shape: Shape = (len(items),)
    while (kinds := set(map(type, items))) and len(shape) < _MOST_AXES:
        are_lists = all(issubclass(kind, (list, tuple)) for kind in kinds)
        if not are_lists or len(set(map(len, items))) > 1:
            break
        shape += (len(items[0]),)
        items = list(itertools.chain.from_iterable(items))
    return items, shape, kinds


def _stack_on_device(items: list[Any]) -> tuple[Any, Shape] | None:
    leaves, shape, kinds = _leaves(items)
    stackers = set(filter(None, map(_stacker_for, kinds)))
    if len(stackers) != 1:
        return None
    like = next(leaf for leaf in leaves if _stacker_for(leaf.__class__))
    for leaf in leaves:
        its_shape = getattr(leaf, "shape", () if isinstance(leaf, numbers.Real) else None)
        if its_shape != like.shape:
            raise ArgumentError(
                f"the items of a sequence must have one shape, and it has {brief(leaf)} beside "
                f"an array of shape {tuple(like.shape)}"
            )
    return stackers.pop()(leaves, like), (*shape, *like.shape)


def to_numpy(x: Any) -> Any:
    try:
        import numpy
    except ImportError:
        raise TypeError(f"a {type(x).__name__} can stand for an array only with NumPy") from None
    return numpy.asarray(x)


def stack_masked(x: Any) -> Any:
    """One masked array, if any of a sequence's items is one; else None."""
    masked = sys.modules.get("numpy.ma")
    if masked is None:
        return None
    items = list(x)
    has_mask = any(issubclass(kind, masked.MaskedArray) for kind in set(map(type, items)))
    return masked.stack(items) if has_mask else None


def stack(x: Any) -> tuple[Any, Shape]:
    """A new array, and the sequence's shape. The array's first elements in C order fill that."""
    # In one step, as another thread may be adding to a deque.
    items = list(x)
    has_library = any(name in sys.modules for name in ("torch", "cupy", "jax"))
    if has_library and (stacked := _stack_on_device(items)):
        return stacked
    if (array := stack_masked(items)) is None:
        array = to_numpy(items)
    return array, array.shape
