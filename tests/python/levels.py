"""Rows of grey images, whose pixels tell which step each panel shows."""

import itertools
import os

import lightwell as lw
import numpy as np
from page import Page
from support import eventually

COPIES = [True, False, "picture"]
#: Over 1 MiB, or a layer that keeps its picture would take a snapshot.
SHAPE = (520, 520)
LEVELS = 8


def level(device, step):
    return device.put(np.full(SHAPE, step % LEVELS, "float32"))


def grey_image(axes, array, copy=True):
    return axes.image(array, "gray", 0, LEVELS - 1, copy=copy)


def row_of_images(device, copies):
    figure = lw.Figure((64 * len(copies), 64), bare=True, columns=len(copies))
    return figure, [
        grey_image(figure[0, column], level(device, 0), copy) for column, copy in enumerate(copies)
    ]


def steps_in(pixels):
    """The step that each panel of such a row shows."""
    pixels = pixels.numpy() if hasattr(pixels, "numpy") else pixels
    return tuple(round(int(grey) * (LEVELS - 1) / 255) for grey in pixels[32, 32::64, 1])


def resident():
    with open("/proc/self/statm") as numbers:
        return int(numbers.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


class Witness(Page):
    """Notes the steps in every picture that it is sent."""

    def __init__(self, figure):
        self.seen = []
        super().__init__(figure, figure.size, budget=1)
        eventually(lambda: self.seen, "a first picture")

    def say(self, *messages):
        if messages == ("ready",):
            self.seen.append(steps_in(self.pixels()))
        return super().say(*messages)

    def mixed(self):
        return [steps for steps in self.seen if len(set(steps)) > 1]

    def changes(self):
        return len(list(itertools.groupby(self.seen)))
