"""A page whose user points at pixels."""

import threading

import numpy as np
from page import Page
from support import eventually

#: The height of a strip with one row of controls, and the margin around those.
STRIP, MARGIN = 36, 6
ACCENT = (28, 105, 178)


class User(Page):
    """It takes the figure's handlers, so of several only the last can act."""

    def __init__(self, figure, size=(400, 300), scale=1):
        self.size, self.scale = size, scale
        self.events, self._has_caught_up = [], threading.Event()
        figure.on_mouse(self.events.append)
        figure.on_key_release(lambda event: event.key == "f9" and self._has_caught_up.set())
        super().__init__(figure, size, budget=1)
        self.rests()

    def resize(self, width, height):
        self.size = width, height
        self.say(f"size {width} {height} {self.scale}")

    def at(self, x, y):
        return f"0 {x / self.size[0]:.9f} {y / self.size[1]:.9f}"

    def does(self, *messages):
        """Returns once the view has acted on them."""
        self._has_caught_up.clear()
        self.say(*messages, "key f9 0", "keyup f9 0")
        assert self._has_caught_up.wait(30)

    def drag(self, *places, button=1):
        moves = [f"move 0 {self.at(*place)}" for place in places[1:]]
        first, last = self.at(*places[0]), self.at(*places[-1])
        self.does(f"press {button} {first}", *moves, f"release {button} {last}")

    def click(self, x, y):
        self.drag((x, y))

    def scroll(self, steps, x, y):
        self.does(f"scroll {steps} {self.at(x, y)}")

    def key(self, name, modifiers=0):
        self.does(f"key {name} {modifiers}", f"keyup {name} {modifiers}")

    def rests(self):
        """The exact picture, with all that has happened so far."""
        self.resize(*self.size)
        said = self.say("move 0 0")
        eventually(lambda: self.heard >= said - 1 and self.kind == "png", "a picture at rest")
        return self.pixels()

    def comes_to_show_above_strip(self, figure):
        expected = figure.render().numpy()[..., :3]
        eventually(lambda: np.array_equal(self.pixels()[: len(expected)], expected), "the panels")

    @property
    def row(self):
        """The middle of the last row of controls."""
        return self.size[1] - STRIP // 2 * self.scale

    def along(self, share):
        """A place on a slider that has that row to itself."""
        margin = MARGIN * self.scale
        return margin + share * (self.size[0] - 2 * margin), self.row


def middle_of(mask):
    rows, columns = np.nonzero(mask)
    return np.median(columns), np.median(rows)


def is_accent(pixels):
    return (pixels == ACCENT).all(axis=2)
