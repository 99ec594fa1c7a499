"""Borrowed arrays within `Figure.hold`, where frames go on reading the old ones until it ends."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeAlias

from . import _native

#: The arrays that each layer will borrow. Under None is a list of whatever else must live on.
Borrows: TypeAlias = dict[Any, Any]


def open_step(panel: object) -> Borrows | None:
    """Those of the step that this thread is making in the panel's figure, if it is making one."""
    for figure, borrows in _native.open_steps():
        if panel in figure._panels.values():
            return borrows
    return None


def keep_for_step(panel: object, *things: object) -> None:
    """Keeps them alive until that step has ended."""
    if (borrows := open_step(panel)) is not None:
        borrows.setdefault(None, []).extend(things)


def end_step(borrows: Borrows, end: Callable[[], None]) -> None:
    """Calls `end`, with which the layers take their new arrays, and lets go of the old."""
    layers = sorted(borrows.keys() - {None}, key=id)
    # With two threads, the arrays that are held must be those that were set last.
    with ExitStack() as locks:
        for layer in layers:
            locks.enter_context(layer._lock)
        end()
        for layer in layers:
            layer._borrowed = borrows[layer]
