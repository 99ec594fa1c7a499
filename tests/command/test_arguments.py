import re

import numpy as np
import pytest
from harness import failure_line, read_png
from oracle import assert_same, colours, noise

FIELD = noise("float32")
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def test_version(lightwell):
    result = lightwell.run("--version")
    assert result.returncode == 0
    assert re.fullmatch(rb"lightwell \d+\.\d+\.\d+\n", result.stdout)


def test_help(lightwell):
    assert b"show" in lightwell.run("--help").stdout
    result = lightwell.run("show", "--help")
    assert result.returncode == 0
    assert b"twilight" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "subcommand"),
        (["draw"], "draw"),
        (["show"], "FILE is required"),
        (["show", "a.npy", "b.npy"], "b.npy"),
        (["show", "a.npy", "--two\nlines"], "--two\\x0alines"),
        (["show", "a.npy", "--vmin"], "--vmin"),
    ],
)
def test_wrong_usage(lightwell, arguments, cause):
    result = lightwell.run(*arguments)
    assert cause in failure_line(result)
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("options", "vmin", "vmax"),
    [
        ("--vmin -3", -3, None),
        ("--vmin=-1e3 --vmax=+2.5E1", -1000, 25),
        ("--vmin -1e1 --vmax -.5", -10, -0.5),
        ("--vmin 1 --vmin 2", 2, None),
    ],
)
def test_limits(lightwell, options, vmin, vmax):
    assert_same(lightwell.bare(FIELD, *options.split()), colours(FIELD, vmin, vmax))


@pytest.mark.parametrize("option", ["--vmin", "--vmax"])
@pytest.mark.parametrize("value", ["nan", "inf", "-inf", "1e999", "", "1,5", "3x", "+-1"])
def test_bad_limit(lightwell, option, value):
    line = lightwell.refusal(FIELD, option, value)
    assert f"{option}: expected a finite number, not '{value}'" in line


@pytest.mark.parametrize(
    "size",
    [
        "800",
        "800x",
        "x600",
        "0x5",
        "5x-5",
        "1.5x2",
        "4x4x4",
        "65536x1",
        "40000x40000",
        "9" * 30 + "x1",
    ],
)
def test_bad_size(lightwell, size):
    assert "--size" in lightwell.refusal(FIELD, "--size", size)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cmap sunset", "viridis, magma"),
        ("--cmap viridis_r_r", "viridis_r_r"),
        ("--vmin 2 --vmax 1", "vmin (2) is above vmax (1)"),
        ("--reduce median", "mean, min, max, nearest"),
        ("--device gpu", "auto, cuda, cpu"),
        ("--channels grb", "rgb or bgr"),
        ("--channels first,last", "first or last"),
    ],
)
def test_bad_option(lightwell, options, cause):
    assert cause in lightwell.refusal(FIELD, *options.split())


def test_cuda_without_a_gpu(lightwell):
    assert "--device cuda needs a GPU" in lightwell.refusal(FIELD, "--device", "cuda", env=NO_GPU)


def test_auto_without_a_gpu(lightwell):
    assert_same(lightwell.bare(FIELD, "--device", "auto", env=NO_GPU), colours(FIELD))


@pytest.mark.parametrize("device", ["cuda"])
def test_decorated_picture_is_the_same_on_every_device(lightwell):
    on_cuda = lightwell.picture(FIELD)
    assert_same(lightwell.picture(FIELD, "--device", "cpu"), on_cuda)
    assert_same(lightwell.picture(FIELD, "--device", "auto"), on_cuda)


@pytest.mark.parametrize(("width", "height"), [(960, 720), (333, 222), (1, 1), (2000, 9)])
def test_decorated_size(lightwell, width, height):
    options = [] if width == 960 else ["--size", f"{width}x{height}"]
    result = lightwell.show(FIELD, *options)
    assert result.returncode == 0
    assert (b"has no room for" in result.stderr) if height < 10 else result.stderr == b""
    picture = read_png(lightwell.directory / "out.png")
    assert picture.shape == (height, width, 4)
    assert (picture[..., 3] == 255).all()


def test_decorated_picture_holds_the_data(lightwell, tmp_path):
    result = lightwell.run("show", "--out", "a.png", lightwell.save(np.eye(2)), env=NO_GPU)
    assert result.returncode == 0
    picture = read_png(tmp_path / "a.png")
    assert_same(picture[[[200], [520]], [300, 600]], colours(np.eye(2)))


def test_title_is_the_name_and_key_without_the_directory(lightwell, tmp_path):
    (tmp_path / "deep").mkdir()
    np.savez(tmp_path / "a.npz", x=FIELD, y=FIELD)
    np.savez(tmp_path / "deep/a.npz", x=FIELD)
    picture = lightwell.picture("a.npz:x")
    assert_same(lightwell.picture("deep/a.npz"), picture)
    assert (lightwell.picture("a.npz:y") != picture).any()
