"""The demo runs to its end and reports, with and without a display."""

import os
import re
import subprocess
from pathlib import Path

REPORT = r"(?s)device: .*route: +(host_mapped|registered|imported|staged).*frame rate: [0-9]+ a"


def run_demo(folder, *wrapper):
    program = Path(os.environ["LIGHTWELL_BIN_DIR"], "lightwell-demo").resolve()
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    command = [*wrapper, program, "--seconds", "0.2"]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(REPORT, result.stdout)
    return result.stdout + result.stderr


def test_with_no_display_it_writes_a_picture(tmp_path):
    assert re.search(r"wrote: +lightwell-demo.png", run_demo(tmp_path))
    assert (tmp_path / "lightwell-demo.png").read_bytes().startswith(b"\x89PNG")


def test_with_a_display_it_opens_a_window(tmp_path):
    screen = "--server-args=-screen 0 1600x1200x24 -noreset"
    assert "headless" not in run_demo(tmp_path, "xvfb-run", "--auto-servernum", screen)
    assert not list(tmp_path.iterdir())
