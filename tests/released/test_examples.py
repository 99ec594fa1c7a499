"""The examples as they were released build against today's headers and libraries."""

import os
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).with_name("examples")
LIBRARIES = Path(os.environ["LIGHTWELL_BUILD"], "lib")
FLAGS = ["-std=c++20", f"-I{Path(__file__).parents[2] / 'include'}"]
PROGRAMS = sorted(path.name for path in EXAMPLES.glob("*.cpp") if "int main(" in path.read_text())


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def support(tmp_path_factory):
    objects = []
    for source in [*EXAMPLES.glob("*.cpp"), *EXAMPLES.glob("*.cu")]:
        if source.name not in PROGRAMS:
            objects.append(tmp_path_factory.mktemp("support") / "unit.o")
            run(os.environ["CXX"], *FLAGS, "-c", "-xc++", source, "-o", objects[-1])
    return objects


def test_there_are_examples():
    assert len(PROGRAMS) >= 8


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_compiles_and_links(name, support, tmp_path):
    packages = run("pkg-config", "--cflags", "--libs", "epoxy", "glfw3", "imgui").split()
    libraries = sorted(LIBRARIES.glob("liblightwell-*.so"))
    inputs = [EXAMPLES / name, *support, *libraries, *packages]
    run(os.environ["CXX"], *FLAGS, *inputs, "-o", tmp_path / "example")


@pytest.mark.skipif("CUDACXX" not in os.environ, reason="needs nvcc")
@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.cu")))
def test_nvcc_compiles_it(name, tmp_path):
    options = ["--extended-lambda", "--expt-relaxed-constexpr", "-c", "-o", tmp_path / "unit.o"]
    run(os.environ["CUDACXX"], *FLAGS, *options, EXAMPLES / name)
