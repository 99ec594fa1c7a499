"""Times the Python package beside what a user would write instead. It needs torch and cuda.core.

Usage: python apps/bench/package.py [--check]. With --check, a missed target is a failure.
"""

import ctypes
import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import lightwell as lw

torch: Any = importlib.import_module("torch")
Work = Callable[[], object]
SIDE, FRAME = 4096, 1024
missed: list[str] = []


def report(name: str, figure: str, meets_target: bool | None = None) -> None:
    verdict = {True: "ok", False: "MISSED", None: ""}[meets_target]
    print(f"{name:<58} {figure:<44} {verdict}", flush=True)
    if meets_target is False:
        missed.append(name)


def microseconds(work: Work, *, until_done: bool, runs: int = 300) -> float:
    """The median of calls that each start on an idle GPU."""
    times = []
    for _ in range(runs + 20):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        if until_done:
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[20:]) * 1e6


def time_import() -> None:
    code = "import time; t = time.perf_counter(); import lightwell; print(time.perf_counter() - t)"
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]
    median = statistics.median(runs) * 1e3
    report("import lightwell", f"{median:.0f} ms (at most 100)", median <= 100)


def time_update(field: Any) -> None:
    image = lw.Figure((FRAME, FRAME), bare=True).image(field)
    alone = microseconds(lambda: image.update(field), until_done=False)
    report("host time of update, no view", f"{alone:.1f} us (at most 30)", alone <= 30)
    with lw.show(field, size=(FRAME, FRAME), headless=True) as view:
        live = microseconds(lambda: view.update(field), until_done=False)
        report("host time of update, live view", f"{live:.1f} us (at most 30)", live <= 30)
        due = microseconds(lambda: [view.due for _ in range(1000)], until_done=False, runs=20)
        report("due", f"{due:.0f} ns")


