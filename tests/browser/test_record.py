"""Recordings, as ffprobe and ffmpeg read them back."""

import os
import shutil
import signal
import subprocess
import sys

import lightwell as lw
import numpy as np
import pytest
from PIL import Image
from remote import distance, eventually, frames_of, needs_ffmpeg, probe, python, start, waves


def record(path, count=3, put=np.asarray, **options):
    """Returns the frames as `render` draws them."""
    figure, expected = lw.Figure(bare=True), []
    figure.image(put(waves()))
    with figure.record(path, **options) as video:
        for phase in range(count):
            video.update(put(waves(phase)))
            expected.append(figure.render().numpy().copy())
        assert video.frames == count
    assert not video.is_open
    return expected


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "shape"), [("mp4", (62, 84)), ("WEBM", (61, 83)), ("gif", (61, 83))]
)
def test_every_frame_is_there_in_order_at_an_odd_size(tmp_path, put, name, shape):
    expected = record(path := tmp_path / f"run.{name}", 25, put, fps=12.5)
    frames = frames_of(path)
    assert frames.shape == (25, *shape, 3) and float(probe(path)["duration"]) == pytest.approx(2)
    for frame, wanted in zip(frames, expected, strict=True):
        assert distance(frame[:61, :83], wanted) < 4
        assert distance(frame[-1:, :83], wanted[-1:]) < 8


@needs_ffmpeg
@pytest.mark.parametrize(("name", "codec"), [("mp4", "h264"), ("webm", "vp9")])
def test_a_video_names_its_codec_and_colours(tmp_path, name, codec):
    record(path := tmp_path / f"run.{name}")
    keys = "codec_name", "color_space", "color_primaries", "color_transfer", "color_range"
    assert list(map(probe(path).get, keys)) == [codec, "bt709", "bt709", "iec61966-2-1", "tv"]


@pytest.fixture
def change_ffmpeg(tmp_path, monkeypatch):
    """Puts before the real ffmpeg a script that replaces arguments, or for None leaves them out."""
    real, stand_in = shutil.which("ffmpeg"), tmp_path / "ffmpeg"
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def change(changes):
        stand_in.touch(0o755)
        stand_in.write_text(f"""#!{sys.executable} -S
import os, sys
words, kept, changes = iter(sys.argv), [], {changes!r}
for word in words:
    kept.append(changes.get(word, word)) if changes.get(word, word) else next(words)
os.execv({real!r}, kept)
""")

    return change


@needs_ffmpeg
def test_colours_reach_an_encoder_that_takes_them_only_from_frames(tmp_path, change_ffmpeg):
    """As those of ffmpeg 7.1 and later do."""
    change_ffmpeg(dict.fromkeys(["-colorspace", "-color_primaries", "-color_trc", "-color_range"]))
    record(path := tmp_path / "run.mp4")
    keys = "color_space", "color_primaries", "color_transfer"
    assert list(map(probe(path).get, keys)) == ["bt709", "bt709", "iec61966-2-1"]


@needs_ffmpeg
def test_an_ffmpeg_that_lacks_an_encoder(tmp_path, change_ffmpeg):
    path = tmp_path / "run.mp4"
    if b"libx264" in subprocess.check_output(["ffmpeg", "-v", "error", "-encoders"]):
        change_ffmpeg({"libx264": "absent", "libopenh264": "libx264"})
        record(path)
        assert probe(path)["codec_name"] == "h264"
    change_ffmpeg(dict.fromkeys(["libx264", "libopenh264", "libvpx-vp9"], "absent"))
    with pytest.warns(lw.FallbackWarning, match=r"run\.mp4.*MPEG-4 Part 2.*libx264.*\.webm"):
        expected = record(path)
    assert probe(path)["codec_name"] == "mpeg4"
    assert distance(frames_of(path)[-1][:61, :83], expected[-1]) < 4
    with pytest.raises(lw.FileError, match=r"run\.webm.*Unknown encoder"):
        lw.Figure().record(tmp_path / "run.webm")


