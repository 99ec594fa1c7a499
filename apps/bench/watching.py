"""Measures what watching costs whole jobs, with a page on loopback. It needs torch and JAX.

Usage: python apps/bench/watching.py [--check] [--seconds S] [JOB...]
"""

import argparse
import importlib
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import browser
import lightwell as lw

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
torch: Any = importlib.import_module("torch")
SMALL_BUDGET = 0.005
MOST_NOISE = 0.5  # In points of slowdown.
NOISE_OF_A_PART = 0.33  # That of the updates and that of the asking add up to less.
LEAST_SECONDS = 6  # For a row, so that a few rounds cannot agree by chance and end it.


class Round(NamedTuple):
    """The seconds that some steps take alone, and those that watching adds to them."""

    alone: float
    added: float


class Share(NamedTuple):
    """Of a job's time."""

    percent: float
    error: float  # The standard error, in points.


def mean_slowdown(rounds: list[Round]) -> Share:
    alone = statistics.fmean(each.alone for each in rounds)
    added = [100 * each.added / alone for each in rounds]
    return Share(statistics.fmean(added), statistics.stdev(added) / math.sqrt(len(added)))


def median_slowdown(rounds: list[Round]) -> Share:
    """For what every round pays alike. The host's stalls do not move it."""
    low, middle, high = statistics.quantiles(100 * each.added / each.alone for each in rounds)
    # The standard error of a median, by the spread of the quartiles.
    return Share(middle, 0.93 * (high - low) / math.sqrt(len(rounds)))


def take_rounds(
    time_round: Callable[[], Round], slowdown: Callable[[list[Round]], Share], most_seconds: float
) -> list[Round]:
    """Until they agree well enough, or the time is up."""
    rounds: list[Round] = []
    end, seconds = time.perf_counter() + most_seconds, LEAST_SECONDS
    while True:
        start = time.perf_counter()
        while time.perf_counter() - start < seconds:
            rounds.append(time_round())
        if slowdown(rounds).error < NOISE_OF_A_PART or time.perf_counter() >= end:
            return rounds
        seconds = 1


class Job:
    """Steps, and the figure that shows them."""

    def step(self) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        torch.cuda.current_stream().synchronize()

    def plot(self, copy: Any) -> tuple[lw.Figure, Callable[[], None]]:
        """Returns the figure, and what updates it."""
        raise NotImplementedError

    def seconds_a_step(self, after_step: Callable[[], object], seconds: float) -> float:
        self.finish()
        steps, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            self.step()
            after_step()
            steps += 1
        self.finish()
        return (time.perf_counter() - start) / steps

    def watched_seconds_a_step(
        self, server: lw.Server, update: Callable[[], None], seconds: float
    ) -> float:
        return self.seconds_a_step(lambda: update() if server.due else None, seconds)

    def frames_a_second(self, server: lw.Server, update: Callable[[], None]) -> float:
        """From one update to a later one in an unbroken stretch, with nothing saved up."""
        marks: list[tuple[int, float]] = []
        start = time.perf_counter() + 0.7
        while len(marks) < 6 or marks[-1][1] - marks[0][1] < 2:
            self.step()
            if server.due:
                update()
                if (now := time.perf_counter()) >= start:
                    marks.append((server.frames, now))
        return (marks[-1][0] - marks[0][0]) / (marks[-1][1] - marks[0][1])

    def time_round(self, server: lw.Server, update: Callable[[], None], a_step: float) -> Round:
        """One of many rounds. `a_step` is about how long a step takes."""
        raise NotImplementedError

    def cost_of_asking(self, a_step: float, most_seconds: float) -> Share:
        """What asking `due` at every step costs, if the rounds leave that out."""
        return Share(0, 0)


