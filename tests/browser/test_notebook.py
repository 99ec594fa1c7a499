"""Figures in a real JupyterLab, and in a kernel that has no widgets."""

import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from notebooks import SETUP, execute, jupyter, picture_of, pictures, shows, write_notebook
from playwright.sync_api import expect
from remote import TOKEN, distance, eventually

pytestmark = pytest.mark.usefixtures("jupyter_folders")
expect.set_options(timeout=60000)

LIVE = """
keys = []
view.figure.on_key(keys.append)
view.update([[3, 2], [1, 0]])
while not keys:  # Pictures and input must pass while a cell runs.
    time.sleep(0.05)
print("got", keys[0].key)
"""


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook in JupyterLab."""
    write_notebook(tmp_path / "live.ipynb", SETUP + "view", LIVE, "view.figure")
    options = """--LabApp.news_url=None --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
        --LabApp.expose_app_in_browser=1 --ServerApp.jpserver_extensions=jupyter_lsp=False"""
    with jupyter(tmp_path, "jupyterlab", options) as address:
        yield f"{address}lab/tree/live.ipynb?token={TOKEN}"


def test_a_live_view_in_jupyterlab(chromium, lab):
    with chromium.new_context(viewport={"width": 1100, "height": 1100}) as context:
        page = context.new_page()
        page.goto(lab)
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        canvas = page.locator(".lightwell-picture")
        expect(canvas).to_have_count(1)
        eventually(lambda: shows(canvas, [[3, 2], [1, 0]]), "a picture from the running cell")
        expect(canvas).to_have_attribute("data-kind", "png")
        expect(page.get_by_text("| Busy")).to_be_visible()
        canvas.focus()
        page.keyboard.press("b")  # To JupyterLab that would mean a new cell.
        expect(page.get_by_text("got b")).to_be_visible()
        expect(page.locator(".jp-RenderedImage img")).to_have_js_property("naturalWidth", 320)
        expect(page.get_by_text("| Idle")).to_be_visible()
        assert (page.locator(".jp-CodeCell").count(), canvas.count()) == (3, 1)


def test_kernels_without_a_page_that_answers():
    with run_kernel() as client:

        def run(code, cell="first"):
            return execute(client, code, {"cellId": cell})

        # A kernel that hears nothing while it is busy still sends pictures, though few.
        busy = "for step in range(100): view.update([[step, 1]]); time.sleep(0.01)"
        messages = run(f"{SETUP}start = time.time()\n{busy}\nprint(time.time() - start)")
        seconds = float(next(m["content"]["text"] for m in messages if m["msg_type"] == "stream"))
        assert 3 <= sum(bool(message["buffers"]) for message in messages) <= 5 * seconds + 6
        (still,) = pictures(messages, "display_data")
        assert distance(still, picture_of([[0, 1], [2, 3]])) == 0
        run("assert view.is_open", "another")
        run("assert not view.is_open", "first")
        messages = run(SETUP + "view.update([[5, 1]]); view.close()")
        assert distance(pictures(messages, "update_display_data")[-1], picture_of([[5, 1]])) == 0

        # Without anywidget, the cell's picture is replaced.
        hide = "import sys; sys.modules['anywidget'] = None\n"
        forget = "lw._notebook._widget_class.cache_clear()\n"
        messages = run(hide + forget + SETUP + "view.update([[3, 2], [1, 0]]); time.sleep(2)")
        assert "install lightwell[notebook]" in str(messages)
        last = pictures(messages, "update_display_data")[-1]
        np.testing.assert_array_equal(last, picture_of([[3, 2], [1, 0]])[..., :3])
