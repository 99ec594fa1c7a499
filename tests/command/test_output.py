"""Nothing is lost, whatever --out names and however the write ends."""

import io
import os
import resource

import numpy as np
import pytest
from harness import failure_line, read_png
from oracle import assert_same, colours, noise, npy_bytes

FIELD = noise("float32", (200, 301))


def test_replaces_a_picture_and_keeps_its_permissions(lightwell, tmp_path):
    (tmp_path / "out.png").write_bytes(b"old")
    (tmp_path / "out.png").chmod(0o604)
    assert_same(lightwell.bare(FIELD), colours(FIELD))
    assert (tmp_path / "out.png").stat().st_mode & 0o777 == 0o604
    assert sorted(os.listdir(tmp_path)) == ["array.npy", "out.png"]


def test_suffix_may_be_upper_case(lightwell, tmp_path):
    assert lightwell.show(FIELD, "--bare", out="A.PNG").returncode == 0
    assert_same(read_png(tmp_path / "A.PNG"), colours(FIELD))


@pytest.mark.parametrize("exists", [False, True])
def test_write_that_fails_midway(lightwell, tmp_path, exists):
    if exists:
        (tmp_path / "out.png").write_bytes(b"old")
    line = lightwell.refusal(FIELD, "--bare", limits={resource.RLIMIT_FSIZE: 20_000})
    assert "cannot write 'out.png': File too large" in line


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("missing/a.png", "directory does not exist"),
        ("folder.png", "is a directory"),
        ("locked.png", "read-only"),
        ("notes.txt", "does not end in .png"),
        ("a.jpg", "does not end in .png"),
        ("/dev/full", "No space left"),
    ],
)
def test_unwritable(lightwell, tmp_path, out, cause):
    (tmp_path / "folder.png").mkdir()
    (tmp_path / "notes.txt").write_text("keep")
    (tmp_path / "locked.png").touch(0o444)
    assert cause in lightwell.refusal(FIELD, out=out)


@pytest.mark.parametrize("out", ["input.png", "./input.png", "soft.png", "hard.png"])
def test_output_is_the_input(lightwell, tmp_path, out):
    (tmp_path / "input.png").write_bytes(npy_bytes(FIELD))
    (tmp_path / "soft.png").symlink_to("input.png")
    (tmp_path / "hard.png").hardlink_to(tmp_path / "input.png")
    assert "is the input file" in lightwell.refusal("input.png", out=out)


def test_standard_output_to_a_pipe(lightwell):
    result = lightwell.show(FIELD, "--bare", out="/dev/stdout")
    assert_same(read_png(io.BytesIO(result.stdout)), colours(FIELD))


def test_standard_output_to_a_file(lightwell, tmp_path):
    with open(tmp_path / "redirected", "w+b") as file:
        assert lightwell.show(FIELD, "--bare", out="/dev/stdout", stdout=file).returncode == 0
        assert_same(read_png(file), colours(FIELD))


def test_standard_output_to_a_closed_pipe(lightwell):
    reader, writer = os.pipe()
    os.close(reader)
    result = lightwell.show(np.eye(2), out="/dev/stdout", stdout=writer)
    os.close(writer)
    assert "Broken pipe" in failure_line(result)
