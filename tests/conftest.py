"""Reports pytest's cases in the lines that scripts/lib/cases.py reads."""

import os
import tempfile

import pytest

ALL_SKIPPED = 77


def pytest_configure(config):
    """Keeps the tests' views out of the user's own `lightwell list`."""
    folder = tempfile.TemporaryDirectory(prefix="lightwell-views-")
    config.add_cleanup(folder.cleanup)
    os.environ["LIGHTWELL_RUNTIME_DIR"] = folder.name


def reports(config, *outcomes):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    return [report for outcome in outcomes for report in stats.get(outcome, [])]


def reason_for_skipping(report):
    if hasattr(report, "wasxfail"):
        return f"expected to fail: {report.wasxfail}"
    return " ".join(report.longrepr[2].removeprefix("Skipped: ").split())


def pytest_terminal_summary(terminalreporter, config):
    skipped = reports(config, "skipped", "xfailed")
    for report in skipped:
        name = report.nodeid.partition("::")[2] or report.nodeid
        terminalreporter.write_line(f"case skipped: {name}\t{reason_for_skipping(report)}")
    passed, failed = reports(config, "passed", "xpassed"), reports(config, "failed", "error")
    terminalreporter.write_line(
        f"cases: passed {len(passed)}, failed {len(failed)}, skipped {len(skipped)}"
    )


def pytest_sessionfinish(session, exitstatus):
    nothing_failed = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    has_skipped = reports(session.config, "skipped", "xfailed")
    if nothing_failed and has_skipped and not reports(session.config, "passed", "xpassed"):
        session.exitstatus = ALL_SKIPPED
