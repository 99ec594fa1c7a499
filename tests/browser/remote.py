"""What the tests share: a client that speaks as the page does, and ways to look at a video."""

import contextlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image
from websockets.sync.client import connect

PATIENCE = 30
TOKEN = "a-token-that-survives-a-restart"
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")


def eventually(probe, what="it"):
    deadline = time.monotonic() + PATIENCE
    while not (answer := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return answer


def waves(phase=0.0, shape=(61, 83)):
    """A smooth field that is the same under no flip."""
    y, x = np.mgrid[: shape[0], : shape[1]] / np.array(shape)[:, None, None]
    return (np.sin(7 * x + phase) * np.cos(4 * y) + x * y).astype("float32")


def decode(data):
    with Image.open(io.BytesIO(data)) as image:
        return np.asarray(image.convert("RGB"))


def distance(first, second):
    """The mean difference of two pictures' colours, in levels."""
    assert first.shape[:2] == second.shape[:2]
    return np.abs(first[..., :3].astype(int) - second[..., :3]).mean()


class Picture(NamedTuple):
    kind: str
    heard: int
    title: str
    data: bytes

    @property
    def pixels(self):
        return decode(self.data)


class Client(contextlib.ExitStack):
    def __init__(self, url, size=None, **options):
        super().__init__()
        address = url.replace("http", "ws", 1)
        self.socket = self.enter_context(connect(address, max_size=None, proxy=None, **options))
        self.said = 0
        if size:
            self.say(f"size {size[0]} {size[1]} 1")

    def say(self, *messages):
        for message in messages:
            self.socket.send(message)
            self.said += 1

    def receive(self, timeout=PATIENCE):
        header, data = b"part", b""
        while header == b"part":
            header, _, more = self.socket.recv(timeout).partition(b"\n")
            data += more
        kind, heard, title = header.decode(errors="replace").split(" ", 2)
        return Picture(kind, int(heard), title, data)

    def picture(self, kind=None):
        """The next picture of that kind which shows all that has been said."""
        said = self.said
        while True:
            self.say("ready")
            picture = self.receive()
            if kind in (None, picture.kind) and picture.heard >= said:
                return picture


def program():
    return Path(os.environ["LIGHTWELL_BIN_DIR"], "lightwell").resolve()


def python(code):
    return [sys.executable, "-c", textwrap.dedent(code)]


def start(command, **options):
    """As from a terminal: in a process group of its own, and with Ctrl-C at its default."""
    return subprocess.Popen(
        command,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@contextlib.contextmanager
def serving(folder, *arguments):
    """`lightwell show`, with its `url`. Ctrl-C must end it well, and without a word."""
    np.save(folder / "field.npy", waves())
    with start([program(), "show", "--device=cpu", *arguments], cwd=folder) as process:
        try:
            process.url = process.stdout.readline().removeprefix("Open ").strip()
            assert process.url, process.stderr.read()
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            complaints = process.communicate(timeout=PATIENCE)[1]
    assert (process.returncode, complaints) == (0, "")


def probe(path):
    """What ffprobe says of a video, having decoded all of it without a complaint."""
    options = "-v error -count_frames -show_streams -show_format -of json"
    command = ["ffprobe", *options.split(), f"file:{path}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    facts = json.loads(result.stdout)
    return facts["format"] | facts["streams"][0]


def frames_of(path):
    facts = probe(path)
    # One frame a second, in and out, so that none is doubled or dropped.
    options = """-v error -vf settb=1,setpts=N -r 1 -sws_flags accurate_rnd
        -f rawvideo -pix_fmt rgb24 -"""
    raw = subprocess.check_output(["ffmpeg", "-i", f"file:{path}", *options.split()])
    frames = np.frombuffer(raw, "uint8").reshape(-1, facts["height"], facts["width"], 3)
    assert len(frames) == int(facts["nb_read_frames"])
    return frames
