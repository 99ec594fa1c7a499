"""Times the replacement for pycuda.gl beside the driver's calls that the real module makes.

It needs PyCUDA and cuda.bindings.
Usage: python apps/bench/pycuda_gl.py [--check]. With --check, a missed target is a failure.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import lightwell as lw
from lightwell import pycuda_gl

driver: Any = importlib.import_module("cuda.bindings.driver")
pycuda: Any = importlib.import_module("pycuda.driver")
Work = Callable[[], object]
LIMIT = 1.3
WRITE_DISCARD = 2


class Case(NamedTuple):
    name: str
    size: tuple[int, int]
    format: str = "rgba8"
    kind: str = "2d"
    levels: int = 1
    has_target: bool = False


CASES = (
    Case("a cube map of 512^2, 6 faces", (512, 512), kind="cube", has_target=True),
    Case("1024^2, 11 mip levels", (1024, 1024), levels=11, has_target=True),
    Case("1920x1080 rgba8", (1920, 1080)),
    Case("3840x2160 rgba32f", (3840, 2160), "rgba32f"),
)


def checked(result: tuple[Any, ...]) -> Any:
    if result[0] != 0:
        raise RuntimeError(f"the CUDA driver gave {result[0]!r}")
    return result[-1]


def microseconds(work: Work, runs: int = 40) -> float:
    """The median of calls that each start on an idle GPU, and last until both sides are done."""
    times = []
    for _ in range(runs + 5):
        start = time.perf_counter()
        work()
        pycuda.Context.synchronize()
        pycuda_gl.gl_sync()
        times.append(time.perf_counter() - start)
    return statistics.median(times[5:]) * 1e6


def time_case(case: Case) -> bool:
    """Prints a line, and returns whether the case meets its target, if it has one."""
    theirs, ours = (
        lw.gl.Texture.create(case.size, case.format, kind=case.kind, levels=case.levels)
        for _ in range(2)
    )
    faces = 6 if case.kind == "cube" else 1
    parts = [(face, level) for face in range(faces) for level in range(case.levels)]
    resource = checked(
        driver.cuGraphicsGLRegisterImage(theirs.gl_name, theirs.target, WRITE_DISCARD)
    )
    image = pycuda_gl.RegisteredImage(ours.gl_name, ours.target, WRITE_DISCARD)

    def raw() -> None:
        checked(driver.cuGraphicsMapResources(1, resource, 0))
        for part in parts:
            checked(driver.cuGraphicsSubResourceGetMappedArray(resource, *part))
        checked(driver.cuGraphicsUnmapResources(1, resource, 0))

    def replaced() -> None:
        mapping = image.map()
        for part in parts:
            mapping.array(*part)
        mapping.unmap()

    before = lw.counters().handoffs
    replaced()
    handoffs = lw.counters().handoffs - before
    rounds = [[microseconds(work) for work in (raw, replaced)] for _ in range(5)]
    base, taken = (statistics.median(times) for times in zip(*rounds, strict=True))
    checked(driver.cuGraphicsUnregisterResource(resource))
    image.unregister()

    is_met = handoffs == 1 and taken <= LIMIT * base
    figure = f"{taken:.0f} us, raw {base:.0f} us: {taken / base:.2f}x, {handoffs} handoff(s)"
    verdict = f" (at most {LIMIT}) {'ok' if is_met else 'MISSED'}" if case.has_target else ""
    print(f"  {case.name:<32} {figure}{verdict}", flush=True)
    return is_met or not case.has_target


def main() -> None:
    context = lw.gl.Context.headless()
    pycuda_gl.init()
    print(f"{context.renderer}, Lightwell {lw.__version__}")
    print("map, every array, unmap")
    missed = [case.name for case in CASES if not time_case(case)]
    context.close()
    if missed and "--check" in sys.argv[1:]:
        sys.exit(f"missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
