"""Runs each Python example of the README and the docs, as a program of its own."""

import re
import textwrap
from pathlib import Path

import pytest
from support import gpu_library, run_python

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^ *```(?:python|py)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
GPU_IMPORT = re.compile(r"^(?:import|from) (torch|cupy|jax|pycuda)\b", re.MULTILINE)

# Nobody is there to close a window, so it closes once it has shown the last update.
WITH_NO_USER = """
import runpy, lightwell
def wait(view, timeout=None):
    assert view.flush(60) or not view.is_open
    view.close()
    return True
lightwell.View.wait = wait
runpy.run_path("example.py", run_name="__main__")
"""


def examples():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        text = page.read_text()
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(textwrap.dedent(block[1]), id=f"{page.name}:{line}")


def test_there_are_examples():
    assert len(list(examples())) >= 5


@pytest.mark.parametrize("code", list(examples()))
def test_example(code, tmp_path, request):
    compile(code, "example.py", "exec")
    for library in GPU_IMPORT.findall(code):
        gpu_library(library)
    (tmp_path / "example.py").write_text(code)
    (tmp_path / "vortex.npz").symlink_to(ROOT / "tests/soliton/version-1.npz")
    display = request.getfixturevalue("display") if "show(" in code else None
    run_python(WITH_NO_USER, cwd=tmp_path, DISPLAY=display)
