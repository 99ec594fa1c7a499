import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import layers

PARTS = [
    "plot/canvas/inner",
    "plot/xy/inner",
    "plot/layers/line/inner",
    "plot/scene",
    "view/input/inner",
    "share/export/inner",
    "options/inner",
]


@pytest.fixture
def root(tmp_path):
    for layer in layers.MAY_USE:
        write(tmp_path / f"src/{layer}/inner.hpp", "")
        write(tmp_path / f"include/lightwell/{layer}/outer.hpp", "")
    for part in PARTS:
        write(tmp_path / f"src/{part}.hpp", "")
    write(tmp_path / "include/lightwell/lightwell.hpp", "")
    write(tmp_path / "apps/demo/field.hpp", "")
    return tmp_path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def check(root, name, included):
    return list(layers.violations(write(root / name, f"\n#include {included}\n"), root))


@pytest.mark.parametrize(
    ("name", "included", "objection"),
    [
        ("src/core/a.cpp", '"kernel/inner.hpp"', "core may not use kernel"),
        ("src/plot/data/a.cu", '"gl/inner.hpp"', "plot may not use gl"),
        ("src/plot/data/a.cpp", '"../../share/inner.hpp"', "plot may not use share"),
        ("src/plot/data/a.cpp", "<epoxy/gl.h>", "plot may not use graphics headers"),
        ("src/share/cuda/a.cpp", "<lightwell/plot/outer.hpp>", "share may not use plot"),
        ("src/plot/data/a.cpp", '"plot/canvas/inner.hpp"', "plot/data may not use plot/canvas"),
        ("src/plot/layer.hpp", '"plot/xy/inner.hpp"', "plot/layer may not use plot/xy"),
        ("src/plot/axes2d.cpp", '"plot/scene.hpp"', "plot/axes2d may not use plot/scene"),
        ("src/plot/layers/image/a.cu", '"../line/inner.hpp"', "may not use plot/layers/line"),
        ("src/view/frame/a.cpp", '"view/input/inner.hpp"', "view/frame may not use view/input"),
        ("src/share/cuda/a.cpp", '"share/export/inner.hpp"', "may not use share/export"),
        ("src/view/live/a.cpp", '"options/inner.hpp"', "view may not use options"),
        ("src/options/a.hpp", '"core/inner.hpp"', "options may use public headers only"),
        ("apps/demo/a.cpp", '"options/inner.hpp"', "apps/ may use public headers only"),
        ("src/capi/a.cpp", '"core/inner.hpp"', "capi may use public headers only"),
        ("src/io/a.cpp", "<lightwell/lightwell.hpp>", "io may not use view"),
        ("src/view/live/a.cpp", '"../../../apps/demo/field.hpp"', "view may not use apps"),
        ("include/lightwell/gl/a.hpp", "<lightwell/share/outer.hpp>", "gl may not use share"),
        ("include/lightwell/core/a.hpp", '"core/inner.hpp"', "only public and standard"),
        ("include/lightwell/core/a.hpp", "<cuda_runtime.h>", "only public and standard"),
        ("include/lightwell/gl/a.hpp", "<GL/gl.h>", "only public and standard"),
        ("include/lightwell/view/a.hpp", "<GLFW/glfw3.h>", "only public and standard"),
        ("apps/demo/a.cpp", '"kernel/inner.hpp"', "apps/ may use public headers only"),
        ("apps/soliton/a.cpp", '"core/inner.hpp"', "apps/ may use public headers only"),
        ("examples/a.cpp", '"../src/core/inner.hpp"', "examples/ may use public headers only"),
    ],
)
def test_a_violation_is_named(root, name, included, objection):
    [line] = check(root, name, included)
    assert line.startswith(f"{name}:2: ")
    assert objection in line


@pytest.mark.parametrize(
    ("name", "included"),
    [
        ("src/share/route/a.cpp", '"gl/inner.hpp"'),
        ("src/share/route/a.cpp", "<epoxy/gl.h>"),
        ("src/view/live/a.cpp", "<lightwell/io/outer.hpp>"),
        ("src/plot/layers/line/a.cpp", '"plot/xy/inner.hpp"'),
        ("src/plot/layers/line/a.cpp", '"inner.hpp"'),
        ("src/view/remote/a.cpp", '"view/input/inner.hpp"'),
        ("apps/command/a.cpp", '"options/inner.hpp"'),
        ("include/lightwell/lightwell.hpp", "<lightwell/share/outer.hpp>"),
        ("include/lightwell/core/a.hpp", "<string_view>"),
        ("apps/demo/a.cpp", '"field.hpp"'),
        ("apps/demo/a.cpp", "<lightwell/lightwell.hpp>"),
        ("apps/soliton/solver/a.cpp", '"kernel/inner.hpp"'),
        ("tests/core/a.cpp", '"view/inner.hpp"'),
    ],
)
def test_what_the_table_allows_passes(root, name, included):
    assert check(root, name, included) == []


@pytest.mark.parametrize(("part", "count"), [("live", 1), ("remote", 1), ("frame", 0)])
def test_views_reach_a_scenes_sync_through_frames(root, part, count):
    source = write(root / f"src/view/{part}/a.cpp", "++scene.sync()->revision;\n")
    assert len(list(layers.violations(source, root))) == count


def test_a_new_folder_must_join_the_table(root):
    [line] = check(root, "src/audio/a.cpp", "<vector>")
    assert "audio is not a layer" in line


def test_a_new_part_must_join_the_order(root):
    [line] = check(root, "src/plot/camera.cpp", "<vector>")
    assert "in no part of plot" in line


def test_a_violation_fails_the_lint_script(root):
    shutil.copytree(Path(layers.__file__).parent, root / "scripts/lib")
    write(root / "src/plot/data/a.hpp", '#include "gl/inner.hpp"\n')
    result = subprocess.run(
        [sys.executable, root / "scripts/lib/lint.py", "--only", "layers"],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "src/plot/data/a.hpp:1: includes gl/inner.hpp, but plot may not use gl" in result.stdout
