"""Views that share a port and a page."""

import contextlib
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import lightwell as lw
import pytest
from pages import HEIGHT, WIDTH, comes_to_show
from playwright.sync_api import expect
from remote import PATIENCE, TOKEN, Client, distance, eventually, python, waves
from websockets import ConnectionClosed, InvalidStatus

expect.set_options(timeout=30000)
TABS = 32


@pytest.fixture
def show():
    """Shows a field in the browser, at the size that it has under a row of tabs."""
    with contextlib.ExitStack() as views:

        def open_view(name, phase=0, **options):
            options |= {"size": (WIDTH, HEIGHT - TABS), "where": "browser", "name": name}
            return views.enter_context(lw.show(waves(phase), **options))

        yield open_view


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def serves(url, view):
    with Client(url, view.figure.size) as client:
        return distance(client.picture("png").pixels, view.figure.render().numpy()) == 0


def chosen(page):
    return page.get_by_role("tab", selected=True)


def test_views_print_their_tabs_of_one_port_which_the_last_frees(show, capsys):
    first, second = show("a"), show("b", 1)
    assert isinstance(first, lw.Server) and first.port == second.port
    assert serves(first.url, first) and serves(second.url, second)
    with first.figure.serve(quiet=True) as own:
        assert own.port != first.port
    with Client(first.url) as leaving, Client(second.url) as staying:
        eventually(lambda: (first.clients, second.clients) == (1, 1))
        first.close()
        with pytest.raises(ConnectionClosed):
            leaving.receive()
        assert staying.picture().kind == "jpeg"
    third = show("c", 2)
    assert third.port == first.port and serves(third.url, third)
    opening, tunnel, *later = capsys.readouterr().out.splitlines()
    assert opening == f"Open {first.url}" and f"ssh -N -L {first.port}:" in tunnel
    assert later == [f"Open {second.url}", f"Open {third.url}"]

    second.close()
    for closed in (first, second):
        with pytest.raises(InvalidStatus, match="404"):
            Client(closed.url)
    third.close()
    socket.create_server(("127.0.0.1", first.port)).close()
    again = show("d")
    assert capsys.readouterr().out.startswith(f"Open {again.url}\n")


def test_a_quiet_view_leaves_the_announcement_to_the_next(show, capsys):
    with lw.Figure().serve(quiet=True, shares_port=True) as quiet:
        loud = show("loud")
        opening, tunnel = capsys.readouterr().out.splitlines()
        assert loud.port == quiet.port and opening == f"Open {loud.url}" and "ssh -N" in tunnel


def test_a_port_that_is_asked_for_is_the_one_used(show, capsys, monkeypatch):
    anywhere = show("anywhere")
    fixed = show("fixed", 1, port=(port := free_port()))
    assert fixed.port == port != anywhere.port and serves(fixed.url, fixed)
    assert (show("same", port=port).port, show("any").port) == (port, anywhere.port)
    assert capsys.readouterr().out.count("ssh -N") == 2
    with (
        lw.Figure().serve(quiet=True) as own,
        pytest.raises(lw.UnavailableError, match="in use"),
    ):
        show("late", port=own.port)
    for elsewhere in ({"where": "window"}, {"where": "notebook"}, {"headless": True}):
        with pytest.raises(lw.ArgumentError, match="a port is for a view in a browser"):
            lw.Figure().show(port=port, **elsewhere)
    monkeypatch.setenv("DISPLAY", "none")
    with lw.Figure().show(port=port) as implied:
        assert implied.port == port


@pytest.mark.parametrize(
    "wish", [{"token": TOKEN}, {"host": "127.0.0.2"}, {"allowed_hosts": "hub.test"}], ids=str
)
def test_a_view_joins_no_page_that_lets_in_other_people(show, wish):
    usual = show("usual")
    with (
        lw.Figure().serve(shares_port=True, **wish) as other,
        lw.Figure().serve(shares_port=True, **wish) as alike,
    ):
        assert other.url.partition("?")[0] == alike.url.partition("?")[0]
        assert other.url.partition("token=")[2] != usual.url.partition("token=")[2]


def test_a_tab_needs_the_token_and_a_number(show):
    show("a")
    address, _, token = show("b").url.partition("&")
    for wrong, status in [
        (address, 403),
        (f"{address}&tabs=1", 403),
        *((f"{address[:-1]}{number}&{token}", 404) for number in ("", "x", "-1", "9" * 30)),
    ]:
        with pytest.raises(InvalidStatus, match=str(status)):
            Client(wrong)


def test_the_limits_on_tabs_and_names(show):
    with pytest.raises(lw.Error, match="at most 256 bytes, and this one has 257"):
        show("x" * 257)
    with pytest.raises(lw.ArgumentError, match="null character"):
        show("a\0b")
    with contextlib.ExitStack() as stack:
        figure = lw.Figure()
        ports = [stack.enter_context(figure.show(where="browser")).port for _ in range(65)]
        assert set(ports[:64]) == {ports[0]} != {ports[64]}
        with pytest.raises(lw.Error, match="limit of 64 tabs"):
            figure.show(port=ports[0])


