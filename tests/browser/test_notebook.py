"""Figures in a real JupyterLab, and in a kernel that has no widgets."""

import base64
import json
import os
import sys

import lightwell as lw
import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from playwright.sync_api import expect
from remote import PATIENCE, TOKEN, decode, distance, eventually, start

expect.set_options(timeout=60000)

SETUP = """
import time, lightwell as lw
view = lw.show([[0, 1], [2, 3]], size=(320, 240), title="<b>Live</b>")
"""
LIVE = """
keys = []
view.figure.on_key(keys.append)
view.update([[3, 2], [1, 0]])
while not keys:  # Pictures and input must pass while a cell runs.
    time.sleep(0.05)
print("got", keys[0].key)
"""


def picture_of(field):
    figure = lw.Figure((320, 240), title="<b>Live</b>")
    figure.image(field)
    return figure.render().numpy()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook in JupyterLab."""
    # Written as plain JSON, since nbformat takes seconds to import.
    blank = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [blank | {"source": code.strip()} for code in (SETUP + "view", LIVE, "view.figure")]
    kernel = {"name": "python3", "display_name": "Python 3"}
    version = {"nbformat": 4, "nbformat_minor": 4}
    notebook = version | {"cells": cells, "metadata": {"kernelspec": kernel}}
    (tmp_path / "live.ipynb").write_text(json.dumps(notebook))
    options = f"""--no-browser --allow-root --ip=127.0.0.1 --port=0 --IdentityProvider.token={TOKEN}
        --LabApp.news_url=None --LabApp.extension_manager=readonly --LabApp.expose_app_in_browser=1
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
        --ServerApp.jpserver_extensions=jupyter_lsp=False"""
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with start(command, cwd=tmp_path, stdout=None, stderr=None) as process:
        try:
            note = tmp_path / "JUPYTER_RUNTIME_DIR" / f"jpserver-{process.pid}.json"
            facts = eventually(lambda: note.exists() and note.read_text(), "JupyterLab")
            yield f"{json.loads(facts)['url']}lab/tree/live.ipynb?token={TOKEN}"
        finally:
            process.terminate()


def test_a_live_view_in_jupyterlab(chromium, lab):
    with chromium.new_context(viewport={"width": 1100, "height": 1100}) as context:
        page = context.new_page()
        page.goto(lab)
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        canvas = page.locator(".lightwell-picture")
        expect(canvas).to_have_count(1)

        def shows(field):
            address = canvas.evaluate("canvas => canvas.toDataURL()")
            pixels = decode(base64.b64decode(address.partition(",")[2]))
            return pixels.shape == (240, 320, 3) and distance(pixels, picture_of(field)) < 2

        eventually(lambda: shows([[3, 2], [1, 0]]), "a picture from the running cell")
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
            """Returns what the cell has sent by its end."""
            request = client.session.msg("execute_request", {"code": code, "silent": False})
            request["metadata"]["cellId"] = cell
            client.shell_channel.send(request)
            messages = [client.get_iopub_msg(PATIENCE)]
            while messages[-1]["content"].get("execution_state") != "idle":
                messages.append(client.get_iopub_msg(PATIENCE))
            reply = client.get_shell_msg(PATIENCE)["content"]
            assert reply["status"] == "ok", reply
            return messages

        def pictures(messages, kind):
            bundles = [each["content"]["data"] for each in messages if each["msg_type"] == kind]
            return [decode(base64.b64decode(b["image/png"])) for b in bundles if "image/png" in b]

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
