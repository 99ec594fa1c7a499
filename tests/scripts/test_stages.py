"""Which stages scripts/test and .ci/run run, and that the failure of each one fails them."""

import shutil

import pytest
from machine import SCRIPTS, Machine

PYTHON = ".deps/venv/bin/python"


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    shutil.copytree(SCRIPTS.parent / ".ci", machine.root / ".ci")
    machine.has_nvcc("13.0")
    for name in ("ctest", machine.root / "scripts/setup", machine.root / "scripts/docs"):
        machine.recorder(name)
    return machine


def ctest_calls(calls):
    return [line for line in calls.splitlines() if line.startswith("ctest ")]


def test_a_plain_run_only_builds_and_tests(machine):
    _, calls = machine.run("test")
    [call] = ctest_calls(calls)
    assert call.endswith("-LE ^(package|frameworks)$")
    assert "-DLIGHTWELL_UNITY=ON" in calls
    assert "setup build run test\n" in calls
    assert "lint.py" not in calls and "--strict" not in calls


@pytest.mark.parametrize(
    ("stages", "arguments", "ending"),
    [
        ("test package", [], "head -LE ^(frameworks)$"),
        ("package", [], "head -L ^(package)$"),
        ("test", ["-L", "package"], "head -L package"),
        ("test", ["--verbose"], "frameworks)$ --verbose"),
    ],
)
def test_stages_and_arguments_choose_the_tests(machine, stages, arguments, ending):
    [call] = ctest_calls(machine.run("test", *arguments, LIGHTWELL_STAGES=stages)[1])
    assert call.endswith(ending)


def test_an_unknown_stage_is_refused(machine):
    assert "no stage 'tests'" in machine.run("test", status=1, LIGHTWELL_STAGES="tests")[0]


@pytest.mark.parametrize(
    ("program", "failing_call"),
    [
        ("cmake", "/build --target"),
        ("cmake", "/build-sanitize --target"),
        ("cmake", "/build-threads --target"),
        ("cmake", "/build-alone/"),
        ("cmake", "/build-oldest-cuda "),
        ("scripts/setup", "oldest-cuda"),
        ("ctest", "/build --parallel"),
        ("ctest", "/build-sanitize --parallel"),
        ("ctest", "/build-threads --parallel"),
        (PYTHON, "lint.py"),
        (PYTHON, "alone.py"),
        (PYTHON, "cuda_sources.py"),
        (PYTHON, "--strict"),
        ("scripts/docs", ""),
    ],
)
def test_any_step_can_fail_ci(machine, program, failing_call):
    assert len(ctest_calls(machine.run("../.ci/run")[1])) == 3
    path = machine.root / program if "/" in program else program
    machine.program(path, f'[[ $* != *"{failing_call}"* ]]')
    machine.run("../.ci/run", status=1)
