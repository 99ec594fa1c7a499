"""A 1920x1080 frame with 1,000 moving, labelled boxes."""

import statistics
import time
from collections.abc import Callable

import cv2
import lightwell as lw
import torch

SIZE = 1920, 1080
COUNT = 1000
DEVICE = "cuda"
NAMES = [f"{kind} {index}" for index in range(20) for kind in ("person", "car", "dog", "bicycle")]

Row = tuple[str, float, float | None, str]
#: A frame, and its boxes, classes and scores.
Step = tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]


def make_steps() -> list[Step]:
    """Each has another frame, and boxes from 20 to 200 pixels a side that have moved."""
    corners = torch.rand(COUNT, 2, device=DEVICE) * torch.tensor(SIZE, device=DEVICE)
    boxes = torch.cat([corners - 10, corners + 10 + 180 * torch.rand_like(corners)], 1)
    classes = torch.randint(len(NAMES), (COUNT,), device=DEVICE)
    frames = torch.randint(256, (8, SIZE[1], SIZE[0], 3), device=DEVICE, dtype=torch.uint8)
    return [
        (frame, boxes - 3 * index, classes, torch.rand(COUNT, device=DEVICE))
        for index, frame in enumerate(frames)
    ]


def milliseconds(draw: Callable[[Step], object], steps: list[Step], runs: int) -> float:
    """The median, from an idle GPU until it is idle again, after one run that warms up."""
    times = []
    for run in range(runs + 1):
        torch.cuda.synchronize()
        start = time.perf_counter()
        draw(steps[run % len(steps)])
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]) * 1e3


def by_lightwell(first: Step, *, copy: bool = True, bare: bool = False) -> Callable[[Step], object]:
    figure = lw.Figure(SIZE, bare=bare)
    image = figure.image(first[0], copy=copy)
    boxes = figure.boxes(*first[1:], names=NAMES, copy=copy)

    def draw(step: Step) -> object:
        image.update(step[0])
        boxes.update(*step[1:])
        return figure.render()

    return draw


def by_opencv(step: Step) -> object:
    frame, boxes, classes, scores = (array.cpu().numpy() for array in step)
    rows = zip(boxes.astype(int).tolist(), classes.tolist(), scores.tolist(), strict=True)
    for (left, top, right, bottom), index, score in rows:
        colour = 3 * index, 255 - 3 * index, 128
        text = f"{NAMES[index]} {score:.2f}"
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.4, 1)
        cv2.rectangle(frame, (left, top), (right, bottom), colour, 2)
        cv2.rectangle(frame, (left, top - height - 6), (left + width, top), colour, cv2.FILLED)
        cv2.putText(frame, text, (left, top - 3), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (0, 0, 0))
    return frame


def measure() -> list[Row]:
    torch.manual_seed(0)
    steps = make_steps()
    name = "a 1080p frame with 1,000 moving, labelled boxes"
    usual = by_lightwell(steps[0])
    bare = by_lightwell(steps[0], bare=True)
    best = by_lightwell(steps[0], bare=True, copy=False)
    return [
        (name, milliseconds(usual, steps, 200), 0.3, "ms"),
        (f"{name}, bare", milliseconds(bare, steps, 200), 0.3, "ms"),
        (f"{name}, bare and borrowed", milliseconds(best, steps, 200), 0.3, "ms"),
        (f"{name}, by OpenCV", milliseconds(by_opencv, steps, 15), None, "ms"),
    ]


if __name__ == "__main__":
    for name, figure, bound, unit in measure():
        print(f"{name}: {figure:.2f} {unit}" + (f" (at most {bound})" if bound else ""))
