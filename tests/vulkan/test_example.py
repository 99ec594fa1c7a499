"""The example's picture against matplotlib, on CUDA where there is a GPU and else on the CPU."""

import os
import subprocess
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image


def test_vulkan_gets_the_last_frame(tmp_path):
    program = Path(os.environ["LIGHTWELL_BIN_DIR"], "example-vulkan").resolve()
    result = subprocess.run([program], cwd=tmp_path, capture_output=True, text=True, timeout=20)
    if os.environ.get("LIGHTWELL_REQUIRE_GPU") == "1":
        assert "device: cuda:0" in result.stdout, result.stderr
    elif "; install" in result.stderr:
        pytest.skip(result.stderr.strip())
    assert result.returncode == 0, result.stderr
    rings = np.cos(np.hypot(*np.mgrid[-240:240, -320:320]) / 12).astype("float32")
    expected = matplotlib.colormaps["viridis"]((rings.astype(float) + 1) / 2, bytes=True)
    with Image.open(tmp_path / "vulkan.png") as image:
        differs = (np.asarray(image.convert("RGBA")) != expected).any(axis=2)
    # A value on the border of two colours may fall in either. The frame before differs in most.
    assert differs.mean() < 0.001
