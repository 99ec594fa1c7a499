"""Changes a small interface of each kind, and sees which changes the comparisons let through."""

import subprocess
from types import ModuleType

import pytest

import released_c
import released_commands
import released_python

PYTHON = """
from typing import NamedTuple
__all__ = ["show", "Figure", "Pair", "Error"]
def show(x, cmap=None, vmin=0, *, title="", bare=False, **options): ...
class Figure:
    RED = 1
    def __init__(self, size=None): self.title = ""
    def __enter__(self): ...
    def update(self, *arrays): ...
    @staticmethod
    def open(path): ...
    size = property(len, len)
class Pair(NamedTuple):
    first: int
class Error(ValueError): ...
"""

HEADER = """
enum { LIGHTWELL_OK = 0, LIGHTWELL_BAD = 1 };
typedef struct options { unsigned struct_size; int width; int height; unsigned reserved; } options;
typedef struct point { int x; int y; } point;
int draw(const options* how, point* at) { return 0; }
int count(int limit) { return 0; }
"""

HELP = """Usage: tool [OPTIONS] FILE

Positionals:
  FILE REQUIRED               What to show

Options:
  -h,--help                   Print this help
  --out FILE.png Excludes: --serve
                              Write a picture
  --serve [PORT]              Serve it
  --bare                      No axes
"""


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


def python_breaks(old, new):
    def describe(code):
        module = ModuleType("toy")
        exec(code, vars(module))
        return released_python.describe([module])

    return list(released_python.breaks(describe(PYTHON), describe(changed(PYTHON, old, new))))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("vmin=0,", "vmin=0, vmax=1,"),
        ('title="", bare=False', 'bare=False, theme="dark", title=""'),
        ('*, title="",', 'title="", *,'),
        ("show(x,", "show(x=None,"),
        ("**options", "**others"),
        ("RED = 1", "RED = 1\n    def close(self): ..."),
        ("@staticmethod\n    def open(", "@classmethod\n    def open(cls, "),
        ("Error(ValueError)", "Error(UnicodeError)"),
    ],
)
def test_python_may_grow(old, new):
    assert python_breaks(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"show", ', "", "toy.show is gone"),
        ("cmap=None", "colormap=None", "lost the parameter cmap"),
        ("cmap=None, vmin=0", "vmin=0, cmap=None", "moved the parameter cmap"),
        ("vmin=0, *,", "*, vmin=0,", "moved the parameter vmin"),
        ("show(x,", "show(x, /,", "moved the parameter x"),
        ("bare=False", "bare=True", "changed the default of bare"),
        ("size=None", "size", "changed the default of size"),
        ("bare=False", "bare=False, theme", "needs the new parameter theme"),
        (", **options", "", "lost the parameter **"),
        ("self, *arrays", "self, now=True, *arrays", "before its *arguments"),
        ("__enter__", "_enter", "__enter__ is gone"),
        ("@staticmethod", "", "is now a method"),
        ("property(len, len)", "property(len)", "no longer settable"),
        ("self.title", "self._title", "Figure.title is gone"),
        ("RED = 1", "RED = 2", "RED changed"),
        ("first: int", "first: int\n    second: int = 0", "_fields changed"),
        ("Error(ValueError)", "Error(Exception)", "no longer ValueError"),
    ],
)
def test_python_may_not_change(old, new, complaint):
    assert complaint in "\n".join(python_breaks(old, new))


def c_breaks(folder, old, new):
    def describe(code):
        (folder / "toy.c").write_text(code)
        subprocess.run(["cc", "-g", "-shared", "-fPIC", "toy.c"], cwd=folder, check=True)
        return released_c.describe(folder / "a.out"), released_c.constants(folder / "toy.c")

    before, after = describe(HEADER), describe(changed(HEADER, old, new))
    constants = released_c.changed_constants(before[1], after[1])
    return released_c.breaks(before[0], after[0]) + "".join(constants)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("int count", "int more(options* how) { return 0; } int count"),
        ("reserved; }", "reserved; double scale; struct other* next; }"),
        ("BAD = 1", "BAD = 1, LIGHTWELL_WORSE = 2"),
        ("int limit", "int most"),
    ],
)
def test_c_may_grow(tmp_path, old, new):
    assert c_breaks(tmp_path, old, new) == ""


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("int count", "static int count", "count"),
        ("int limit", "long limit", "count"),
        ("int limit", "int limit, int step", "count"),
        ("int y;", "int y; int z;", "point"),
        ("int width;", "int depth; int width;", "options"),
        ("int width; int height;", "int height; int width;", "options"),
        ("int width;", "int columns;", "options"),
        (" unsigned reserved;", "", "options"),
        ("int height; unsigned reserved;", "float height; unsigned reserved; long more;", "height"),
        ("BAD = 1", "BAD = 2", "LIGHTWELL_BAD changed"),
        (", LIGHTWELL_BAD = 1", "", "LIGHTWELL_BAD is gone"),
    ],
)
def test_c_may_not_change(tmp_path, old, new, complaint):
    assert complaint in c_breaks(tmp_path, old, new)


def test_a_library_without_types_is_refused(tmp_path):
    (tmp_path / "toy.c").write_text(HEADER)
    subprocess.run(["cc", "-shared", "-fPIC", "toy.c"], cwd=tmp_path, check=True)
    with pytest.raises(ValueError, match="no debug information"):
        released_c.describe(tmp_path / "a.out")


def command_breaks(folder, old, new):
    def describe(text):
        (folder / "tool").write_text(f"#!/bin/sh\necho '{text}'\n")
        (folder / "tool").chmod(0o755)
        return released_commands.describe_command(folder, ["tool"])

    return list(released_commands.breaks(describe(HELP), describe(changed(HELP, old, new))))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("No axes", "Only the data\n  --fps N Needs: --serve      How fast"),
        ("Excludes: --serve", "Excludes: --serve --new"),
        (" Excludes: --serve", ""),
        ("FILE.png", "PICTURE.png"),
        ("--bare   ", "-b,--bare"),
    ],
)
def test_a_command_may_grow(tmp_path, old, new):
    assert command_breaks(tmp_path, old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("--bare ", "--plain", "tool --bare is gone"),
        ("-h,--help", "--help   ", "tool -h is gone"),
        ("[PORT]", "PORT  ", "from an optional value to a value"),
        ("--bare     ", "--bare BOOL", "from no value to a value"),
        ("Excludes: --serve", "Excludes: --serve --bare", "excludes --bare"),
        ("--bare               ", "--bare Needs: --serve", "needs --serve"),
        ("No axes", "No axes\n  --fps N REQUIRED            How fast", "--fps has a new demand"),
        ("  FILE REQ", "  KIND\n  FILE REQ", "#1 changed"),
    ],
)
def test_a_command_may_not_change(tmp_path, old, new, complaint):
    assert complaint in "\n".join(command_breaks(tmp_path, old, new))
