"""Feeds real ctest reports to the summary."""

import subprocess

import summary

PASSES = "add_test(passes true)"
SKIPS = r"""
add_test(gpu printf "a.cpp:3: Skipped\\nneeds a GPU\\n[  SKIPPED ] gpu\\n")
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
add_test(python printf "SKIPPED [2] a.py:7: needs git\\n1 passed, 2 skipped\\n")
"""


def sum_up(folder, capsys, tests):
    (folder / "CTestTestfile.cmake").write_text(tests)
    subprocess.run(["ctest", "--output-junit", "build.xml"], cwd=folder, capture_output=True)
    return summary.main(folder), capsys.readouterr().out.splitlines()


def test_skips_are_counted_by_reason(tmp_path, capsys):
    assert sum_up(tmp_path, capsys, PASSES + SKIPS) == (
        0,
        ["skipped 2: needs git", "skipped 1: needs a GPU", "2 passed, 0 failed, 3 skipped"],
    )


def test_a_missing_program_is_a_failure(tmp_path, capsys):
    tests = f"{PASSES}\nadd_test(fails false)\nadd_test(absent ./absent)"
    status, lines = sum_up(tmp_path, capsys, tests)
    assert status == 1
    assert lines[-1] == "1 passed, 2 failed, 0 skipped"


def test_running_nothing_is_a_failure(tmp_path, capsys):
    status, lines = sum_up(tmp_path, capsys, "")
    assert status == 1
    assert "FAILED: no test ran" in lines
