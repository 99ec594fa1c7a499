"""Runs programs beside the stand-in driver, and says what this build should make of it."""

import os
import re
import subprocess

import pytest

CUDA = int(os.environ["BUILT_CUDA"])
NEEDED_DRIVER = f"driver {580 if CUDA >= 13000 else 525} or later"
BUILT_FOR = [int(number) for number in re.findall(r"\d+", os.environ["BUILT_FOR"])]
GOOD_GPU = max(BUILT_FOR, default=90)
NO_KERNELS = "has no CUDA kernels"

needs_kernels = pytest.mark.skipif(not CUDA, reason="needs a build with CUDA")

# The driver's CUDA, the GPUs, and what the message must hold.
UNUSABLE = {
    "old driver": (11080, [GOOD_GPU], ["CUDA 11.8" if CUDA else NO_KERNELS, NEEDED_DRIVER]),
    "pascal": (13000, [61], ["Stand-in 61 (compute capability 6.1)", "7.0", "driver 525"]),
}
if not CUDA:
    UNUSABLE["no kernels"] = 13000, [86], [NO_KERNELS, "Stand-in 86", NEEDED_DRIVER]
elif min(BUILT_FOR, default=0) > 70:
    UNUSABLE["no code"] = 13000, [70], ["no code for Stand-in 70", "driver 525"]

each_unusable = pytest.mark.parametrize(("cuda", "gpus", "words"), UNUSABLE.values(), ids=UNUSABLE)


def run(command, folder, cuda, gpus, **variables):
    """Returns the finished process, and the calls that the driver noted."""
    log = folder / "calls"
    log.write_text("")
    hidden = "CUDA_VISIBLE_DEVICES", "DISPLAY", "WAYLAND_DISPLAY"
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {
        "LD_LIBRARY_PATH": os.environ["STAND_IN_FOLDER"],
        "OCL_ICD_VENDORS": str(folder),
        "STAND_IN_CUDA": str(cuda),
        "STAND_IN_GPUS": " ".join(map(str, gpus)),
        "STAND_IN_LOG": str(log),
    }
    options = {"cwd": folder, "capture_output": True, "text": True, "timeout": 120}
    result = subprocess.run(command, env=environment | variables, **options)
    return result, log.read_text().split()