def test_numbered_pictures_need_no_ffmpeg(tmp_path, put, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(lw.UnavailableError, match=r"ffmpeg program is not on PATH.*\.png"):
        record(tmp_path / "run.mp4")
    for name, pattern in [("5% {}.png", "5% {{}}-{:06}.png"), ("a%03db.png", "a{:03}b.png")]:
        for index, wanted in enumerate(record(tmp_path / name, put=put)):
            with Image.open(tmp_path / pattern.format(index)) as image:
                np.testing.assert_array_equal(image, wanted)
    assert len(os.listdir(tmp_path)) == 6


def test_pictures_left_from_a_longer_recording_draw_a_warning(tmp_path):
    record(tmp_path / "run.png", 3)
    with pytest.warns(lw.FallbackWarning, match=r"run-000002\.png.*older recording"):
        record(tmp_path / "run.png", 2)
    assert len(os.listdir(tmp_path)) == 3


@needs_ffmpeg
@pytest.mark.parametrize("name", ["-y.mp4", "pipe:1.gif", "a b;$(touch c)'\"%d\n\udcff.webm"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    record(name)
    assert os.listdir() == [name]
    assert probe((tmp_path / name).rename("plain"))["nb_read_frames"] == "3"


def test_frames_keep_the_first_size_and_come_while_served(tmp_path):
    figure = lw.Figure(bare=True)
    figure.image(waves())
    with figure.serve(quiet=True), figure.record(tmp_path / "%d.png") as video:
        video.add_frame()
        video.update(-waves(shape=(122, 166)))
    first, second = (np.asarray(Image.open(tmp_path / f"{index}.png")) for index in (0, 1))
    assert first.shape == second.shape and distance(first, second) > 20


@needs_ffmpeg
@pytest.mark.parametrize("ending", ["mp4", "webm", "gif", "png"])
def test_a_full_disk_is_an_error(tmp_path, ending):
    (tmp_path / f"run{'-000001' * (ending == 'png')}.{ending}").symlink_to("/dev/full")
    with pytest.raises(lw.FileError, match=r"run.*No space left on device"):
        record(tmp_path / f"run.{ending}")


@needs_ffmpeg
def test_an_ffmpeg_that_warns_works_and_one_that_dies_is_an_error(tmp_path, monkeypatch):
    real, stand_in = shutil.which("ffmpeg"), tmp_path / "ffmpeg"
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    stand_in.touch(0o755)
    stand_in.write_text(f'#!/bin/sh\necho "no version information" >&2\nexec {real} "$@"')
    record(tmp_path / "a.mp4")
    assert probe(tmp_path / "a.mp4")["nb_read_frames"] == "3"
    for ending, words in [("kill -9 $$", "signal 9"), ("echo no codec; exit 3", "no codec")]:
        stand_in.write_text(f"#!/bin/sh\n{ending}")
        with pytest.raises(lw.FileError, match=words):
            record(tmp_path / "b.mp4", 50)


@needs_ffmpeg
def test_refusals(tmp_path):
    figure = lw.Figure((8, 8))
    for name, fps in [("a.avi", 30), ("a", 30), ("a.mp4", 0), ("a.mp4", np.nan), ("a.gif", 60)]:
        with pytest.raises(lw.ArgumentError):
            figure.record(tmp_path / name, fps)
    with pytest.raises(lw.FileError, match="directory does not exist"):
        figure.record(tmp_path / "nowhere/a.mp4")
    (old := tmp_path / "old.mp4").write_text("kept")
    with pytest.warns(lw.FallbackWarning, match="add_frame was never called"):
        (video := figure.record(old)).close()
    with pytest.raises(lw.MisuseError, match="closed"):
        video.add_frame()
    assert os.listdir(tmp_path) == ["old.mp4"] and old.read_text() == "kept"


@needs_ffmpeg
@pytest.mark.parametrize(
    ("ending", "how"), [("mp4", "SIGINT"), ("gif", "SIGINT"), ("mp4", "SIGKILL")]
)
def test_a_video_outlives_its_program(tmp_path, ending, how):
    code = f"""
        import time, lightwell as lw
        video = lw.Figure((65, 49)).record("run.{ending}")
        for _ in range(40):
            video.add_frame()
        print(flush=True)
        time.sleep(100)
    """
    with start(python(code), cwd=tmp_path) as process:
        process.stdout.readline()
        os.killpg(process.pid, getattr(signal, how))
        process.communicate()

    def is_whole():
        options = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0"
        command = ["ffprobe", *options.split(), f"run.{ending}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.strip() == b"40"

    assert eventually(is_whole) if how == "SIGKILL" else is_whole()


@needs_ffmpeg
def test_a_forked_child_leaves_the_recording_alone(tmp_path):
    code = """
        import os, sys, warnings, lightwell as lw
        warnings.simplefilter("ignore", DeprecationWarning)
        video = lw.Figure((64, 48)).record("run.mp4")
        video.add_frame()
        if os.fork() == 0:
            try:
                video.add_frame()
            except lw.MisuseError:
                video.close()
                del video
                sys.exit(7)
            os._exit(1)
        assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
        reader, writer = os.pipe()
        if os.fork() == 0:  # This one stays, with a copy of the way to ffmpeg.
            os.close(writer)
            os._exit(len(os.read(reader, 1)))
        video.add_frame()
        video.close()
    """
    result = subprocess.run(python(code), cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
    assert probe(tmp_path / "run.mp4")["nb_read_frames"] == "2"
