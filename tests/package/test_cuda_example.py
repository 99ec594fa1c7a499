"""The README's C++ example, as a .cu file in a project that says nothing of C++20."""

import os
import re

import pytest
from user_project import BUILD, SOURCE, run

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(heat CXX CUDA)
find_package(lightwell 0.1 REQUIRED)
add_executable(heat heat.cu)
target_link_libraries(heat PRIVATE lightwell::lightwell)
"""
AROUND = """
__global__ void step(float* heat) { heat[threadIdx.x] += 1; }

int main() {
    const int n = 64, blocks = 1, threads = 64;
    float* heat = nullptr;
    cudaStream_t stream = nullptr;
    cudaMalloc(&heat, n * n * sizeof(float));
    BODY
}
"""


@pytest.mark.skipif("CUDACXX" not in os.environ, reason="needs nvcc")
@pytest.mark.parametrize("settings", [[], ["-DCMAKE_CUDA_STANDARD=20"]], ids=["plain", "20"])
def test_it_builds(tmp_path, settings):
    example = re.search(r"```cpp\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)[1]
    includes, body = example.split("\n\n", 1)
    assert "<<<" in body
    (tmp_path / "heat.cu").write_text(includes + AROUND.replace("BODY", body))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    prefix = tmp_path / "prefix"
    run("cmake", "--install", BUILD, "--prefix", prefix)
    run("cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *settings, "-Bbuild", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert "liblightwell-view" in run("ldd", tmp_path / "build/heat")
