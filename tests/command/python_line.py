"""Runs the line of Python that ends a refusal."""

import os
import sys
from types import SimpleNamespace

import numpy as np


def shown_by(lightwell, name, kind, key=None):
    """The array that the line for the file `name` passes to `show`, and then waits on."""
    result = lightwell.show(name)
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    message, line = result.stderr.split(b": import ", 1)
    assert f"it is {kind}, not ".encode() in message
    assert (b"KEY" in message) == (key is not None)
    source = "import " + line.decode().replace("KEY", key or "KEY")

    shown = []

    def show(array, origin=None):
        return SimpleNamespace(wait=lambda: shown.append(array))

    sys.modules["lightwell"] = SimpleNamespace(show=show)
    directory = os.getcwd()
    os.chdir(lightwell.directory)
    try:
        exec(source, {})
    finally:
        os.chdir(directory)
        del sys.modules["lightwell"]
    (array,) = shown
    return np.asarray(array)
