"""The Python package, on machines whose GPU this build cannot use."""

import sys

import pytest
from stand_in import CUDA, GOOD_GPU, each_unusable, needs_kernels, run

START = """
import warnings
import lightwell as lw
warnings.simplefilter("always")
warnings.showwarning = lambda message, kind, *rest: print(f"{kind.__name__}: {message}")
"""
SHOWS_TWICE = """
for _ in range(2):
    lw.show(memoryview(bytes(6)).cast("B", (2, 3)), where="browser").close()
"""
TAKES_MANAGED_MEMORY_TWICE = """
class Managed:
    __cuda_array_interface__ = dict(shape=(2, 3), typestr="<f4", data=(4096, False), version=3)
for _ in range(2):
    try:
        lw.Figure().image(Managed())
    except lw.CudaError:
        pass  # The stand-in cannot go on to copy it.
"""


def python(code, *machine, **variables):
    """Returns the lines that it printed, its warnings, and the driver's calls."""
    result, calls = run([sys.executable, "-c", START + code], *machine, **variables)
    assert result.returncode == 0, result.stderr
    lines = (result.stdout + result.stderr).splitlines()
    return lines, [line for line in lines if "warning" in line.lower()], calls


@each_unusable
def test_show_warns_once_and_leaves_cuda_unstarted(tmp_path, cuda, gpus, words):
    _, [warning], calls = python(SHOWS_TWICE, tmp_path, cuda, gpus)
    assert warning.startswith("FallbackWarning: ") and all(word in warning for word in words)
    assert calls == []


@pytest.mark.parametrize(
    ("gpus", "visible"),
    [([], None), ([61], ""), ([61], "-1")]
    + ([([GOOD_GPU], None), ([61, GOOD_GPU], "1")] if CUDA else []),
)
def test_show_is_quiet_with_no_unusable_gpu_in_sight(tmp_path, gpus, visible):
    variables = {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible}
    assert python(SHOWS_TWICE, tmp_path, 13000, gpus, **variables)[1:] == ([], [])


@pytest.mark.parametrize(("gpus", "best"), [([61], -1), ([61, GOOD_GPU], 1 if CUDA else -1)])
def test_the_best_device_is_one_with_code(tmp_path, gpus, best):
    lines, warnings, _ = python("print(lw._native.best_device())", tmp_path, 13000, gpus)
    assert lines[-1] == str(best)
    assert len(warnings) == (best < 0)


@needs_kernels
@pytest.mark.parametrize(("is_shared", "count"), [("0", 1), ("1", 0)])
def test_managed_memory_warns_where_it_is_unsafe(tmp_path, is_shared, count):
    machine = tmp_path, CUDA, [GOOD_GPU]
    _, warnings, _ = python(TAKES_MANAGED_MEMORY_TWICE, *machine, STAND_IN_MANAGED=is_shared)
    assert ["managed memory" in warning for warning in warnings] == [True] * count
