"""Panels, updates, serving and recording through the C library, against Python's pictures."""

import ctypes
import struct
import urllib.request

import lightwell as lw
import pytest
from front_ends import SIZE, C, c_array, c_named, c_options, read_png
from support import noise, same

U, V = noise((20, 30)), noise((20, 30), seed=1)
INVALID_ARGUMENT, INVALID_HANDLE, INVALID_OPERATION = "^1: ", "^2: ", "^7: "


@pytest.fixture
def c():
    return C()


def test_a_dashboard_follows_its_updates(c, tmp_path):
    ours = c.figure(size=(700, 300), columns=2)
    left = c.make("figure_panel", ours, 0, 0, c_named({"title": "flow", "aspect": "auto"}))
    settings = {"xlabel": "u", "ylabel": "count", "yscale": "log", "legend": "upper left"}
    right = c.make("figure_panel", ours, 0, 1, c_named(settings))
    c.make("figure_panel", ours, 0, 0, c_named({"colorbar_label": "speed"}))
    arrows = c.plot(left, "arrows", noise((4, 4, 2)), cmap="magma")
    bars = c.plot(right, "histogram", V[0], label="u")
    text = c.make("figure_text", left, b"start", None)
    c.call("arrows_update", arrows, c_array(U), c_array(V))
    c.call("histogram_update", bars, c_array(U))
    c.call("text_update", text, b"step 2")
    c.call("figure_set_title", ours, b"whole")
    c.call("figure_set_title", right, b"part")
    c.call("figure_set_limits", right, (ctypes.c_double * 2)(-5, 5), None)

    figure = lw.Figure((700, 300), columns=2, title="whole")
    left, right = figure[0, 0], figure[0, 1]
    left.arrows(U, V, cmap="magma")
    left.text("step 2")
    left.set_title("flow")
    left.set_aspect("auto")
    left.set_colorbar_label("speed")
    right.histogram(U, label="u")
    right.set_title("part")
    right.set_xlabel("u")
    right.set_ylabel("count")
    right.set_yscale("log")
    right.legend("upper left")
    right.limits((-5, 5))
    same(c.picture(ours, tmp_path), figure.render().numpy())


def test_updates_in_a_hold_show_when_it_is_released(c, tmp_path):
    ours = c.figure()
    image = c.plot(ours, "image", U)
    text = c.make("figure_text", ours, b"step 1", None)
    before = c.picture(ours, tmp_path)
    outer, inner = c.make("figure_hold", ours), c.make("figure_hold", ours)
    c.call("image_update", image, c_array(V))
    c.call("text_update", text, b"step 2")
    c.call("handle_release", outer)
    same(c.picture(ours, tmp_path), before)
    c.call("handle_release", inner)

    figure = lw.Figure(SIZE)
    figure.image(V)
    figure.text("step 2")
    same(c.picture(ours, tmp_path), figure.render().numpy())


def test_it_records(c, tmp_path):
    ours = c.figure()
    image = c.plot(ours, "image", U)
    recorder = c.make("recorder_open", ours, bytes(tmp_path / "run.png"), ctypes.c_double(0))
    for field in U, V:
        c.call("image_update", image, c_array(field))
        c.call("recorder_add_frame", recorder)
    c.call("recorder_close", recorder)
    with pytest.raises(RuntimeError, match=INVALID_OPERATION):
        c.call("recorder_add_frame", recorder)
    for field, path in zip((U, V), sorted(tmp_path.iterdir()), strict=True):
        figure = lw.Figure(SIZE)
        figure.image(field)
        same(read_png(path), figure.render().numpy())


def test_it_serves_until_the_handle_is_released(c, capfd):
    ours = c.figure()
    c.plot(ours, "image", U)
    options = {"token": "t" * 16, "quality": 50, "allowed_hosts": "hub.test"}
    viewer = c.make("viewer_serve", ours, c_named(options))
    url = ctypes.c_char_p()
    c.call("viewer_url", viewer, ctypes.byref(url))
    address = url.value.decode()
    assert address.startswith("http://127.0.0.1:") and address.endswith("t" * 16)
    assert address in capfd.readouterr().out
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    proxied = urllib.request.Request(address, headers={"Host": "hub.test"})
    with direct.open(proxied, timeout=30) as page:
        assert b"<html" in page.read().lower()
    c.call("handle_release", viewer)
    with pytest.raises(OSError, match="refused"):
        direct.open(address, timeout=30)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bins": 3}, "`bins`: expected one of the options cmap, vmin"),
        ({"reduce": "sum"}, "`reduce`: expected one of mean, min, max, .*, not 'sum'"),
        ({"vmin": "1,5"}, "a finite number"),
        ({"nan_color": "#12345"}, "#rrggbb"),
        ({"copy": "yes"}, "true, false"),
        ({"cmap": "none"}, "viridis"),
    ],
)
def test_a_bad_option_is_named_and_adds_nothing(c, options, cause, tmp_path):
    ours = c.figure()
    before = c.picture(ours, tmp_path)
    with pytest.raises(RuntimeError, match=f"{INVALID_ARGUMENT}.*{cause}"):
        c.plot(ours, "image", U, **options)
    same(c.picture(ours, tmp_path), before)


@pytest.mark.parametrize("kind", ["line", "histogram"])
def test_a_named_option_overrides_its_field(c, kind, tmp_path):
    named = {"label": "named", "color": "#0000ff"}
    options = c_options(88, named)
    has_color, label = 4, ctypes.create_string_buffer(b"field")
    struct.pack_into("I", options._obj, 4, has_color)
    struct.pack_into("P", options._obj, 32, ctypes.addressof(label))
    struct.pack_into("4B", options._obj, 48, 255, 0, 0, 255)
    ours = c.figure()
    c.make(f"figure_{kind}", ours, *[None] * (kind == "line"), c_array(U[0]), options)
    figure = lw.Figure(SIZE)
    getattr(figure, kind)(U[0], **named)
    same(c.picture(ours, tmp_path), figure.render().numpy())


def test_misuse(c):
    ours = c.figure()
    with pytest.raises(RuntimeError, match=f"{INVALID_ARGUMENT}there is no panel"):
        c.make("figure_panel", ours, 0, 1, None)
    with pytest.raises(RuntimeError, match=f"{INVALID_ARGUMENT}.*NAME=VALUE"):
        c.make("figure_panel", ours, 0, 0, (ctypes.c_char_p * 2)(b"title", None))
    with pytest.raises(RuntimeError, match=f"{INVALID_HANDLE}.*not a histogram"):
        c.call("histogram_update", c.plot(ours, "image", U), c_array(U))
    with pytest.raises(RuntimeError, match=f"{INVALID_OPERATION}.*no address"):
        c.call("viewer_url", c.make("viewer_open", ours, 1), ctypes.byref(ctypes.c_char_p()))


def test_a_viewer_takes_named_options(c):
    ours = c.figure()
    c.call(
        "handle_release", c.make("viewer_open_with", ours, c_named({"headless": True, "fps": 5}))
    )
    with pytest.raises(RuntimeError, match=INVALID_ARGUMENT + ".*budget"):
        c.make("viewer_open_with", ours, c_named({"headless": True, "budget": 2}))
