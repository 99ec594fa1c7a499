"""A 4K frame with 100 labelled boxes and 20 full-size masks, beside OpenCV and torchvision."""

from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import lightwell as lw
import numpy as np
import torch
from parts import Row, milliseconds
from torchvision.utils import draw_bounding_boxes, draw_segmentation_masks

WIDTH, HEIGHT = 3840, 2160
BOXES, MASKS = 100, 20
NAMES = [f"class {index}" for index in range(80)]
COLOURS = [tuple(rgb) for rgb in np.random.default_rng(0).integers(0, 256, (80, 3)).tolist()]


class Result(NamedTuple):
    """What a detector leaves on the device. The masks are those of the first boxes."""

    frame: torch.Tensor
    boxes: torch.Tensor
    classes: torch.Tensor
    scores: torch.Tensor
    masks: torch.Tensor


def detect() -> Result:
    """Each mask is the ellipse in its box, whose sides are 5 to 30% of the frame's."""
    size = torch.tensor([WIDTH, HEIGHT], device="cuda")
    sides = (0.05 + 0.25 * torch.rand(BOXES, 2, device="cuda")) * size
    corners = torch.rand(BOXES, 2, device="cuda") * (size - sides)
    middles, radii = (corners + sides / 2)[:MASKS], sides[:MASKS] / 2
    x, y = (
        ((torch.arange(count, device="cuda") - middles[:, [axis]]) / radii[:, [axis]]) ** 2
        for axis, count in enumerate((WIDTH, HEIGHT))
    )
    return Result(
        torch.randint(256, (HEIGHT, WIDTH, 3), device="cuda", dtype=torch.uint8),
        torch.cat([corners, corners + sides], 1),
        torch.randint(len(NAMES), (BOXES,), device="cuda"),
        torch.rand(BOXES, device="cuda"),
        x[:, None] < 1 - y[:, :, None],
    )


def by_lightwell(result: Result, copy: Any) -> Callable[[], object]:
    frame, boxes, classes, scores, masks = result
    first_classes = classes[:MASKS]
    figure = lw.Figure((WIDTH, HEIGHT), bare=True)
    image = figure.image(frame, copy=copy)
    areas = figure.masks(masks, classes=first_classes, copy=copy)
    outlines = figure.boxes(boxes, classes, scores, NAMES, copy=copy)

    def draw() -> object:
        image.update(frame)
        areas.update(masks, first_classes)
        outlines.update(boxes, classes, scores)
        return figure.render()

    return draw


def labels_of(classes: torch.Tensor, scores: torch.Tensor) -> list[str]:
    pairs = zip(classes.tolist(), scores.tolist(), strict=True)
    return [f"{NAMES[index]} {score:.2f}" for index, score in pairs]


def by_opencv(result: Result) -> Callable[[], object]:
    """It downloads into pinned memory, and blends each mask only within its own bounds."""
    pinned = [torch.empty_like(it, device="cpu", pin_memory=it.is_cuda) for it in result]
    host = Result(*pinned)

    def draw() -> object:
        for there, here in zip(result, host, strict=True):
            here.copy_(there, non_blocking=True)
        torch.cuda.synchronize()
        frame = host.frame.numpy()
        colours = [COLOURS[index] for index in host.classes.tolist()]
        for mask, colour in zip(host.masks.numpy().view("uint8"), colours, strict=False):
            x, y, width, height = cv2.boundingRect(mask)
            part = np.s_[y : y + height, x : x + width]
            tinted = np.empty_like(frame[part])
            cv2.rectangle(tinted, (0, 0), (width, height), colour, cv2.FILLED)
            cv2.addWeighted(frame[part], 0.5, tinted, 0.5, 0, tinted)
            cv2.copyTo(tinted, mask[part], frame[part])
        labels = labels_of(host.classes, host.scores)
        font = cv2.FONT_HERSHEY_SIMPLEX
        for box, label, colour in zip(host.boxes.int().tolist(), labels, colours, strict=True):
            x, y = box[:2]
            (width, height), below = cv2.getTextSize(label, font, 0.5, 1)
            cv2.rectangle(frame, (x, y), box[2:], colour, 2)
            cv2.rectangle(frame, (x, y - height - below), (x + width, y), colour, cv2.FILLED)
            cv2.putText(frame, label, (x, y - below), font, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
        return frame

    return draw


def by_torchvision(result: Result) -> Callable[[], object]:
    """It blends the masks on the device, and draws the boxes on the host."""

    def draw() -> object:
        colours = [COLOURS[index] for index in result.classes.tolist()]
        frame = result.frame.permute(2, 0, 1)
        frame = draw_segmentation_masks(frame, result.masks, 0.5, colours[:MASKS])
        labels = labels_of(result.classes, result.scores)
        return draw_bounding_boxes(frame, result.boxes, labels, colours, width=2)

    return draw


def measure() -> list[Row]:
    torch.manual_seed(0)
    result = detect()
    name = f"a 4K frame with {BOXES} labelled boxes and {MASKS} full-size masks"
    opencv = milliseconds(by_opencv(result), 11)
    return [
        (name, milliseconds(by_lightwell(result, True), 51), opencv / 50, "ms"),
        (f"{name}, borrowed", milliseconds(by_lightwell(result, False), 51), None, "ms"),
        (f"{name}, OpenCV", opencv, None, "ms"),
        (f"{name}, torchvision", milliseconds(by_torchvision(result), 3), None, "ms"),
    ]
