"""The command in a real window, on an X server of its own."""

import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from harness import environment, program
from oracle import colours, noise
from PIL import ImageGrab


@pytest.fixture
def display():
    for tool in ("Xvfb", "xdotool"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "640x480x24", "-noreset"]
    with subprocess.Popen([*command, "-nolisten", "tcp"], pass_fds=[writer]) as server:
        os.close(writer)
        try:
            with open(reader) as announcement:
                yield f":{int(announcement.readline())}"
        finally:
            server.terminate()


def wait_for(what, process, probe):
    deadline = time.monotonic() + 60
    while not (answer := probe()):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return answer


def test_shows_the_array_until_escape(tmp_path, display):
    field = noise("float32", (201, 303))
    np.savez(tmp_path / "a.npz", höhe=field)
    env = environment(DISPLAY=display, LC_ALL="C.UTF-8")

    def xdotool(*arguments):
        return subprocess.run(
            ["xdotool", *arguments], env=env, capture_output=True, text=True
        ).stdout

    def shows_the_field():
        lines = xdotool("getwindowgeometry", "--shell", window).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        box = (place["X"], place["Y"], place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
        return np.array_equal(ImageGrab.grab(box, xdisplay=display), colours(field)[..., :3])

    command = [program(), "show", tmp_path / "a.npz", "--bare", "--device=cpu", "--no-vsync"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE) as process:
        try:
            search = ("search", "--onlyvisible", "--name", r"a\.npz")
            window = wait_for("a window", process, lambda: xdotool(*search).strip())
            assert xdotool("getwindowname", window) == "a.npz:höhe\n"
            wait_for("matplotlib's pixels", process, shows_the_field)
            xdotool("windowfocus", "--sync", window, "key", "Escape")
            assert process.wait(60) == 0, process.stderr.read()
        finally:
            process.kill()


@pytest.mark.parametrize("env", [{}, {"DISPLAY": ""}, {"DISPLAY": "no display"}])
def test_no_display(lightwell, env):
    line = lightwell.refusal(np.eye(2), out=None, env=env)
    assert "display" in line.lower() and "--out" in line
