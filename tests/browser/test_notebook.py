"""Figures in a real JupyterLab, and in a kernel that has no widgets."""

import re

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

BOARD = """
import time, lightwell as lw
board = lw.Board("<b>run</b><img src=x>", size=(320, 240))
depth = board.slider("<b>depth</b>", 0, 10, 0)
while depth.value != 5:
    board.update({"<img src=x>": [[3, 2], [1, 0]]}, loss=0.5)
    time.sleep(0.05)
print("steered", "to", depth.value)
"""


@pytest.fixture
def run_in_lab(chromium, tmp_path):
    """Starts cells in JupyterLab, and returns its page."""
    options = """--LabApp.news_url=None --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
        --LabApp.expose_app_in_browser=1 --ServerApp.jpserver_extensions=jupyter_lsp=False"""
    with (
        jupyter(tmp_path, "jupyterlab", options) as address,
        chromium.new_context(viewport={"width": 1100, "height": 1100}) as context,
    ):

        def run(*cells):
            write_notebook(tmp_path / "live.ipynb", *cells)
            page = context.new_page()
            page.goto(f"{address}lab/tree/live.ipynb?token={TOKEN}")
            expect(page.get_by_text("| Idle")).to_be_visible()
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            return page

        yield run


def test_a_live_view_in_jupyterlab(run_in_lab):
    page = run_in_lab(SETUP + "view", LIVE, "view.figure")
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


def test_a_board_is_steered_while_its_cell_runs(run_in_lab):
    page = run_in_lab(BOARD, "board")
    canvas = page.locator(".lightwell-picture")
    expect(canvas).to_have_attribute("data-kind", re.compile("."))
    steered = page.get_by_text("steered to 5")

    def click_middle_of_slider():
        canvas.click(position={"x": 160, "y": 240 - 18})
        return steered.is_visible()

    # The first picture may be from before the slider was added.
    eventually(click_middle_of_slider)
    outputs = page.locator(".jp-OutputArea")
    expect(outputs.last).to_contain_text("<img src=x>, loss")
    assert outputs.locator("b, img[src=x]").count() == 0
    expect(outputs.first).not_to_contain_text("Open http")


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
