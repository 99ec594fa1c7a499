"""`lightwell show` with --serve and --record."""

import contextlib
import os
import shutil
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image
from remote import (
    PATIENCE,
    Client,
    distance,
    eventually,
    frames_of,
    needs_ffmpeg,
    probe,
    program,
    serving,
    start,
    waves,
)


def show(folder, array, *options):
    np.save(folder / "array.npy", array)
    command = [program(), "show", "array.npy", "--device=cpu", *options]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=100)
    assert result.stdout == "" and (result.returncode == 0) == (result.stderr == "")
    return result.stderr


def read(path):
    with Image.open(path) as image:
        return np.asarray(image)


def test_the_page_shows_what_out_writes(tmp_path):
    assert not show(tmp_path, waves(), "--title=field.npy", "--size=300x200", "--out=a.png")
    with (
        serving(tmp_path, "--serve", "field.npy") as server,
        Client(server.url, (300, 200)) as page,
    ):
        picture = page.picture("png")
    assert picture.title == "field.npy" and distance(picture.pixels, read(tmp_path / "a.png")) == 0


@pytest.mark.parametrize(
    ("stack", "options"),
    [
        (np.stack([waves(phase) for phase in range(3)]), []),
        (np.asfortranarray(np.stack([waves(1) + 1j * waves(phase) for phase in range(2)])), []),
        (np.random.default_rng(1).random((2, 5, 6, 3)), []),
        (np.random.default_rng(2).random((2, 40, 3)), ["--kind=scatter"]),
    ],
    ids=["fields", "complex", "colour", "points"],
)
def test_a_stack_gives_a_frame_for_each_array(tmp_path, stack, options):
    options = [*options, "--title=same", "--size=200x150"]
    assert not show(tmp_path, stack, *options, "--record=frame%d.png")
    assert len(list(tmp_path.glob("frame*"))) == len(stack)
    assert not show(tmp_path, stack[-1], *options, "--out=last.png")
    assert distance(read(tmp_path / f"frame{len(stack) - 1}.png"), read(tmp_path / "last.png")) == 0


def test_one_picture_is_one_frame(tmp_path):
    assert not show(tmp_path, np.zeros((5, 6, 3)), "--bare", "--record=a.png")
    assert [read(path).shape for path in tmp_path.glob("*.png")] == [(5, 6, 4)]


@needs_ffmpeg
def test_ctrl_c_leaves_a_stacks_video_playable(tmp_path):
    np.save(tmp_path / "long.npy", np.zeros((100000, 2, 2), "uint8"))
    options = "--size=201x151", "--record=a.mp4", "--fps=10"
    with start([program(), "show", "long.npy", *options], cwd=tmp_path) as process:
        eventually((tmp_path / "a.mp4").exists)
        process.send_signal(signal.SIGINT)
        complaint = process.stderr.read()
    facts = probe(tmp_path / "a.mp4")
    assert complaint == f"lightwell: interrupted after {facts['nb_read_frames']} of 100000 frames\n"
    assert facts["r_frame_rate"] == "10/1"


@needs_ffmpeg
def test_what_happens_in_the_page_is_recorded(tmp_path):
    options = "field.npy", "--serve=0", "--record=a.webm", "--bare", "--fps=60"
    with serving(tmp_path, *options) as server, Client(server.url) as page:
        eventually((tmp_path / "a.webm").exists)
        first = page.picture("png").pixels
        page.say("key c 0")
        last = page.picture("png").pixels
    frames = frames_of(tmp_path / "a.webm")
    assert distance(frames[0], first) < 5 < distance(frames[-1], first)
    assert distance(frames[-1][:30], last[:30]) < 5


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
def test_a_window_is_recorded_until_ctrl_c(tmp_path):
    np.save(tmp_path / "field.npy", waves())
    with start(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]) as display:
        try:
            variables = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            command = [program(), "show", "field.npy", "--bare", "--device=cpu", "--record=%d.png"]
            with start(command, cwd=tmp_path, env=variables) as process:
                eventually((tmp_path / "3.png").exists)
                process.send_signal(signal.SIGINT)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(PATIENCE)
                process.kill()
                assert (process.stderr.read(), process.wait()) == ("", 0)
        finally:
            display.terminate()
    assert read(tmp_path / "3.png").shape == (61, 83, 4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--serve 70000", "a port from 0 to 65535"),
        ("--serve http", "a port from 0 to 65535"),
        ("--serve --out a.png", "excludes"),
        ("--host 127.0.0.1", "requires --serve"),
        ("--allowed-hosts hub.test", "requires --serve"),
        ("--fps 3", "requires --record"),
        ("--record a.avi", "ends in .mp4, .webm, .gif or .png"),
        ("--record a.png --fps 0", "frames a second"),
        ("--record nowhere/a.png", "directory does not exist"),
        ("--record array.npy", "is the input file"),
    ],
)
def test_refusals(tmp_path, options, words):
    complaint = show(tmp_path, waves(), *options.split())
    assert words in complaint and complaint.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["array.npy"]


@pytest.mark.parametrize("length", [11, 4001], ids=["held", "read-by-the-slice"])
def test_a_slider_goes_through_a_stack_even_while_paused(tmp_path, length):
    stack = np.lib.format.open_memmap(tmp_path / "stack.npy", "w+", "f4", (length, 61, 83))
    stack[-1] = waves(2)
    stack.flush()
    assert not show(tmp_path, waves(2), "--bare", "--size=415x305", "--out=last.png")
    with (
        serving(tmp_path, "stack.npy", "--serve", "--bare") as server,
        Client(server.url, (415, 305 + 36)) as page,
    ):
        assert page.picture().title == "stack.npy [0]"
        page.say("key space 0", "press 1 0 0.5 0.95", "move 0 0 2 0.95", "release 1 0 2 0.95")
        while (picture := page.picture("png")).title != f"stack.npy [{length - 1}]":
            pass
    assert distance(picture.pixels[30:305], read(tmp_path / "last.png")[30:]) == 0
