"""What a build for pip makes of the machine's GPU and compilers, up to the choice of CUDA."""

import shutil
import subprocess

import pytest
from machine import SCRIPTS, Machine

# In place of cmake/Cuda.cmake, which needs a real compiler.
SCRIPT = """
cmake_minimum_required(VERSION 3.25)
set(PROJECT_SOURCE_DIR ${CMAKE_CURRENT_LIST_DIR})
option(LIGHTWELL_CUDA "" ON)
include(${PROJECT_SOURCE_DIR}/Wheel.cmake)
if(LIGHTWELL_CUDA AND DEFINED ENV{CUDACXX})
  set(LIGHTWELL_WITH_CUDA ON)
  execute_process(COMMAND $ENV{CUDACXX} OUTPUT_VARIABLE version)
  string(REGEX MATCH "[0-9]+" CUDAToolkit_VERSION_MAJOR "${version}")
endif()
lightwell_require_use_of_gpu()
message(STATUS "built by '$ENV{CUDACXX}' for '${CMAKE_CUDA_ARCHITECTURES}'")
"""


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    shutil.copy(SCRIPTS.parent / "cmake/Wheel.cmake", machine.root)
    (machine.root / "pip.cmake").write_text(SCRIPT)
    return machine


def configure(machine, *options, status=0, **variables):
    command = [shutil.which("cmake"), *options, "-P", machine.root / "pip.cmake"]
    environment = {"PATH": str(machine.bin), **variables}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize(
    ("driver", "toolkit"), [("580.65.06", "cuda/nvidia/cu13"), ("535.183.01", "conda/cuda-12")]
)
def test_it_takes_the_installed_compiler_that_suits_the_driver(machine, driver, toolkit):
    machine.has_gpu(driver, "8.6")
    machine.has_nvcc("13.0", ".deps/cuda/nvidia/cu13")
    machine.has_nvcc("12.9", ".deps/conda/cuda-12")
    assert f"/.deps/{toolkit}/bin/nvcc' for '86'" in configure(machine)


@pytest.mark.parametrize(
    ("driver", "capability", "nvcc", "cause"),
    [
        ("580.65.06", "8.6", None, "no usable nvcc. Run `scripts/setup build`"),
        ("535.183.01", "8.6", "13.0", "needs NVIDIA driver 580"),
        ("470.256.02", "8.6", "12.4", "needs NVIDIA driver 525"),
        ("580.65.06", "6.1", None, "compute capability 7.0"),
    ],
)
def test_it_fails_rather_than_leave_the_gpu_unused(machine, driver, capability, nvcc, cause):
    machine.has_gpu(driver, capability)
    if nvcc:
        machine.has_nvcc(nvcc)
    said = configure(machine, status=1)
    assert cause in said and "cmake.define.LIGHTWELL_CUDA=OFF" in said
    configure(machine, "-DLIGHTWELL_CUDA=OFF")


def test_it_may_build_for_another_machine(machine):
    machine.has_gpu("535.183.01", "8.6")
    machine.has_nvcc("13.0")
    assert "/bin/nvcc'" in configure(machine, CUDAARCHS="90")


def test_with_no_gpu_it_needs_no_compiler(machine):
    assert "built by ''" in configure(machine)