def test_threads_that_open_and_close_views_on_one_port():
    port = free_port()

    def come_and_go(_):
        for _ in range(10):
            with lw.Figure((32, 32)).show(port=port) as view, Client(view.url) as client:
                assert client.picture().pixels.shape == (32, 32, 3)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(come_and_go, range(4)))


def test_a_forked_child_has_a_page_of_its_own():
    code = """
        import os, sys, urllib.request, warnings, lightwell as lw
        warnings.simplefilter("ignore", DeprecationWarning)
        parent = lw.Figure().show(where="browser")
        if os.fork() == 0:
            child = lw.Figure().show(where="browser")
            parent.close()
            sys.exit(child.port == parent.port)
        assert os.wait()[1] == 0
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert direct.open(parent.url).status == 200
        assert lw.Figure().show(where="browser").port == parent.port
        assert len(os.listdir(os.environ["LIGHTWELL_RUNTIME_DIR"])) == 4
    """
    result = subprocess.run(python(code), capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stderr, result.stdout.count("ssh -N")) == (0, "", 2)


def test_tabs_come_and_go_and_only_the_one_on_show_is_watched(show, visit):
    first = show("first")
    page = visit(first.url)
    tabs = page.get_by_role("tab")
    expect(tabs).to_have_count(0)
    expect(page.locator("canvas")).to_have_attribute("height", str(HEIGHT))

    second, third, keys = show("second", 1), show("third", 2), []
    second.figure.on_key(keys.append)
    expect(tabs).to_have_text(["first", "second", "third"])
    expect(chosen(page)).to_have_text("first")
    comes_to_show(page, first.figure)
    assert [(view.clients, view.frames) for view in (second, third)] == [(0, 0), (0, 0)]

    tabs.nth(1).click()
    comes_to_show(page, second.figure)
    eventually(lambda: (first.clients, second.clients) == (0, 1))
    page.keyboard.press("x")
    eventually(lambda: keys)
    frames = first.frames
    first.update(waves(3))
    assert first.flush() and first.frames == frames

    page.reload()
    expect(chosen(page)).to_have_text("second")
    third.close()
    expect(tabs).to_have_text(["first", "second"])
    second.close()
    expect(tabs).to_have_text(["first"])
    comes_to_show(page, first.figure)
    expect(page.get_by_role("status")).to_have_text("Connected")

    # The page goes back to the name that its user chose.
    reopened = show("second", 4)
    expect(chosen(page)).to_have_text("second")
    comes_to_show(page, reopened.figure)
    chosen(page).focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    comes_to_show(page, first.figure)
    first.close()
    reopened.close()
    expect(page.get_by_role("status")).to_contain_text("Disconnected")


def test_each_url_opens_its_own_tab_and_names_stay_text(show, visit):
    names = ["<img src=x onerror=alert(1)>", '"</script> & é', "two\n3 lines", "same", "same"]
    views = [show(name, phase) for phase, name in enumerate(names)]
    page = visit(views[4].url)
    tabs = page.get_by_role("tab")
    expect(tabs).to_have_text([name.replace("\n", " ") for name in names])
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    comes_to_show(page, views[4].figure)
    for index in (3, 0):
        page.goto(views[index].url)
        expect(tabs.nth(index)).to_have_attribute("aria-selected", "true")
        comes_to_show(page, views[index].figure)

    # No picture shows under another view's tab, however fast the user is.
    canvas = page.evaluate("""() => {
        document.querySelectorAll("[role=tab]").forEach((tab) => tab.click());
        return [...document.querySelectorAll("canvas")].map((each) => each.dataset.kind ?? "blank");
    }""")
    assert canvas == ["blank"]
    comes_to_show(page, views[4].figure)
    eventually(lambda: [view.clients for view in views] == [0, 0, 0, 0, 1])


def test_the_printed_address_outlives_its_view_and_names_the_one_that_it_shows(show, visit):
    first, second = show("first"), show("second", 1)
    first.close()
    page = visit(first.url)
    expect(chosen(page)).to_have_text("second")
    comes_to_show(page, second.figure)


def test_a_page_finds_its_tab_in_a_restarted_program(show, visit, monkeypatch):
    monkeypatch.setenv("LIGHTWELL_TOKEN", TOKEN)
    views = show("loss"), show("batch", 1)
    page = visit(views[1].url)
    for view in reversed(views):
        view.close()
    show("loss", port=views[0].port)
    expect(page.get_by_role("tab")).to_have_text(["loss"])
    batch = show("batch", 2)
    comes_to_show(page, batch.figure)
