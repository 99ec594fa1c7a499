import os
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("support")

from support import gpu_library  # noqa: E402

os.environ["PYOPENGL_PLATFORM"] = "egl"
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Cpu:
    name = "cpu"

    def put(self, array):
        return array

    def take(self, array):
        import numpy as np

        return np.from_dlpack(array)

    def get(self, array):
        return array.copy()


class Cuda:
    name = "cuda:0"

    def __init__(self):
        self.torch = gpu_library("torch")

    def put(self, array):
        return self.torch.from_numpy(array).cuda()

    def take(self, array):
        return self.torch.from_dlpack(array)

    def get(self, array):
        return array.cpu().numpy()


@pytest.fixture(params=[Cpu, Cuda], ids=["cpu", "cuda"])
def device(request):
    """Moves NumPy's arrays to a library on the device and back, and takes Lightwell's."""
    return request.param()


@pytest.fixture
def context():
    import lightwell as lw

    context = lw.gl.Context.headless()
    yield context
    context.close()


@pytest.fixture
def display():
    """An X server of its own; or where there is no Xvfb, the caller's."""
    if os.environ.get("DISPLAY") and not shutil.which("Xvfb"):
        yield os.environ["DISPLAY"]
        return
    for tool in ("Xvfb", "xdotool"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    reader, writer = os.pipe()
    options = f"-displayfd {writer} -screen 0 1280x960x24 -noreset -nolisten tcp"
    with subprocess.Popen(["Xvfb", *options.split()], pass_fds=[writer]) as server:
        os.close(writer)
        with open(reader) as announcement:
            number = announcement.readline().strip()
        yield f":{number}"
        server.terminate()
