"""Times a served figure, as a client on loopback sees it. It needs torch, Pillow and websockets.

Usage: python apps/bench/browser.py [--check]. With --check, a missed target is a failure.
"""

import contextlib
import importlib
import io
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import lightwell as lw

SIDE, WIDTH, HEIGHT = 4096, 1920, 1080
ROUNDS, SECONDS = 5, 0.5
missed: list[str] = []


def report(name: str, figure: str, meets_target: bool | None = None) -> None:
    verdict = {True: "ok", False: "MISSED", None: ""}[meets_target]
    print(f"{name:<44} {figure:<66} {verdict}", flush=True)
    if meets_target is False:
        missed.append(name)


class Frame(NamedTuple):
    heard: int
    arrived: float
    decoded: float


class Client:
    """Does what the page does, in a process of its own: a frame counts once it is decoded."""

    def __init__(self, socket: Any) -> None:
        self.socket = socket
        self.lock = threading.Lock()
        self.said = 0
        self.frames: list[Frame] = []
        self.decoders = ThreadPoolExecutor(2)
        self.images: Any = importlib.import_module("PIL.Image")
        self.images.core.set_blocks_max(8)  # It then uses its memory again.

    def say(self, message: str) -> int:
        with self.lock:
            self.socket.send(message)
            self.said += 1
            return self.said

    def show(self, message: bytes, arrived: float) -> None:
        header, _, picture = message.partition(b"\n")
        self.images.open(io.BytesIO(picture)).load()
        if header.startswith(b"jpeg"):
            self.frames.append(Frame(int(header.split()[1]), arrived, time.monotonic()))
        self.say("ready")

    def receive(self) -> None:
        for message in self.socket:
            self.decoders.submit(self.show, message, time.monotonic())

    def drag(self, seconds: float) -> list[tuple[float, float]]:
        """For each move, how long until the frame that shows it has arrived, and is decoded."""
        moves, end = [], time.monotonic() + seconds
        self.say("press 1 0 0.5 0.5")
        while time.monotonic() < end:
            time.sleep(random.uniform(0.02, 0.04))
            moves.append((time.monotonic(), self.say(f"move 0 0 {random.uniform(0.49, 0.51)} 0.5")))
        while self.frames[-1].heard < moves[-1][1]:
            time.sleep(0.01)
        self.say("release 1 0 0.5 0.5")
        self.say("key r 0")
        self.say("move 0 0")
        shown = [(sent, next(f for f in self.frames if f.heard >= said)) for sent, said in moves]
        return [(frame.arrived - sent, frame.decoded - sent) for sent, frame in shown]


def run_client(url: str) -> None:
    """For each number on its input, drags for that long; it answers with what it has seen."""
    websockets: Any = importlib.import_module("websockets.sync.client")
    with websockets.connect(url.replace("http", "ws", 1), max_size=None, proxy=None) as socket:
        client = Client(socket)
        threading.Thread(target=client.receive, daemon=True).start()
        for message in (f"size {WIDTH} {HEIGHT} 1", "ready", "ready"):
            client.say(message)
        while not client.frames:
            time.sleep(0.01)
        for line in sys.stdin:
            delays = client.drag(float(line)) if float(line) else []
            print(json.dumps({"frames": client.frames, "delays": delays}), flush=True)


