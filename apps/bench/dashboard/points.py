"""Many markers, and saving a PNG, at 1920x1080."""

import functools
import tempfile
from pathlib import Path

import lightwell as lw
import torch
from parts import Row, milliseconds

SIZE = 1920, 1080
COUNT = 100_000_000


def marker_time(xy: torch.Tensor, ids: torch.Tensor | None = None) -> float:
    """The points are borrowed, so each frame finds their limits and draws them afresh."""
    figure = lw.Figure(SIZE)
    figure.scatter(xy, c=ids, classes=None if ids is None else range(20), copy=False)
    return milliseconds(figure.render)


def markers() -> list[Row]:
    name = "100 million markers of the default size"
    xy = torch.rand(COUNT, 2, device="cuda")
    rows: list[Row] = [(f"{name}, uniform", marker_time(xy), 6, "ms")]
    rows.append((f"{name}, one normal blob", marker_time(xy.normal_()), 6, "ms"))
    ids = torch.randint(20, (COUNT,), device="cuda", dtype=torch.int32)
    xy.mul_(0.01).add_(torch.rand(20, 2, device="cuda")[ids])
    rows.append((f"{name}, 20 clusters", marker_time(xy), 6, "ms"))
    rows.append((f"{name}, 20 clusters with classes", marker_time(xy, ids), None, "ms"))
    xy.uniform_()[:, 0] = torch.linspace(0, 1, COUNT, device="cuda")
    rows.append((f"{name}, sorted by x", marker_time(xy), None, "ms"))
    return rows


def saves() -> list[Row]:
    field = torch.rand(SIZE[1], SIZE[0], device="cuda")
    colours = torch.randint(256, (SIZE[1], SIZE[0], 3), device="cuda", dtype=torch.uint8)
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as folder:
        for name, noise in (("noise", field), ("RGB noise", colours)):
            figure = lw.Figure(SIZE, bare=True)
            figure.image(noise)
            save = functools.partial(figure.save, Path(folder) / "noise.png")
            rows.append((f"save of a 1920x1080 PNG of {name}", milliseconds(save), 30, "ms"))
    return rows


def measure() -> list[Row]:
    torch.manual_seed(0)
    return markers() + saves()
