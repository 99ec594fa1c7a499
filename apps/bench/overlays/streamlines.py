"""Streamlines of a 2048 x 2048 field at 1920x1080, beside matplotlib's `streamplot`."""

from typing import Any

import lightwell as lw
import numpy as np
import torch
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from parts import Row, milliseconds

SIZE = 1920, 1080
SIDE = 2048


def eddies(across: float) -> torch.Tensor:
    """The curl of random waves, which makes about so many eddies from side to side."""
    places = torch.linspace(0, torch.pi * across, SIDE, device="cuda")
    field = torch.zeros(2, SIDE, SIDE, device="cuda")
    for a, b, start in np.random.default_rng(0).normal(size=(16, 3)).tolist():
        slope = torch.cos(a * places + b * places[:, None] + 9 * start)
        field[0] += b * slope
        field[1] -= a * slope
    return field


def frame_time(field: torch.Tensor, bare: bool = False, **options: Any) -> float:
    """A bare figure is stretched, so that the lines fill all of it."""
    figure = lw.Figure(SIZE, bare=bare)
    lines = figure.streamlines(field[0], field[1], **options)
    if bare:
        figure.set_aspect("auto")

    def frame() -> None:
        lines.update(field[0], field[1])
        figure.render()

    return milliseconds(frame, 15)


def streamplot_time(field: torch.Tensor) -> float:
    """At its default density, which gives fewer lines than Lightwell's."""
    figure = Figure((SIZE[0] / 100, SIZE[1] / 100), dpi=100)
    canvas: Any = FigureCanvasAgg(figure)
    axes = figure.add_subplot(aspect="equal")

    def frame() -> None:
        axes.clear()
        axes.streamplot(np.arange(SIDE), np.arange(SIDE), *field.cpu().numpy())
        canvas.draw()

    return milliseconds(frame, runs=3, warm_up=0)


def measure() -> list[Row]:
    name = "streamlines of a 2048x2048 field at 1080p"
    field = eddies(6)
    places = torch.linspace(-1, 1, SIDE, device="cuda").expand(SIDE, SIDE)
    return [
        (name, frame_time(field), 2, "ms"),
        (f"{name}, borrowed", frame_time(field, copy=False), 2, "ms"),
        (f"{name}, coloured by speed", frame_time(field, cmap="viridis"), 2, "ms"),
        (f"{name}, one vortex", frame_time(torch.stack([-places.T, places])), 2, "ms"),
        (f"{name}, small eddies", frame_time(eddies(30)), None, "ms"),
        (f"{name}, stretched over the frame", frame_time(field, bare=True), 2, "ms"),
        (f"{name}, 8 pixels apart", frame_time(field, spacing=8), None, "ms"),
        (f"{name}, matplotlib's streamplot", streamplot_time(field), None, "ms"),
    ]
