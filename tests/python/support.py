"""What the tests share."""

import functools
import importlib
import os
import subprocess
import sys
import textwrap
import threading
import time

import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.colors import Normalize

HERE = os.path.dirname(__file__)
PIPES = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "stderr": subprocess.PIPE,
    "text": True,
}


def missing(reason):
    (pytest.fail if os.environ.get("LIGHTWELL_REQUIRE_GPU") == "1" else pytest.skip)(reason)


@functools.cache
def has_gpu():
    from lightwell import _native

    return _native.best_device() >= 0


def library(name):
    try:
        return importlib.import_module(name)
    except ImportError as error:
        missing(f"needs {name}: {error}")


def gpu_library(name):
    if not has_gpu():
        missing("needs a GPU")
    return library(name)


def colours(array, vmin=None, vmax=None, cmap="viridis"):
    """matplotlib's pixels, with missing limits from the finite values."""
    finite = array[np.isfinite(array)]
    vmin = float(finite.min()) if vmin is None else vmin
    vmax = float(finite.max()) if vmax is None else vmax
    colormap = colormaps[cmap] if isinstance(cmap, str) else cmap
    with np.errstate(all="ignore"):
        return colormap(Normalize(vmin, vmax)(array), bytes=True)


def noise(shape=(23, 37), dtype="float32", seed=0):
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 3, shape).astype(dtype)
    return random.integers(0, 2 if dtype == "bool" else 128, shape).astype(dtype)


def same(actual, expected):
    actual = actual.numpy() if hasattr(actual, "numpy") else actual
    assert actual.shape == np.shape(expected)
    np.testing.assert_array_equal(actual, expected)


def python_command(code):
    return [sys.executable, "-c", textwrap.dedent(code)]


def run_job(code, *, cwd=HERE, timeout=200, **variables):
    """Runs a program, by default where it can import the tests' helpers. It may end in any way."""
    command = python_command(code) if isinstance(code, str) else [sys.executable, *code]
    environment = {k: v for k, v in (os.environ | variables).items() if v is not None}
    return subprocess.run(
        command, env=environment, cwd=cwd, capture_output=True, text=True, timeout=timeout
    )


def run_python(code, *, cwd=None, **variables):
    """Runs a program, which must end well and with nothing on stderr. Returns what it printed."""
    result = run_job(code, cwd=cwd, **variables)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout.strip()


def eventually(probe, what="it"):
    deadline = time.monotonic() + 30
    while not (answer := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return answer


def on_another_thread(work):
    """Waits for it, and raises what it raised."""
    failures = []

    def run():
        try:
            work()
        except BaseException as error:
            failures.append(error)

    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    if failures:
        raise failures[0]
