import os
import shutil

import pytest

pytest.register_assert_rewrite("remote")

for name in ("DISPLAY", "WAYLAND_DISPLAY", "LIGHTWELL_TOKEN"):
    os.environ.pop(name, None)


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
        # It can reach nothing but this machine.
        options = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=path, args=options)
        yield browser
        browser.close()
