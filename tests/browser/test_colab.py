"""Figures in a real kernel that has the versions which Colab pins, and nothing else."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from notebooks import SETUP, execute, picture_of, pictures, shows, write_notebook
from playwright.sync_api import expect
from remote import TOKEN, decode, eventually, start

PINS = Path(__file__).parents[2] / ".deps/colab"
WIDGET = "application/vnd.jupyter.widget-view+json"
# All that anywidget asks of Colab's own package, which runs only there.
COLAB = """
import importlib.util, sys, ipykernel, ipywidgets
from types import SimpleNamespace as Names
assert (ipykernel.__version__, ipywidgets.__version__) == ("6.17.1", "7.7.1")
assert not importlib.util.find_spec("comm")
sys.modules["google.colab.output"] = Names(
    enable_custom_widget_manager=lambda: None, _widgets=Names(_installed_url="manager.js")
)
"""

pytestmark = pytest.mark.skipif(not PINS.is_dir(), reason="needs scripts/setup frameworks")
expect.set_options(timeout=60000)


@pytest.fixture(autouse=True)
def pinned_kernel(jupyter_folders, monkeypatch):
    folder = Path(os.environ["JUPYTER_DATA_DIR"], "kernels/colab")
    folder.mkdir(parents=True)
    # With -S it sees none of the newer packages.
    command = [sys.executable, "-S", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": command, "display_name": "Colab", "language": "python"}
    (folder / "kernel.json").write_text(json.dumps(kernel))
    monkeypatch.setenv("PYTHONPATH", str(PINS), prepend=os.pathsep)


def test_requests_as_colab_sends_them():
    with run_kernel(kernel_name="colab") as client:

        def run(code, cell="first"):
            return execute(client, code, {"colab": {"cell_id": cell}})

        def metadata_in(messages):
            (shown,) = (each["content"] for each in messages if each["msg_type"] == "display_data")
            assert WIDGET in shown["data"]
            return shown["metadata"]

        manager = {WIDGET: {"colab": {"custom_widget_manager": {"url": "manager.js"}}}}
        assert metadata_in(run(COLAB + SETUP)) == manager
        assert metadata_in(run("get_ipython().execution_count += 1; view", "second")) == manager

        # Pictures come while a cell runs, though the kernel hears nothing then.
        messages = run("view.update([[3, 2], [1, 0]]); time.sleep(2)", "second")
        last = [bytes(each["buffers"][0]) for each in messages if each["buffers"]][-1]
        wanted = picture_of([[3, 2], [1, 0]])[..., :3]
        np.testing.assert_array_equal(decode(last.partition(b"\n")[2]), wanted)

        run("assert view.is_open", "second")
        assert "Traceback" not in str(run("assert not view.is_open; time.sleep(0.3)", "first"))
        run(SETUP + "get_ipython().run_cell_magic('capture', '', 'pass'); assert view.is_open")

        # Colab has no anywidget unless it is installed.
        hide = "sys.modules['anywidget'] = None; lw._notebook._widget_class.cache_clear()\n"
        messages = run(hide + SETUP + "view.update([[3, 2], [1, 0]]); time.sleep(2)")
        np.testing.assert_array_equal(pictures(messages, "update_display_data")[-1], wanted)


def test_the_widget_in_a_page_of_the_same_age(chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(PINS / "share/jupyter"))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(PINS / "etc/jupyter"))
    handler = "view.figure.on_key(lambda event: view.update([[3, 2], [1, 0]]));"
    write_notebook(tmp_path / "live.ipynb", SETUP + handler, kernel="colab")
    options = f"--no-browser --allow-root --ip=127.0.0.1 --NotebookApp.token={TOKEN}"
    command = [sys.executable, "-S", "-m", "notebook", *options.split()]
    with (
        start(command, cwd=tmp_path, stdout=None, stderr=None) as server,
        chromium.new_context() as context,
    ):
        try:
            note = Path(os.environ["JUPYTER_RUNTIME_DIR"], f"nbserver-{server.pid}.json")
            facts = json.loads(eventually(lambda: note.exists() and note.read_text(), "Jupyter"))
            page = context.new_page()
            page.goto(f"{facts['url']}notebooks/live.ipynb?token={TOKEN}")
            is_ready = "window.Jupyter?.notebook?.kernel?.comm_manager.targets['jupyter.widget']"
            page.wait_for_function(f"!!{is_ready} && !!Jupyter.notebook.kernel.info_reply.status")
            page.evaluate("Jupyter.notebook.execute_all_cells()")
            canvas = page.locator(".lightwell-picture")
            eventually(lambda: shows(canvas, [[0, 1], [2, 3]]), "the first picture")
            canvas.focus()
            page.keyboard.press("b")
            eventually(lambda: shows(canvas, [[3, 2], [1, 0]]), "the answer to a key")
            expect(page.locator(".code_cell")).to_have_count(1)
        finally:
            server.terminate()