def time_frame(field: Any) -> None:
    figure = lw.Figure((FRAME, FRAME), bare=True)
    figure.image(field, copy=False)
    packed = torch.randint(2**31 - 1, (256,), dtype=torch.int32, device="cuda")
    table = packed.view(torch.uint8).reshape(256, 4)

    functional = torch.nn.functional

    def carefully() -> None:
        low, high = torch.aminmax(field)
        mean = functional.avg_pool2d(field[None], SIDE // FRAME)[0]
        packed[((mean - low) * (256 / (high - low))).int().clamp_(0, 255)].view(torch.uint8)

    def plainly() -> None:
        low, high = torch.aminmax(field)
        mean = functional.adaptive_avg_pool2d(field[None, None], FRAME)[0, 0]
        table[((mean - low) / (high - low) * 255).long().clamp(0, 255)]

    ours = microseconds(figure.render, until_done=True)
    taken = microseconds(lambda: torch.from_dlpack(figure.render()), until_done=True)
    report("borrowed 4096^2 to a 1024^2 frame", f"{ours:.1f} us; as a tensor {taken:.1f} us")
    report("  one read: torch.sum", f"{microseconds(field.sum, until_done=True):.1f} us")
    for name, work in (("carefully", carefully), ("plainly", plainly)):
        theirs = microseconds(work, until_done=True)
        # The target was set against the plain form. A sixth of the other is less than one read.
        verdict, note = (theirs >= 6 * ours, " (at least 6)") if work is plainly else (None, "")
        report(f"  torch, {name}", f"{theirs:.1f} us: {theirs / ours:.1f}x{note}", verdict)


def round_trips(work: Work, finish_gl: Work, count: int = 200) -> float:
    """Microseconds for each of many in a row, until both sides are done."""
    work()
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        work()
    torch.cuda.synchronize()
    finish_gl()
    return (time.perf_counter() - start) / count * 1e6


def time_mapping() -> None:
    core: Any = importlib.import_module("cuda.core")
    context = lw.gl.Context.headless()
    device = core.Device()
    device.set_current()
    stream = device.default_stream
    created, first, second = (lw.gl.Buffer.create(1 << 20) for _ in range(3))
    adopted = lw.gl.Buffer.adopt(first.gl_name)
    resource = core.GraphicsResource.from_gl_buffer(second.gl_name)

    opengl, sink = ctypes.CDLL("libOpenGL.so.0"), lw.gl.Buffer.create(4)
    starts: dict[str, tuple[Callable[[], Any], int]] = {
        "cuda.core's GraphicsResource": (lambda: resource.map(stream=stream), second.gl_name),
        "a created buffer": (created.map, created.gl_name),
        "an adopted buffer, direct": (lambda: adopted.map(direct=True), first.gl_name),
        "an adopted buffer, as a copy": (adopted.map, first.gl_name),
    }
    scrap, zero, four = torch.zeros(1, device="cuda"), ctypes.c_long(0), ctypes.c_long(4)

    def cycle(start: Callable[[], Any], name: int, is_used: bool) -> Work:
        target = sink.gl_name

        def empty() -> None:
            with start():
                pass

        def used() -> None:
            with start():
                scrap.zero_()
            opengl.glCopyNamedBufferSubData(name, target, zero, zero, four)
            opengl.glFlush()

        return used if is_used else empty

    for is_used in (False, True):
        print("map and unmap,", "a little work on each side" if is_used else "nothing in between")
        works = [cycle(*start, is_used) for start in starts.values()]
        rounds = [[round_trips(work, opengl.glFinish) for work in works] for _ in range(3)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        for index, (name, each) in enumerate(zip(starts, medians, strict=True)):
            # Runs of the same code differ by up to 2%.
            verdict = each <= 1.02 * medians[0] if index in (1, 2) else None
            report(f"  {name}", f"{each:.1f} us", verdict)
    resource.close()
    context.close()


def time_job(field: Any) -> None:
    other = torch.empty_like(field)

    def steps_a_second(watch: Work, seconds: float = 0.4) -> float:
        torch.cuda.synchronize()
        steps, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            torch.mul(field, 1.0, out=other)
            torch.mul(other, 1.0, out=field)
            watch()
            steps += 1
        torch.cuda.synchronize()
        return steps / (time.perf_counter() - start)

    def watched(every_step: bool) -> tuple[float, float]:
        with lw.show(field, size=(FRAME, FRAME), headless=True, budget=1) as view:

            def watch() -> None:
                if every_step or view.due:
                    view.update(field)

            steps_a_second(watch, 0.15)
            frames, start = view.frames, time.perf_counter()
            rate = steps_a_second(watch, 0.4 if every_step else 0.8)
            return rate, (view.frames - frames) / (time.perf_counter() - start)

    last, host = 0.0, torch.empty(field.shape, pin_memory=True)

    def download() -> None:
        nonlocal last
        if time.perf_counter() - last >= 1 / 60:
            host.copy_(field)
            last = time.perf_counter()

    alone = [steps_a_second(lambda: None)]
    runs = []
    for _ in range(3):
        runs.append(watched(every_step=False))
        alone.append(steps_a_second(lambda: None))
    base = statistics.median(alone)
    report("a memory-bound job alone", f"{1e6 / base:.1f} us a step")

    def report_slowdown(name: str, rate: float, note: str, limit: float | None = None) -> None:
        percent = (base / rate - 1) * 100
        report(f"  {name}", f"{percent:+.1f}%{note}", None if limit is None else percent <= limit)

    rate, frames = sorted(runs)[1]
    report_slowdown("updating when due", rate, f" at {frames:.0f} frames a second (at most 4)", 4)
    rate, frames = watched(every_step=True)
    report_slowdown("updating at every step", rate, f" at {frames:.0f} frames a second")
    report_slowdown(
        "a copy to pinned memory at 60 Hz, drawing nothing", steps_a_second(download), ""
    )


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, Lightwell {lw.__version__}")
    field = torch.rand(SIDE, SIDE, device="cuda")
    time_import()
    time_update(field)
    time_frame(field)
    time_job(field)
    time_mapping()
    if missed and "--check" in sys.argv[1:]:
        sys.exit(f"missed: {'; '.join(name.strip() for name in missed)}")


if __name__ == "__main__":
    main()