class HostPaced(Job):
    """A job whose speed drifts with the host's, within 50 ms and by far more than watching costs.

    So its updates and its asking are each timed against the few milliseconds just before them.
    """

    def time_steps(self, steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            self.step()
        self.finish()
        return time.perf_counter() - start

    def time_round(self, server: lw.Server, update: Callable[[], None], a_step: float) -> Round:
        steps = math.ceil(0.01 / a_step)
        alone, start = self.time_steps(steps), time.perf_counter()
        if not server.due:
            return Round(alone, 0)
        frames, stretches = server.frames, 1.0
        update()
        self.time_steps(steps)
        # Until the frame is made, and the caches have warmed up again after it.
        for _ in range(10):
            is_made = server.frames > frames
            self.time_steps(steps // 2)
            stretches += steps // 2 / steps
            if is_made:
                break
        expected = stretches * alone
        return Round(alone + expected, time.perf_counter() - start - expected)

    def cost_of_asking(self, a_step: float, most_seconds: float) -> Share:
        steps = math.ceil(0.002 / a_step)
        figure, update = self.plot(True)

        def time_asking() -> Round:
            alone, start = self.time_steps(steps), time.perf_counter()
            for _ in range(steps):
                self.step()
                if server.due:
                    update()
            self.finish()
            return Round(alone, time.perf_counter() - start - alone)

        with figure.serve(quiet=True, fps=0.001) as server:
            return median_slowdown(take_rounds(time_asking, median_slowdown, most_seconds))


class Streaming(Job):
    """Reads and writes a whole field at each step, and waits for the GPU about every 10 ms."""

    def __init__(self, side: int, *, waits: bool = True) -> None:
        x = torch.linspace(-1, 1, side, device="cuda")
        self.field = torch.hypot(x[:, None], x).mul_(60).sin_().mul_(torch.cos(9 * x))
        self.steps = 0
        self.steps_between_waits = max(4, 256 * 4096**2 // side**2) if waits else sys.maxsize

    def step(self) -> None:
        self.field.neg_()
        self.steps += 1
        if self.steps % self.steps_between_waits == 0:
            self.finish()

    def plot(self, copy: Any) -> tuple[lw.Figure, Callable[[], None]]:
        figure = lw.Figure(title="Waves")
        image = figure.image(self.field, copy=copy)
        return figure, lambda: image.update(self.field)

    def time_round(self, server: lw.Server, update: Callable[[], None], a_step: float) -> Round:
        alone = self.seconds_a_step(lambda: None, 0.3)
        # Not timed: the view spends what it saved while it was left alone.
        self.watched_seconds_a_step(server, update, 0.3)
        return Round(alone, self.watched_seconds_a_step(server, update, 1.2) - alone)


def plot_panels(
    kinds: list[str], arrays: Callable[[], list[Any]]
) -> tuple[lw.Figure, Callable[[], None]]:
    figure = lw.Figure(rows=2, columns=len(kinds) // 2)
    layers = [
        getattr(figure[index % 2, index // 2], kind)(array)
        for index, (kind, array) in enumerate(zip(kinds, arrays(), strict=True))
    ]

    def update() -> None:
        for layer, array in zip(layers, arrays(), strict=True):
            layer.update(array)

    return figure, update


class Training(HostPaced):
    """A small CNN in eager torch, whose pace is set by the host."""

    def __init__(self) -> None:
        nn = torch.nn
        self.model = nn.Sequential(
            *(nn.Conv2d(3, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(32, 64, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Flatten(), nn.Linear(64 * 64, 10)),
        ).cuda()
        self.optimizer = torch.optim.SGD(self.model.parameters(), 1e-4)
        self.images = torch.rand(64, 3, 32, 32, device="cuda")
        self.labels = torch.randint(10, (64,), device="cuda")
        self.losses, self.steps = torch.zeros(2000, device="cuda"), 0
        self.step()

    def step(self) -> None:
        self.optimizer.zero_grad()
        self.scores = self.model(self.images)
        loss = torch.nn.functional.cross_entropy(self.scores, self.labels)
        loss.backward()
        self.optimizer.step()
        self.losses[self.steps % len(self.losses)] = loss.detach()
        self.steps += 1

    def plot(self, copy: Any) -> tuple[lw.Figure, Callable[[], None]]:
        def arrays() -> list[Any]:
            last = self.model[-1].weight
            first = self.model[0].weight.flatten(1)
            return [self.losses, self.images[0], first, self.scores.softmax(1), last, last.grad]

        return plot_panels(["line", *["image"] * 3, *["histogram"] * 2], arrays)


class Diffusion(HostPaced):
    """A JAX step of two compiled calls, so short that launching them sets the pace."""

    def __init__(self) -> None:
        self.jax: Any = importlib.import_module("jax")
        roll = self.jax.numpy.roll
        self.advance = self.jax.jit(
            lambda u, v: (u + (roll(v, 1, 0) - roll(v, -1, 1)) / 99, v - roll(u, 1, 1) / 99)
        )
        self.mean = self.jax.jit(lambda mean, u: 0.99 * mean + 0.01 * u)
        self.u, self.v = self.jax.random.normal(self.jax.random.key(0), (2, 1024, 1024))
        self.mean_u = self.u
        self.step()

    def step(self) -> None:
        self.u, self.v = self.advance(self.u, self.v)
        self.mean_u = self.mean(self.mean_u, self.u)

    def finish(self) -> None:
        self.mean_u.block_until_ready()

    def plot(self, copy: Any) -> tuple[lw.Figure, Callable[[], None]]:
        kinds = ["image", "image", "line", "histogram"]
        return plot_panels(kinds, lambda: [self.u, self.mean_u, self.u[512], self.v])


class Target(NamedTuple):
    percent: float
    frames: float = 0
    megabytes: float = float("inf")


def time_watched(
    name: str,
    job: Job,
    copy: Any,
    budget: float,
    target: Target,
    asking: Share,
    most_seconds: float,
) -> None:
    a_step = job.seconds_a_step(lambda: None, 0.3)
    free = torch.cuda.mem_get_info()[0]
    figure, update = job.plot(copy)
    with figure.serve(quiet=True, budget=budget) as server, browser.watching(server):
        rate, cost = job.frames_a_second(server, update), server.cost
        job.finish()
        frames, start = server.frames, time.perf_counter()
        rounds = take_rounds(
            lambda: job.time_round(server, update, a_step), mean_slowdown, most_seconds
        )
        rate_in_rounds = (server.frames - frames) / (time.perf_counter() - start)
        megabytes = (free - torch.cuda.mem_get_info()[0]) / 2**20
    percent, noise = mean_slowdown(rounds)
    if isinstance(job, HostPaced):
        # Rounds that had fewer frames must not make watching look cheaper.
        percent, noise = (each * max(1, rate / rate_in_rounds) for each in (percent, noise))
    percent, noise = percent + asking.percent, math.hypot(noise, asking.error)
    figures = (
        f"{percent:+.2f}% +-{noise:.2f} in {len(rounds)} rounds (at most {target.percent}), "
        f"{rate:.1f} fps ({rate_in_rounds:.1f} in them), {megabytes:.0f} MiB; "
        f"{a_step * 1e6:.0f} us a step, says {cost:.2%}"
    )
    is_met = percent <= target.percent and noise < MOST_NOISE and megabytes <= target.megabytes
    browser.report(name, figures, is_met and round(rate) >= target.frames)


def time_reads(job: Streaming) -> None:
    def microseconds(work: Callable[[], object], repeats: int = 300) -> float:
        work()
        job.finish()
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        job.finish()
        return (time.perf_counter() - start) / repeats * 1e6

    read = microseconds(job.field.sum)
    rows: list[tuple[str, lw.Figure, Any, float | None]] = [
        ("a snapshot", lw.Figure(), True, None),
        ("picture", lw.Figure(), "picture", 1.25),
        ("picture, bare", lw.Figure((1024, 1024), bare=True), "picture", 1.25),
    ]
    for name, figure, copy, limit in rows:
        image = figure.image(job.field, copy=copy)

        def draw(figure: lw.Figure = figure, image: lw.Image = image) -> None:
            image.update(job.field)
            figure.render()

        reads = microseconds(draw) / read
        is_met = None if limit is None else reads <= limit
        browser.report(f"  update and frame, {name}", f"{reads:.2f} reads of {read:.0f} us", is_met)


JOBS: dict[str, tuple[Callable[[], Job], dict[Any, Target]]] = {
    "4096": (lambda: Streaming(4096), {True: Target(1.5, 60)}),
    "4096-never-waiting": (lambda: Streaming(4096, waits=False), {True: Target(1.5, 60)}),
    "16384": (lambda: Streaming(16384), {True: Target(2.5), "picture": Target(2.5, 40, 256)}),
    "32768": (lambda: Streaming(32768), {True: Target(2.5), "picture": Target(2.5, 10, 256)}),
    "cnn": (Training, {True: Target(3, 5)}),
    "jax": (Diffusion, {True: Target(3, 5)}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"of {', '.join(JOBS)}; by default all")
    parser.add_argument("--check", action="store_true", help="a missed target is a failure")
    parser.add_argument(
        "--seconds", type=float, default=30, help="the most for a row whose rounds disagree"
    )
    arguments = parser.parse_args()
    for name in arguments.jobs or JOBS:
        make_job, targets = JOBS[name]
        job = make_job()
        asking = job.cost_of_asking(job.seconds_a_step(lambda: None, 0.3), arguments.seconds)
        if asking.error:
            browser.report(f"{name}, asking alone", f"{asking.percent:+.2f}% +-{asking.error:.2f}")
        for copy, target in targets.items():
            label = f"{name}, copy={copy}"
            time_watched(label, job, copy, 0.02, target, asking, arguments.seconds)
            label = f"  budget={SMALL_BUDGET}"
            time_watched(label, job, copy, SMALL_BUDGET, Target(1), asking, arguments.seconds)
        if name == "16384" and isinstance(job, Streaming):
            time_reads(job)
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}")
    if browser.missed and arguments.check:
        sys.exit(f"missed: {'; '.join(name.strip() for name in browser.missed)}")


if __name__ == "__main__":
    main()