@contextlib.contextmanager
def watching(server: lw.Server) -> Iterator[Callable[[float], Any]]:
    command = [sys.executable, __file__, "--client", server.url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:

        def ask(seconds: float) -> Any:
            assert client.stdin and client.stdout
            client.stdin.write(b"%f\n" % seconds)
            client.stdin.flush()
            return json.loads(client.stdout.readline())

        ask(0)
        yield ask


class Job:
    """Reads and writes the whole field at each step, as fast as the GPU can."""

    def __init__(self, steps_between_waits: int) -> None:
        self.torch: Any = importlib.import_module("torch")
        self.steps_between_waits = steps_between_waits
        x = self.torch.linspace(-1, 1, SIDE, device="cuda")
        self.field = self.torch.sin(60 * self.torch.hypot(x[:, None], x)) * self.torch.cos(9 * x)

    def steps_a_second(self, after_step: Callable[[], object], seconds: float = SECONDS) -> float:
        self.torch.cuda.synchronize()
        steps, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            self.field.neg_()
            after_step()
            steps += 1
            if steps % self.steps_between_waits == 0:
                self.torch.cuda.current_stream().synchronize()
        self.torch.cuda.synchronize()
        return steps / (time.perf_counter() - start)


def rate_of(frames: list[list[float]], start: float, end: float) -> float:
    times = [when for _, _, when in frames if start <= when <= end]
    return (len(times) - 1) / (times[-1] - times[0])


def time_job(job: Job) -> None:
    figure = lw.Figure(title="Waves")
    figure.image(job.field)
    server = figure.serve(quiet=True)

    def update() -> None:
        if server.due:
            server.update(job.field)

    def slowdown(after_step: Callable[[], object]) -> float:
        """In percent, against the job alone just before and just after."""
        before = job.steps_a_second(lambda: None, SECONDS / 2)
        rate = job.steps_a_second(after_step)
        return ((before + job.steps_a_second(lambda: None, SECONDS / 2)) / 2 / rate - 1) * 100

    def report_slowdown(name: str, percents: list[float], note: str, limit: float) -> None:
        middle, spread = (
            statistics.median(percents),
            f"{min(percents):+.2f} to {max(percents):+.2f}",
        )
        report(name, f"{middle:+.2f}% ({spread}; {note})", middle <= limit)

    report("  the job alone", f"{1e6 / job.steps_a_second(lambda: None):.1f} us a step")
    unwatched = [slowdown(update) for _ in range(3)]
    report_slowdown("  served, not watched", unwatched, f"{server.frames} frames drawn", 0.2)
    with watching(server) as ask:
        job.steps_a_second(update, 0.3)
        start, before, drawn = time.monotonic(), lw.counters(), server.frames
        job.steps_a_second(update, 2)
        moved = (lw.counters().host_bytes - before.host_bytes) / (server.frames - drawn)
        rate = rate_of(ask(0)["frames"], start + 0.1, start + 2)
        report(
            "  frames",
            f"{rate:.1f} a second (at least 60), {moved / 1e3:.0f} kB",
            round(rate) >= 60,
        )
        report_slowdown("  watched", [slowdown(update) for _ in range(ROUNDS)], "at most 2", 2)
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(ask, 3)
            job.steps_a_second(update, 3.3)
        report_delays("  input to frame, job running", answer.result()["delays"])
        report_delays("  input to frame, at rest", ask(1)["delays"])
    server.close()


def report_delays(name: str, delays: list[list[float]]) -> None:
    arrived, decoded = ([delay[stage] * 1e3 for delay in delays] for stage in (0, 1))
    figures = f"{statistics.median(decoded):.1f} ms, worst of {len(delays)} {max(decoded):.1f}"
    report(name, f"{figures} (at most 30)", max(decoded) <= 30)
    report("    before decoding", f"{statistics.median(arrived):.1f} ms, worst {max(arrived):.1f}")


def time_baselines(job: Job) -> None:
    pinned, next_copy = job.field.cpu().pin_memory(), 0.0

    def download() -> None:
        nonlocal next_copy
        if time.perf_counter() >= next_copy:
            next_copy = time.perf_counter() + 1 / 60
            pinned.copy_(job.field)

    percent = (job.steps_a_second(lambda: None, 1) / job.steps_a_second(download, 1) - 1) * 100
    report("the job, copied to pinned memory at 60 Hz", f"{percent:+.0f}%")
    figures: Any = importlib.import_module("matplotlib.figure")
    canvases: Any = importlib.import_module("matplotlib.backends.backend_agg")
    canvas = canvases.FigureCanvasAgg(figures.Figure((WIDTH / 100, HEIGHT / 100), 100))
    image = canvas.figure.subplots().imshow(job.field.cpu())
    canvas.draw()
    start = time.perf_counter()
    image.set_data(job.field.cpu())
    canvas.draw()
    report(".cpu() and matplotlib", f"{(time.perf_counter() - start) * 1e3:.0f} ms a frame")


def main() -> None:
    for steps, name in [(100, "waits for the GPU every 100 steps"), (2**62, "never waits")]:
        job = Job(steps)
        print(f"A {SIDE}^2 field at {WIDTH}x{HEIGHT}, with a job that {name}")
        time_job(job)
    graphics = set(re.findall(r"lib(?:E?GL|OpenGL)\S*", Path("/proc/self/maps").read_text()))
    report("OpenGL libraries loaded", ", ".join(graphics) or "none", not graphics)
    time_baselines(Job(100))
    print(f"{job.torch.cuda.get_device_name()}, torch {job.torch.__version__}")
    if missed and "--check" in sys.argv[1:]:
        sys.exit(f"missed: {'; '.join(name.strip() for name in missed)}")


if __name__ == "__main__":
    run_client(sys.argv[2]) if sys.argv[1:2] == ["--client"] else main()
