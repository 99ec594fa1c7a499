"""What a six-panel board costs a small CNN in eager torch, beside TensorBoard."""

import contextlib
import importlib
import math
import tempfile
import time
from collections.abc import Callable
from typing import Any

import browser
import lightwell as lw
import watching
from parts import Row
from watching import Share, mean_slowdown, take_rounds

torch: Any = importlib.import_module("torch")
MOST_SECONDS = 8


class Run(watching.Training):
    def step(self) -> None:
        self.optimizer.zero_grad()
        self.scores = self.model(self.images)
        self.loss = torch.nn.functional.cross_entropy(self.scores, self.labels)
        self.loss.backward()
        self.optimizer.step()
        self.steps += 1

    def logger(self, board: lw.Board) -> Callable[..., None]:
        first, last = self.model[0].weight, self.model[-1].weight
        settings = self.optimizer.param_groups[0]
        return lambda now=False: board.update(
            now=now,
            loss=self.loss,
            rate=settings["lr"],
            batch=self.images,
            filters=first,
            weights=last,
            gradients=last.grad,
        )

    def slowdown(self, log: Callable[[], None], seconds: float, settling: float = 0) -> Share:
        """The host's speed drifts, so stretches of `seconds` with and without `log` take turns."""

        def time_round() -> watching.Round:
            alone = self.seconds_a_step(lambda: None, seconds)
            if settling:
                self.seconds_a_step(log, settling)
            return watching.Round(alone, self.seconds_a_step(log, seconds) - alone)

        return mean_slowdown(take_rounds(time_round, mean_slowdown, MOST_SECONDS))

    def cost_of_frames(self, server: lw.Server, log: Callable[..., None], rate: float) -> Share:
        """What taking the arrays and drawing them adds, at `rate` frames a second."""
        a_step = self.seconds_a_step(lambda: None, 0.3)
        frames, start = server.frames, time.perf_counter()
        rounds = take_rounds(
            lambda: self.time_round(server, lambda: log(True), a_step), mean_slowdown, MOST_SECONDS
        )
        rate_in_rounds = (server.frames - frames) / (time.perf_counter() - start)
        return Share(*(each * max(1, rate / rate_in_rounds) for each in mean_slowdown(rounds)))


def rows(name: str, share: Share, bound: float | None) -> list[Any]:
    return [(name, share.percent, bound, "%"), ("  its standard error", share.error, None, "%")]


def with_tensorboard(run: Run) -> list[Any]:
    """Scalars at each step, and the arrays once a second, as the unwatched board takes them."""
    writers: Any = importlib.import_module("torch.utils.tensorboard")
    first, last = run.model[0].weight, run.model[-1].weight
    next_arrays = 0.0

    def log() -> None:
        nonlocal next_arrays
        writer.add_scalar("loss", run.loss.item(), run.steps)
        writer.add_scalar("rate", run.optimizer.param_groups[0]["lr"], run.steps)
        if time.perf_counter() >= next_arrays:
            next_arrays = time.perf_counter() + 1
            writer.add_images("batch", run.images, run.steps)
            writer.add_images("filters", first, run.steps)
            writer.add_image("weights", last, run.steps, dataformats="HW")
            writer.add_histogram("gradients", last.grad, run.steps)

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(writers.SummaryWriter(folder)) as writer,
    ):
        return rows("the same run logged to TensorBoard", run.slowdown(log, 1), None)


def measure() -> list[Row]:
    run = Run()
    found = [("a step of the CNN alone", run.seconds_a_step(lambda: None, 1) * 1e6, None, "us")]
    kept = torch.zeros((), device="cuda")
    found += rows(
        "keeping the loss with torch's copy_",
        run.slowdown(lambda: kept.copy_(run.loss.detach()), 0.01),
        None,
    )
    with lw.Board("benchmark") as board:
        assert isinstance(board.view, lw.Server)
        board.add("gradients", "histogram")
        log = run.logger(board)
        run.seconds_a_step(log, 0.5)
        unwatched = run.slowdown(log, 0.01)
        found += rows("a six-panel board, unwatched", unwatched, 1)
        with browser.watching(board.view):
            run.seconds_a_step(log, 1.5)
            frames = board.view.frames
            run.seconds_a_step(log, 2)
            rate = (board.view.frames - frames) / 2
            drawing = run.cost_of_frames(board.view, log, rate)
            # The view spends what it saved while it was left alone, and that is not timed.
            whole = run.slowdown(log, 0.2, settling=0.2)
    parts = Share(unwatched.percent + drawing.percent, math.hypot(unwatched.error, drawing.error))
    found += rows("a six-panel board, watched", parts, 3)
    found.append(("  frames", rate, None, "a second"))
    found += rows("  in long stretches, which are noisier", whole, None)
    return found + with_tensorboard(run)
