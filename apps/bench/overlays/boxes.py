"""A 1920x1080 frame with 1,000 moving, labelled boxes."""

import itertools
from collections.abc import Callable

import cv2
import lightwell as lw
import torch
from parts import Row, milliseconds

SIZE = 1920, 1080
COUNT = 1000
NAMES = [f"{kind} {index}" for index in range(20) for kind in ("person", "car", "dog", "bicycle")]

#: A frame, and its boxes, classes and scores.
Step = tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]


def make_steps() -> list[Step]:
    """Each has another frame, and boxes from 20 to 200 pixels a side that have moved."""
    corners = torch.rand(COUNT, 2, device="cuda") * torch.tensor(SIZE, device="cuda")
    boxes = torch.cat([corners - 10, corners + 10 + 180 * torch.rand_like(corners)], 1)
    classes = torch.randint(len(NAMES), (COUNT,), device="cuda")
    frames = torch.randint(256, (8, SIZE[1], SIZE[0], 3), device="cuda", dtype=torch.uint8)
    return [
        (frame, boxes - 3 * index, classes, torch.rand(COUNT, device="cuda"))
        for index, frame in enumerate(frames)
    ]


def time_steps(draw: Callable[[Step], object], steps: list[Step], runs: int) -> float:
    turns = itertools.cycle(steps)
    return milliseconds(lambda: draw(next(turns)), runs)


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
        (name, time_steps(usual, steps, 200), 0.3, "ms"),
        (f"{name}, bare", time_steps(bare, steps, 200), 0.3, "ms"),
        (f"{name}, bare and borrowed", time_steps(best, steps, 200), 0.3, "ms"),
        (f"{name}, by OpenCV", time_steps(by_opencv, steps, 15), None, "ms"),
    ]
