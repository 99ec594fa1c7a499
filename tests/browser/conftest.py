import os
import re
import shutil
import sys

import pytest

pytest.register_assert_rewrite("notebooks", "remote")

for name in ("DISPLAY", "WAYLAND_DISPLAY", "LIGHTWELL_TOKEN", "LIGHTWELL_ALLOWED_HOSTS"):
    os.environ.pop(name, None)


@pytest.fixture
def jupyter_folders(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture(params=["cpu", "cuda"])
def put(request):
    """Moves a NumPy array to the device."""
    if request.param == "cpu":
        return lambda array: array
    from lightwell import _native

    if _native.best_device() < 0:
        is_required = os.environ.get("LIGHTWELL_REQUIRE_GPU") == "1"
        (pytest.fail if is_required else pytest.skip)("needs a GPU")
    import torch

    return lambda array: torch.from_numpy(array).cuda()


@pytest.fixture(scope="session")
def chromium():
    if not (path := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # It can reach nothing but this machine, for which hub.test is another name.
        rules = "MAP hub.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        options = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules={rules}"]
        browser = playwright.chromium.launch(executable_path=path, args=options)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a page that must raise no error, and ask no other server for anything."""
    from pages import BAR, HEIGHT, WIDTH
    from playwright.sync_api import expect

    contexts, errors = [], []

    def open_page(url, **options):
        viewport = {"width": WIDTH, "height": HEIGHT + BAR}
        contexts.append(chromium.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: errors.append(dialog))
        own = url.partition("?")[0], "blob:", "data:"
        page.on("request", lambda asked: asked.url.startswith(own) or errors.append(asked.url))
        page.goto(url)
        expect(page.locator("canvas")).to_have_attribute("data-kind", re.compile("."))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
