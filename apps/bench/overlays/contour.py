"""Ten contours over a 4096x4096 image, at 1920x1080."""

import time
from typing import Any

import lightwell as lw
import torch
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from parts import Row, milliseconds

SIZE = 1920, 1080
SIDE = 4096
#: A count of ten gives at most ten. For a field from here to 1 higher, it gives exactly that.
LOWEST = 0.05


def hills() -> torch.Tensor:
    x = torch.linspace(0, 12, SIDE, device="cuda")
    field = torch.sin(x)[None] * torch.cos(0.8 * x)[:, None] + 0.3 * torch.sin(x[None] + x[:, None])
    return (field - field.min()) / (field.max() - field.min()) + LOWEST


def frame_time(field: torch.Tensor, contours: dict[str, Any] | None, copy: bool = True) -> float:
    figure = lw.Figure(SIZE)
    layers: list[lw.Image | lw.Contour] = [figure.image(field, copy=copy)]
    if contours is not None:
        layers.append(contour := figure.contour(field, 10, copy=copy, **contours))
        assert len(contour.get_levels()) == 10

    def frame() -> None:
        for layer in layers:
            layer.update(field)
        figure.render()

    return milliseconds(frame, 41)


def matplotlib_time(field: torch.Tensor) -> float:
    """One frame, as it takes seconds."""
    figure = Figure((SIZE[0] / 100, SIZE[1] / 100), dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.add_subplot()
    start = time.perf_counter()
    values = field.cpu().numpy()
    axes.imshow(values)
    axes.contour(values, [level / 10 for level in range(1, 11)], colors="k")
    canvas.draw()  # type: ignore[no-untyped-call]
    return (time.perf_counter() - start) * 1e3


def measure() -> list[Row]:
    torch.manual_seed(0)
    name = f"10 contours over a {SIDE}x{SIDE} image"
    field = hills()
    noise = torch.rand(SIDE, SIDE, device="cuda") + LOWEST
    alone, borrowed = frame_time(field, None), frame_time(field, None, copy=False)
    return [
        (f"{name}: the image alone", alone, None, "ms"),
        (name, frame_time(field, {}), 2 * alone, "ms"),
        (f"{name}: the image alone, borrowed", borrowed, None, "ms"),
        (f"{name}, borrowed", frame_time(field, {}, copy=False), 2 * borrowed, "ms"),
        (f"{name}, filled", frame_time(field, {"filled": True}), None, "ms"),
        (f"{name}, of noise", frame_time(noise, {}), None, "ms"),
        (f"{name}: matplotlib's imshow and contour", matplotlib_time(field), None, "ms"),
    ]
