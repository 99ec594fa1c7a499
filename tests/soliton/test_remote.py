"""The laboratory behind a web page, and in a video."""

import json
import shutil
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from runner import both_devices, small

RUN = f"{small('ginzburg-landau')} --relax --max-steps 20 --steps-per-frame 6"


@pytest.mark.parametrize("arguments", ["--serve ginzburg-landau", "ginzburg-landau --serve 0"])
def test_a_page_places_a_soliton_and_relaxes_it(soliton, arguments):
    connect = pytest.importorskip("websockets.sync.client").connect
    with soliton.start(f"{arguments} --grid 64 --box 24 --save a.npz") as process:
        url = process.stdout.readline().removeprefix("Open http").strip()
        with connect(f"ws{url}", max_size=None, proxy=None) as page:

            def say(*messages):
                for message in messages:
                    page.send(message)

            def state():
                say("key o 0")
                assert "saved step" in process.stderr.readline()
                return soliton.load("a.npz")

            say("size 800 400 1", "ready")
            assert b"ginzburg-landau" in page.recv(60).partition(b"\n")[0]
            say(
                "key escape 0", "key v 0", "key a 0", "press 1 0 0.25 0.53", "release 1 0 0.25 0.53"
            )
            assert state()["charge"] == approx(-1, abs=1e-3)
            say("key n 0")
            assert any(state()["residual"] < 1e-3 for _ in range(500))
            assert state()["energy"] == approx(3.131, abs=1e-3)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_served_batch_run_keeps_its_json_clean(soliton):
    done = soliton.run(f"{RUN} --serve --json")
    assert "http://127.0.0.1:" in done.stderr
    assert json.loads(done.stdout)["energy"] == soliton.result(RUN, status=3)["energy"]


@both_devices
def test_a_recording_has_the_start_and_every_frame(soliton):
    recorded = soliton.result(f"{RUN} --record run.png", status=3)
    assert recorded["energy"] == soliton.result(RUN, status=3)["energy"]
    files = sorted(soliton.directory.glob("run-*.png"))
    assert len(files) == 5  # Steps 0, 6, 12, 18 and 20.
    fields = {np.asarray(Image.open(file))[200:550, 150:500].tobytes() for file in files}
    assert len(fields) == 5


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
def test_a_video(soliton):
    soliton.result(f"{RUN} --record run.mp4 --fps 12", status=3)
    options = ["-v", "error", "-count_frames", "-show_streams", "-of", "json", "run.mp4"]
    probed = subprocess.check_output(["ffprobe", *options], cwd=soliton.directory)
    [stream] = json.loads(probed)["streams"]
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("5", "12/1")
