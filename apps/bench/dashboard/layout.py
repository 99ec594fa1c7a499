"""Sixteen panels of small images, each updated for every frame."""

import statistics
import time

import lightwell as lw
import torch
from parts import Row


def measure() -> list[Row]:
    fields = [torch.randn(256, 256, device="cuda") for _ in range(16)]
    figure = lw.Figure((1920, 1080), rows=4, columns=4)
    images = [figure[divmod(index, 4)].image(field) for index, field in enumerate(fields)]

    def milliseconds(frames: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(frames):
            for image, field in zip(images, fields, strict=True):
                image.update(field)
            figure.render()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / frames * 1e3

    milliseconds(50)
    steady = statistics.median(milliseconds(50) for _ in range(15))
    alone = statistics.median(milliseconds(1) for _ in range(101))
    name = "16 panels of 256² images, updated and drawn at 1920x1080"
    return [(name, steady, 0.4, "ms"), ("the same, waiting for each frame", alone, None, "ms")]
