"""What a window tells a figure's handlers."""

import itertools
import weakref
from collections.abc import Callable
from typing import NamedTuple


class KeyEvent(NamedTuple):
    """A key was pressed. The position is the cursor's, as in `MouseEvent`."""

    #: Its character in lower case, or a name such as "space", "escape", "left" or "f1".
    key: str
    x: float
    y: float
    #: (row, column), or None outside every panel.
    panel: tuple[int, int] | None
    shift: bool
    control: bool
    alt: bool


class MouseEvent(NamedTuple):
    """The mouse was used. `x` and `y` are data coordinates, and NaN outside every panel."""

    #: "press", "release", "move" or "scroll".
    action: str
    #: "left", "right", "middle" or None. For a move, the one that is held.
    button: str | None
    #: Of the wheel, positive away from the user.
    steps: float
    x: float
    y: float
    panel: tuple[int, int] | None
    shift: bool
    control: bool
    alt: bool


class Handlers:
    """A figure's handlers. The extension knows only `token`, so cycles can be collected."""

    def __init__(self) -> None:
        self.key: Callable[[KeyEvent], object] | None = None
        self.mouse: Callable[[MouseEvent], object] | None = None
        self.token = next(_tokens)
        _handlers[self.token] = self


_tokens = itertools.count(1)
_handlers: "weakref.WeakValueDictionary[int, Handlers]" = weakref.WeakValueDictionary()


def _panel(row: int, column: int) -> tuple[int, int] | None:
    return (row, column) if row >= 0 else None


def deliver_key(
    token: int, key: str, x: float, y: float, row: int, column: int, *modifiers: bool
) -> object:
    handler = getattr(_handlers.get(token), "key", None)
    return handler and handler(KeyEvent(key, x, y, _panel(row, column), *modifiers))


def deliver_mouse(
    token: int,
    action: int,
    button: int,
    steps: float,
    x: float,
    y: float,
    row: int,
    column: int,
    *modifiers: bool,
) -> object:
    handler = getattr(_handlers.get(token), "mouse", None)
    what = ("press", "release", "move", "scroll")[action], (None, "left", "right", "middle")[button]
    return handler and handler(MouseEvent(*what, steps, x, y, _panel(row, column), *modifiers))
