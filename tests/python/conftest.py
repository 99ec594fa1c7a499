import os
import shutil
import signal
import subprocess

import numpy as np
import pytest

pytest.register_assert_rewrite("support")

from support import gpu_library, library  # noqa: E402

os.environ["PYOPENGL_PLATFORM"] = "egl"
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Cpu:
    name = "cpu"

    def put(self, array):
        return array

    def take(self, array):
        return np.from_dlpack(array)

    def get(self, array):
        return array.copy()


class Torch:
    name = "cpu"

    def __init__(self):
        self.torch = library("torch")

    def put(self, array):
        return self.torch.from_numpy(array).to(self.name)

    def take(self, array):
        return self.torch.from_dlpack(array)

    def get(self, array):
        return array.to("cpu", copy=True).numpy()


class Cuda(Torch):
    name = "cuda:0"

    def __init__(self):
        self.torch = gpu_library("torch")


class Jax:
    name = "cpu"

    def __init__(self):
        self.jax = library("jax")

    def put(self, array):
        with self.jax.enable_x64():
            return self.jax.device_put(array, self.jax.devices("cpu")[0])

    def take(self, array):
        return self.jax.numpy.from_dlpack(array)

    def get(self, array):
        return np.array(array)


WRITABLE = [
    pytest.param(Cpu, id="cpu"),
    pytest.param(Cuda, id="cuda"),
    pytest.param(Torch, id="torch", marks=pytest.mark.frameworks),
]


@pytest.fixture(params=WRITABLE)
def device(request):
    """Moves NumPy's arrays to a library on the device and back, and takes Lightwell's."""
    return request.param()


@pytest.fixture(params=[*WRITABLE, pytest.param(Jax, id="jax", marks=pytest.mark.frameworks)])
def source(request):
    """Like `device`, for a test that writes into no array, and so can have JAX's too."""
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


@pytest.fixture
def own_display():
    """Its name, and its server's process."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[writer]) as server, open(reader) as announcement:
        os.close(writer)
        try:
            yield f":{announcement.readline().strip()}", server
        finally:
            server.send_signal(signal.SIGCONT)
            server.terminate()
