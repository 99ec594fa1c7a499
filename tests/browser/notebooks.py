"""What the tests of Jupyter share: cells to run, and ways to run them."""

import base64
import contextlib
import json
import os
import sys
from pathlib import Path

import lightwell as lw
from remote import PATIENCE, TOKEN, decode, distance, eventually, start

SETUP = """
import time, lightwell as lw
view = lw.show([[0, 1], [2, 3]], size=(320, 240), title="<b>Live</b>")
"""


def picture_of(field):
    figure = lw.Figure((320, 240), title="<b>Live</b>")
    figure.image(field)
    return figure.render().numpy()


def shows(canvas, field):
    address = canvas.evaluate("canvas => canvas.toDataURL()")
    pixels = decode(base64.b64decode(address.partition(",")[2]))
    return pixels.shape == (240, 320, 3) and distance(pixels, picture_of(field)) < 2


def write_notebook(path, *sources, kernel="python3"):
    # As plain JSON, since nbformat takes seconds to import.
    blank = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [blank | {"source": code.strip()} for code in sources]
    metadata = {"kernelspec": {"name": kernel, "display_name": kernel}}
    version = {"nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(version | {"cells": cells, "metadata": metadata}))


@contextlib.contextmanager
def jupyter(folder, module, options):
    """The address of a server on loopback. It needs the fixture `jupyter_folders`."""
    options = f"""--no-browser --allow-root --ip=127.0.0.1 --port=0 --IdentityProvider.token={TOKEN}
        {options}"""
    command = [sys.executable, "-m", module, *options.split()]
    with start(command, cwd=folder, stdout=None, stderr=None) as process:
        try:
            note = Path(os.environ["JUPYTER_RUNTIME_DIR"], f"jpserver-{process.pid}.json")
            yield json.loads(eventually(lambda: note.exists() and note.read_text(), module))["url"]
        finally:
            process.terminate()


def execute(client, code, metadata):
    """Runs a cell, and returns what it has sent by its end."""
    request = client.session.msg("execute_request", {"code": code, "silent": False})
    request["metadata"] |= metadata
    client.shell_channel.send(request)
    messages = [client.get_iopub_msg(PATIENCE)]
    while (
        messages[-1]["content"].get("execution_state") != "idle"
        or messages[-1]["parent_header"].get("msg_id") != request["msg_id"]
    ):
        messages.append(client.get_iopub_msg(PATIENCE))
    reply = client.get_shell_msg(PATIENCE)["content"]
    assert reply["status"] == "ok", reply
    return messages


def pictures(messages, kind):
    bundles = [each["content"]["data"] for each in messages if each["msg_type"] == kind]
    return [decode(base64.b64decode(b["image/png"])) for b in bundles if "image/png" in b]
