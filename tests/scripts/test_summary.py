"""Follows real cases through their runner and ctest to the summary."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import summary
from expected_skips import ExpectedSkips

TESTS = Path(__file__).parents[1]
PYTEST_CASES = """
import pytest
def test_Passes(): pass
def test_Fails(): assert False
def test_Skips(): pytest.skip("needs a\\nunicorn")
@pytest.mark.xfail(reason="sleeps")
def test_Sleeps(): assert False
"""


@pytest.fixture(params=["gtest", "pytest"])
def group(request, tmp_path):
    """Makes a ctest test that runs the cases named."""
    shutil.copy(TESTS / "conftest.py", tmp_path)
    (tmp_path / "test_cases.py").write_text(PYTEST_CASES)

    def make(*cases):
        if request.param == "gtest":
            program = Path(os.environ["LIGHTWELL_BIN_DIR"], "test-outcomes")
            command = f'"{program}" --gtest_brief=1 --gtest_filter=*{":*".join(cases)}'
        else:
            command = f'"{sys.executable}" -m pytest -q -k "{" or ".join(cases)}"'
        return f"""add_test(group {command})
            set_tests_properties(group PROPERTIES SKIP_RETURN_CODE 77)"""

    return make


@pytest.fixture
def sum_up(tmp_path, capsys):
    def run(tests, expected="", is_strict=False):
        (tmp_path / "CTestTestfile.cmake").write_text(tests)
        (tmp_path / "expected.txt").write_text(expected)
        command = ["ctest", "--output-junit", "build.xml", "--test-output-size-passed", "99999"]
        run.ctest = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        status = summary.main(tmp_path, ExpectedSkips(tmp_path / "expected.txt"), is_strict)
        return status, capsys.readouterr().out.splitlines()

    return run


def test_a_skip_does_not_hide_a_failure(group, sum_up):
    status, lines = sum_up(group("Skips", "Fails"))
    assert (status, lines[-1]) == (1, "0 passed, 1 failed, 1 skipped")
    assert sum_up.ctest.returncode != 0


def test_a_group_is_skipped_only_if_every_case_is(group, sum_up):
    sum_up(group("Skips"))
    assert "***Skipped" in sum_up.ctest.stdout
    sum_up(group("Skips", "Passes"))
    assert "Passed" in sum_up.ctest.stdout


def test_a_group_that_selects_no_case_fails(group, sum_up):
    assert "FAILED: build/group" in sum_up(group("Misspelt"))[1]


def test_inner_skips_are_counted_by_reason(group, sum_up):
    status, lines = sum_up(group("Passes", "Skips", "Sleeps"))
    assert (status, lines[-1]) == (0, "1 passed, 0 failed, 2 skipped")
    assert "skipped 1: needs a unicorn" in lines
    assert sum(line.startswith("unexpected skip of build/group/") for line in lines) == 2


@pytest.mark.parametrize(
    ("expected", "totals"),
    [
        ("# Rare.\nneeds a *\n  */group/*Skips\n", "1 passed, 0 failed, 1 skipped"),
        ("needs a *\n  */other/*\n", "1 passed, 1 failed, 0 skipped"),
        ("needs a GPU\n  *\n", "1 passed, 1 failed, 0 skipped"),
    ],
)
def test_only_a_listed_skip_passes_when_strict(group, sum_up, expected, totals):
    status, lines = sum_up(group("Passes", "Skips"), expected, is_strict=True)
    assert (status, lines[-1]) == (int("1 failed" in totals), totals)


def test_a_skip_that_is_cut_from_the_output_still_counts(sum_up):
    tests = "add_test(cut echo cases: passed 1, failed 0, skipped 2)"
    assert sum_up(tests, is_strict=True)[1][-1] == "1 passed, 2 failed, 0 skipped"


def test_another_program_gives_its_reason_last(sum_up):
    tests = """add_test(other sh -c "echo needs Mesa && exit 77")
        set_tests_properties(other PROPERTIES SKIP_RETURN_CODE 77)"""
    assert "unexpected skip of build/other: needs Mesa" in sum_up(tests)[1]


def test_a_missing_program_is_a_failure(sum_up):
    status, lines = sum_up(
        "add_test(passes true)\nadd_test(fails false)\nadd_test(absent ./absent)"
    )
    assert (status, lines[-1]) == (1, "1 passed, 2 failed, 0 skipped")


def test_running_nothing_is_a_failure(sum_up):
    status, lines = sum_up("")
    assert status == 1
    assert "FAILED: no test ran" in lines


def test_the_projects_list_allows_no_missing_tool():
    expected = ExpectedSkips(TESTS / "expected-skips.txt")
    assert expected.allows("build/browser.frames/test_a[cuda]", "needs a GPU")
    assert not expected.allows("build/browser.frames/test_a[cpu]", "needs a GPU")
    assert not expected.allows("build/browser.page/test_a[cuda]", "Chromium is not installed")


def test_no_test_is_judged_by_what_it_prints():
    """ctest ignores the exit code of a test that matches such an expression."""
    for path in TESTS.rglob("CMakeLists.txt"):
        for name in ("SKIP_REGULAR_EXPRESSION", "PASS_REGULAR_EXPRESSION"):
            assert name not in path.read_text(), path
