"""Sliders and the like, which lie under a figure's panels in every live view."""

import numbers
import types
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from . import _native
from ._errors import brief

_PLAIN = (numbers.Number, str)


class Control:
    """Something that a user sets in a live view, and your program reads.

    Any thread may use it. No call waits, and one that raises changes nothing.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def name(self) -> str:
        """What it is labelled with, and its key in `Figure.controls`."""
        return self._name

    def __repr__(self) -> str:
        value = f" = {brief(self.value)}" if hasattr(self, "value") else ""
        return f"<lightwell.{type(self).__name__} {self._name!r}{value}>"


class Slider(Control):
    """From `Figure.slider`."""

    def __init__(self, name: str, native: _native.Slider, is_whole: bool) -> None:
        super().__init__(name)
        self._native, self._is_whole = native, is_whole

    @property
    def value(self) -> Any:
        """A float, or an int on a slider of whole numbers. You may set it, within the range."""
        value = self._native.value()
        return int(value) if self._is_whole else value

    @value.setter
    def value(self, value: float) -> None:
        self._native.set_value(value)


class Toggle(Control):
    """From `Figure.toggle`."""

    def __init__(self, name: str, native: _native.Toggle) -> None:
        super().__init__(name)
        self._native = native

    @property
    def value(self) -> bool:
        """Whether it is on. You may set it."""
        return self._native.value()

    @value.setter
    def value(self, value: bool) -> None:
        self._native.set_value(value)

    def __bool__(self) -> bool:
        return self.value


class Button(Control):
    """From `Figure.button`."""

    def __init__(self, name: str, native: _native.Button) -> None:
        super().__init__(name)
        self._native = native

    def pressed(self) -> bool:
        """True once for each press, however long ago that was."""
        return self._native.pressed()


class Choice(Control):
    """From `Figure.choice`."""

    def __init__(self, name: str, native: _native.Choice, choices: tuple[Any, ...]) -> None:
        super().__init__(name)
        self._native, self._choices = native, choices

    @property
    def value(self) -> Any:
        """The one of your choices that is chosen. You may set it to another."""
        return self._choices[self._native.index()]

    @value.setter
    def value(self, value: Any) -> None:
        self._native.set_value(_label_among(self._choices, value))


def _label_among(choices: tuple[Any, ...], value: Any) -> str:
    """So that 1.0 finds the choice 1. Others go by their labels, as arrays cannot be compared."""
    plain = [each for each in choices if isinstance(each, _PLAIN)]
    return str(plain[plain.index(value)] if isinstance(value, _PLAIN) and value in plain else value)


AnyControl = TypeVar("AnyControl", bound=Control)


class HasControls:
    """The part of a figure or a board that adds controls."""

    _figure: _native.Figure
    _controls: dict[str, Any]

    def _keep(self, control: AnyControl) -> AnyControl:
        self._controls[control.name] = control
        return control

    @property
    def controls(self) -> Mapping[str, Any]:
        """The figure's controls by their names. It has at most 64, and no two of one name."""
        return types.MappingProxyType(self._controls)

    def slider(self, name: str, low: float, high: float, value: float, log: bool = False) -> Slider:
        """Adds a slider under the panels of every live view. Read its `value` in your loop.

        If `low`, `high` and `value` are all integers, so is every value. With `log`, equal
        distances are equal ratios.

            rate = figure.slider("rate", 1e-5, 1e-2, 1e-3, log=True)
        """
        is_whole = all(isinstance(each, numbers.Integral) for each in (low, high, value))
        native = _native.Slider.add(self._figure, name, low, high, value, log, is_whole)
        return self._keep(Slider(name, native, is_whole))

    def toggle(self, name: str, value: bool = False) -> Toggle:
        """Adds a box that is on or off."""
        return self._keep(Toggle(name, _native.Toggle.add(self._figure, name, value)))

    def button(self, name: str) -> Button:
        """Adds a button. Ask its `pressed()` in your loop."""
        return self._keep(Button(name, _native.Button.add(self._figure, name)))

    def choice(self, name: str, choices: Iterable[Any], value: Any = None) -> Choice:
        """Adds a choice among up to 256 values of any type, which are labelled with their `str`.

        It starts at `value`, or else at the first.
        """
        if isinstance(choices, str):
            raise TypeError(f"choices must be a list of values, not the string {brief(choices)}")
        choices = tuple(choices)
        is_given = value is not None or any(each is None for each in choices)
        label = _label_among(choices, value) if is_given else None
        native = _native.Choice.add(self._figure, name, tuple(map(str, choices)), label)
        return self._keep(Choice(name, native, choices))
