"""The page behind a real jupyter-server-proxy, which a browser reaches by another name."""

import re

import lightwell as lw
import numpy as np
import pytest
from notebooks import jupyter, shows
from playwright.sync_api import expect
from remote import TOKEN, decode, eventually

pytestmark = pytest.mark.usefixtures("jupyter_folders")
expect.set_options(timeout=30000)

PREFIX = "/user/name/"


@pytest.fixture
def hub(tmp_path):
    """A user's server as JupyterHub starts it: under a prefix, and for any host name."""
    options = f"""--ServerApp.base_url={PREFIX} --ServerApp.allow_remote_access=True
        --ServerApp.jpserver_extensions=jupyter_lsp=False
        --ServerApp.jpserver_extensions=jupyterlab=False"""
    with jupyter(tmp_path, "jupyter_server", options) as address:
        yield address.replace("127.0.0.1", "hub.test")


def through(hub, route, server):
    return f"{hub}{route}/{server.port}/?{server.url.partition('?')[2]}"


def test_a_live_view_behind_the_proxy(chromium, hub, monkeypatch, capsys):
    figure, keys = lw.Figure((320, 240), title="<b>Live</b>"), []
    image = figure.image([[0, 1], [2, 3]])
    figure.on_key(keys.append)
    with chromium.new_context(viewport={"width": 320, "height": 272}) as context:
        page = context.new_page()
        canvas, status = page.locator("canvas"), page.get_by_role("status")
        page.goto(f"{hub}?token={TOKEN}")  # Logs in. Lightwell's own token is another.

        with figure.serve(quiet=True) as server:
            refusal = page.goto(through(hub, "proxy", server))
            assert refusal.status == 403 and "LIGHTWELL_ALLOWED_HOSTS" in refusal.text()

        monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", PREFIX)
        with figure.serve(allowed_hosts=["hub.test"], token=TOKEN[::-1]) as server:
            printed = through(f"https://hub.test{PREFIX}", "proxy", server)
            assert capsys.readouterr().out.endswith(f"Through JupyterHub, open {printed}\n")
            # The second leaves its prefix on the path.
            for step, route in enumerate(["proxy", "proxy/absolute"]):
                page.goto(through(hub, route, server))
                image.update(field := [[3, 2], [1, step]])
                eventually(lambda field=field: shows(canvas, field), "the new picture")
                expect(status).to_have_text("Connected")
                page.keyboard.press("x")
                eventually(lambda step=step: len(keys) == step + 1, "the key")

        # The proxy answers by itself for a program that has ended or that refuses.
        for _ in range(2):
            answer = page.wait_for_event("response")
            assert not answer.ok and "html" in answer.header_value("Content-Type")
        assert status.inner_text() == "Disconnected. Trying again…"
        monkeypatch.setenv("LIGHTWELL_ALLOWED_HOSTS", "hub.test")
        with figure.serve(server.port, quiet=True):
            expect(status).to_contain_text("token is missing or wrong")
        image.update([[0, 5]])
        with figure.serve(server.port, token=TOKEN[::-1], quiet=True):
            eventually(lambda: shows(canvas, [[0, 5]]), "the restarted program")
            expect(status).to_have_text("Connected")


def test_tabs_behind_the_proxy(chromium, hub, monkeypatch):
    monkeypatch.setenv("LIGHTWELL_ALLOWED_HOSTS", "hub.test")
    fields = {"one": [[0, 1], [2, 3]], "two": [[3, 2], [1, 0]]}
    options = {"size": (320, 240), "title": "<b>Live</b>", "where": "browser"}
    with (
        lw.show(fields["one"], name="one", **options),
        lw.show(fields["two"], name="two", **options) as second,
        chromium.new_context(viewport={"width": 320, "height": 304}) as context,
    ):
        page = context.new_page()
        canvas = page.locator("canvas")
        page.goto(f"{hub}?token={TOKEN}")
        for route in ("proxy", "proxy/absolute"):
            page.goto(through(hub, route, second))
            eventually(lambda: shows(canvas, fields["two"]), "the second view")
            page.get_by_role("tab", name="one").click()
            eventually(lambda: shows(canvas, fields["one"]), "the first view")
            page.reload()
            eventually(lambda: shows(canvas, fields["one"]), "the first view again")
            assert page.url.startswith(f"{hub}{route}/{second.port}/?")


def test_a_picture_past_the_proxys_limit_on_a_message(chromium, hub):
    figure = lw.Figure((2000, 2000), bare=True)
    figure.image(noise := np.random.default_rng(0).integers(0, 256, (2000, 2000, 3), "uint8"))
    with (
        figure.serve(allowed_hosts="hub.test", quiet=True) as server,
        chromium.new_context(viewport={"width": 2000, "height": 2032}) as context,
    ):
        page = context.new_page()
        page.goto(f"{hub}?token={TOKEN}")
        page.goto(through(hub, "proxy", server))
        expect(page.locator("canvas")).to_have_attribute("data-kind", "png")
        with page.expect_download() as download:
            page.keyboard.press("s")
        saved = download.value.path().read_bytes()
    assert len(saved) > 10 << 20 and np.array_equal(decode(saved), noise)


@pytest.mark.parametrize(
    "name", ["https://hub.test", "hub.test:8000", "hub.test/", "*", "hüb.test"]
)
def test_what_is_not_a_name_is_refused(name, monkeypatch):
    with pytest.raises(lw.ArgumentError, match=f"allowed_hosts takes names.*{re.escape(name)}"):
        lw.Figure().serve(allowed_hosts=name)
    monkeypatch.setenv("LIGHTWELL_ALLOWED_HOSTS", f"good.test,{name}")
    with pytest.raises(lw.ArgumentError, match="LIGHTWELL_ALLOWED_HOSTS takes names"):
        lw.Figure().serve()
