"""Windows with GLFW 3.4 under a headless sway, which asks a hidden one for no frames."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

PATIENCE = 30
NOBODY = 65534
RATE = 20
CONFIGURATION = f"""
xwayland disable
swaybg_command -
output * mode 320x240@{RATE}Hz
"""
VIEWER = """
import sys, lightwell as lw
view = lw.show([[0, 1]], where="window", size=(200, 150))
print(view.flush(), flush=True)
sys.stdin.readline()
for step in range(10):
    view.update([[step, 1]])
    assert view.flush(5) and not view.trouble, view.trouble
print(view.frames > 10)
"""


def eventually(probe, what):
    deadline = time.monotonic() + PATIENCE
    while not (answer := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return answer


class Desktop:
    def __init__(self, folder):
        self.socket = eventually(lambda: next(folder.glob("sway-ipc.*"), None), "sway")
        display = eventually(lambda: next(folder.glob("wayland-?"), None), "its display")
        package = Path(importlib.util.find_spec("glfw").origin).parent
        (folder / "libglfw.so.3").symlink_to(package / "wayland/libglfw.so")
        self.environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | {
            "XDG_RUNTIME_DIR": str(folder),
            "WAYLAND_DISPLAY": display.name,
            "LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', folder)}",
        }

    def tell(self, *words):
        command = ["swaymsg", "--socket", self.socket, "--raw", *words]
        return json.loads(subprocess.check_output(command, timeout=PATIENCE))

    def windows(self, node=None):
        """Whether each is visible."""
        node = node or self.tell("--type", "get_tree")
        below = [each for child in node["nodes"] for each in self.windows(child)]
        return [node["visible"]] if "pid" in node else below

    def hide_the_window(self):
        eventually(lambda: self.windows() == [True], "a window")
        self.tell("workspace", "other")
        assert self.windows() == [False]

    def start(self, *command):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(command, env=self.environment, text=True, **pipes)


@pytest.fixture
def desktop():
    if not shutil.which("sway") or not importlib.util.find_spec("glfw"):
        pytest.skip("sway or Python's glfw is not installed")
    if Path("/sys/module/nvidia").exists():
        pytest.skip("sway does not run beside NVIDIA's driver")
    # sway does not run as root, and no other user can enter pytest's folders.
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config").write_text(CONFIGURATION)
        if user:
            for path in (folder, folder / "config"):
                os.chown(path, NOBODY, NOBODY)
        environment = {
            "PATH": os.environ["PATH"],
            "XDG_RUNTIME_DIR": name,
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
        }
        command = ["sway", "--config", "config"]
        with subprocess.Popen(command, cwd=folder, env=environment, **user) as sway:
            try:
                yield Desktop(folder)
            finally:
                sway.kill()


def finish(job, reply=""):
    try:
        output, errors = job.communicate(reply, timeout=PATIENCE)
    finally:
        job.kill()
    assert job.returncode == 0 and "lightwell" not in errors, errors
    return output


@pytest.mark.parametrize("vsync", [True, False])
def test_a_hidden_window_presents_at_the_screens_pace(desktop, vsync):
    demo = Path(os.environ["LIGHTWELL_BIN_DIR"], "lightwell-demo")
    options = ["--device=cpu", "--grid=8", "--seconds=2", *([] if vsync else ["--no-vsync"])]
    with desktop.start(demo, *options) as job:
        try:
            desktop.hide_the_window()
        finally:
            report = finish(job)
    rate = int(re.search(r"frame rate: (\d+)", report)[1])
    assert RATE / 4 <= rate <= RATE + 1 if vsync else rate > RATE + 1


def test_a_hidden_viewer_goes_on_and_lets_the_program_end(desktop):
    with desktop.start(sys.executable, "-c", VIEWER) as job:
        try:
            assert job.stdout.readline() == "True\n"
            desktop.hide_the_window()
        finally:
            output = finish(job, "\n")
    assert output == "True\n"
