"""A 4K camera frame beside the same frame in RGB, in a 4K and in a 1080p figure."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import lightwell as lw
import torch
from parts import Row

FRAME = 3840, 2160
SIZES = {"4K": FRAME, "1080p": (1920, 1080)}


def medians(works: list[Callable[[], object]], runs: int = 41) -> list[float]:
    """In µs, from an idle GPU until it is idle again. They take turns, so that a drift hits all."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(runs + 3):
        for work, its_times in zip(works, times, strict=True):
            torch.cuda.synchronize()
            start = time.perf_counter()
            work()
            torch.cuda.synchronize()
            its_times.append(time.perf_counter() - start)
    return [statistics.median(its_times[3:]) * 1e6 for its_times in times]


def showing(frame: torch.Tensor, size: tuple[int, int], **options: Any) -> Callable[[], object]:
    figure = lw.Figure(size)
    image = figure.image(frame, **options)

    def show() -> object:
        image.update(frame)
        return figure.render()

    return show


def frames() -> dict[str, tuple[torch.Tensor, dict[str, Any]]]:
    """Each with the options that it needs. The first is the one that the others are set against."""
    width, height = FRAME

    def noise(*shape: int, bits: int = 8) -> torch.Tensor:
        dtype = torch.uint8 if bits == 8 else torch.int16
        values = torch.randint(1 << bits, shape, device="cuda", dtype=dtype)
        return values if bits == 8 else values.view(torch.uint16)

    return {
        "RGB": (noise(height, width, 3), {}),
        "NV12": (noise(height * 3 // 2, width), {"format": "nv12"}),
        "pitched NV12": (noise(height * 3 // 2, width + 256)[:, :width], {"format": "nv12"}),
        "8-bit Bayer": (noise(height, width), {"format": "bayer_rggb"}),
        "12-bit Bayer": (noise(height, width, bits=12), {"format": "bayer_rggb", "bits": 12}),
    }


def measure() -> list[Row]:
    torch.manual_seed(0)
    inputs = frames()
    rows: list[Row] = []
    for keeping, copy in (("", True), (", borrowed", False)):
        for label, size in SIZES.items():
            works = [showing(x, size, copy=copy, **options) for x, options in inputs.values()]
            times = dict(zip(inputs, medians(works), strict=True))
            rgb = times.pop("RGB")
            where = f"frame in a {label} figure{keeping}"
            rows.append((f"a 4K RGB {where}", rgb, None, "µs"))
            rows += [
                (f"a 4K {name} {where}", t / rgb, 1.5, "times RGB") for name, t in times.items()
            ]
    return rows
