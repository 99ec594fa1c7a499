"""Runs scripts/verify-gpu on stand-ins for a GPU and the programs, and follows it to the page."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import gpu_record
import platforms

PASSES = r"printf 'case skipped: A.B\tneeds two GPUs\ncases: passed 4, failed 0, skipped 1\n'"
FAILS = "echo cases: passed 2, failed 3, skipped 0; exit 1"


class Checkout:
    def __init__(self, root):
        self.root, self.bin = root, root / "build/bin"
        shutil.copytree(Path(__file__).parents[2] / "scripts", root / "scripts")
        for folder in (self.bin, root / "tests", root / "docs/reference"):
            folder.mkdir(parents=True)
        self.skips = root / "tests/expected-gpu-skips.txt"
        self.skips.write_text("needs two GPUs\n    tests/A.*\n")
        self.program("nvidia-smi", "[[ $1 == *name ]] && echo NVIDIA Toy || echo 580.1")
        self.program("lightwell", "true")
        for suite in ("core", "gl", "share", "plot", "view"):
            self.program(f"test-{suite}", PASSES)

    def program(self, name, body):
        (self.bin / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (self.bin / name).chmod(0o755)

    def run(self, script, *arguments):
        environment = {"PATH": f"{self.bin}:{os.environ['PATH']}"}
        command = [self.root / "scripts" / script, *arguments]
        return subprocess.run(command, cwd=self.root, env=environment).returncode

    def page(self, *records):
        assert self.run("platforms", *records) == 0
        return (self.root / "docs/reference/platforms.md").read_text()


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "a checkout")


def test_the_page_is_made_from_the_record():
    expected = platforms.page(gpu_record.load(platforms.RECORD))
    assert platforms.PAGE.read_text() == expected, "run scripts/platforms"


def test_calls_add_to_one_record(checkout):
    assert checkout.run("verify-gpu", "--commit", "abc", "doctor") == 0
    assert checkout.run("verify-gpu", "--commit", "abc", "tests") == 0
    doctor, tests = json.loads((checkout.root / "build/gpu/gpu-record.json").read_text())
    assert (doctor["step"], doctor["failed_commands"]) == ("doctor", [])
    assert (tests["commit"], tests["gpu"], tests["driver"]) == ("abc", "NVIDIA Toy", "580.1")
    assert (tests["cases_passed"], tests["cases_skipped"]) == (20, {"needs two GPUs": 5})
    page = checkout.page("build/gpu/gpu-record.json")
    assert "## NVIDIA Toy, driver 580.1" in page
    assert f"| `tests` | passed | `abc` | {tests['time'][:10]} | 20 | 0 | 5 |" in page
    assert checkout.page("build/gpu/gpu-record.json") == page


@pytest.mark.parametrize("body", [FAILS, "exit 77", "kill -SEGV $$"])
def test_a_failure_is_recorded_for_its_step_alone(checkout, body):
    checkout.program("test-plot", body)
    assert checkout.run("verify-gpu", "--commit", "abc", "tests", "doctor") == 1
    page = checkout.page("build/gpu/gpu-record.json")
    assert "| `tests` | **failed** |" in page
    assert "`tests` failed in `test-plot --gtest_brief=1`" in page
    assert "| `doctor` | passed |" in page


def test_a_skip_that_is_not_listed_fails(checkout):
    checkout.skips.write_text("needs two GPUs\n    window/A.*\n")
    assert checkout.run("verify-gpu", "--commit", "abc", "tests") == 1
    page = checkout.page("build/gpu/gpu-record.json")
    assert "| `tests` | **failed** |" in page
    assert "A.B, which skipped: needs two GPUs" in page


def test_a_second_try_does_not_hide_the_first(checkout):
    for out, body in (("first", FAILS), ("second", PASSES)):
        checkout.program("test-plot", body)
        checkout.run("verify-gpu", "--commit", "abc", "--out", out, "tests")
    page = checkout.page("second/gpu-record.json", "first/gpu-record.json")
    assert "| `tests` | passed |" in page
    assert "failed in 1 of its 2 runs" in page


def test_a_run_of_no_known_commit_is_not_published(checkout):
    assert checkout.run("verify-gpu", "doctor") == 0
    assert checkout.run("platforms", "build/gpu/gpu-record.json") == 2
    assert not (checkout.root / "tests/gpu-record.json").exists()
