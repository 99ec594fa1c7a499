"""The host's time for an `append`, and a frame of many series."""

import statistics
import time
from collections.abc import Callable

import lightwell as lw
import torch
from parts import Row


def seconds(work: Callable[[], object], calls: int, with_gpu: bool) -> float:
    """The median over batches of the time of one call, each batch on an idle GPU."""
    times = []
    for _ in range(15):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        if with_gpu:
            torch.cuda.synchronize()
        times.append((time.perf_counter() - start) / calls)
    return statistics.median(times)


def appends(points: int) -> list[Row]:
    figure = lw.Figure()
    curve = figure.line()
    curve.append(torch.randn(points, device="cuda"))
    figure.render()
    loss = torch.ones((), device="cuda", requires_grad=True) * 2
    before = lw.counters().host_waits
    each = seconds(lambda: curve.append(loss, points), 50, with_gpu=False)
    name = f"append of a 0-d CUDA tensor at {points:,} points"
    return [
        (f"{name}, on the host", each * 1e6, 20, "µs"),
        (f"{name}, waits", lw.counters().host_waits - before, 0, "waits"),
    ]


def many_series(name: str, y: torch.Tensor) -> Row:
    figure = lw.Figure((1920, 1080))
    line = figure.line(y)

    def frame() -> None:
        line.update(y)
        figure.render()

    return f"1,000 series of 1,000 samples, {name}", seconds(frame, 1, True) * 1e3, 2.5, "ms"


def measure() -> list[Row]:
    noise = torch.randn(1000, 1000, device="cuda")
    wave = torch.sin(torch.linspace(0, 10 * torch.pi, 1000, device="cuda"))[:, None]
    return [
        *appends(1000),
        *appends(10_000_000),
        many_series("a noisy wave each", 0.3 * wave + 0.2 * torch.rand_like(noise)),
        many_series("random walks", noise.cumsum(0)),
        many_series("white noise", noise),
    ]
