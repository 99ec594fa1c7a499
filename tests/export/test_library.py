"""What liblightwell.so offers to a linker."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
LIBRARY = os.environ["LIGHTWELL_C_LIBRARY"]


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_it_exports_the_headers_functions_and_nothing_else():
    header = (ROOT / "include/lightwell/lightwell.h").read_text()
    declared = set(re.findall(r"\b(lightwell_\w+)\(", header))
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY).split()
    assert len(declared) > 30
    nodes = {"LIGHTWELL_1", "LIGHTWELL_1.1"}
    versions = dict(symbol.split("@@") for symbol in set(symbols) - nodes)
    assert versions.keys() == declared
    assert set(versions.values()) == nodes
    assert versions["lightwell_figure_image"] == "LIGHTWELL_1"
    assert versions["lightwell_figure_arrows"] == "LIGHTWELL_1.1"


def test_its_soname():
    assert "soname: [liblightwell.so.1]" in run("readelf", "--dynamic", LIBRARY)
