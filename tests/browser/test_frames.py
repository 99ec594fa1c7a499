"""Which pictures a client gets, and what they cost the program."""

import io
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import lightwell as lw
import numpy as np
import pytest
from PIL import Image
from remote import Client, decode, distance, eventually, python, waves

SIZE = 323, 241


def figure_of(field, **options):
    figure = lw.Figure(SIZE, title="Waves")
    return figure, figure.image(field, **options)


def rendered(figure):
    return figure.render().numpy()[..., :3]


def run(code, **variables):
    options = {"env": os.environ | variables, "capture_output": True, "text": True, "timeout": 100}
    return subprocess.run(python(code), **options)


@pytest.mark.parametrize("copy", [True, False])
def test_a_jpeg_comes_first_and_at_rest_the_exact_picture(put, copy):
    figure, image = figure_of(put(waves()), copy=copy)
    with figure.serve(quiet=True) as server, Client(server.url, SIZE) as client:
        for phase in (1, 2):
            image.update(put(waves(phase)))
            expected = rendered(figure)
            moving, resting = client.picture(), client.picture()
            assert (moving.kind, resting.kind, resting.title) == ("jpeg", "png", "Waves")
            assert 0 < distance(moving.pixels, expected) < 3
            np.testing.assert_array_equal(resting.pixels, expected)
        client.say("ready")
        with pytest.raises(TimeoutError):
            client.receive(0.4)


@pytest.mark.parametrize("size", [(1, 1), (3, 130), (129, 7), (1921, 1081)])
@pytest.mark.parametrize("quality", [89, 100])
def test_a_jpeg_keeps_pure_colours_at_any_size(put, size, quality):
    figure = lw.Figure(size, bare=True)
    image = figure.image(put(np.zeros((1, 1, 3), "uint8")))
    figure.set_aspect("auto")
    with figure.serve(quiet=True, quality=quality) as server, Client(server.url) as client:
        for colour in [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]:
            image.update(put(np.array([[colour]], "uint8")))
            assert distance(rendered(figure), np.full((*size[::-1], 3), colour)) == 0
            assert distance(client.picture("jpeg").pixels, rendered(figure)) <= 1


@pytest.mark.parametrize("quality", [85, 95])
def test_a_jpeg_is_as_close_as_pillows(put, quality):
    figure = lw.Figure(bare=True)
    figure.image(put(np.random.default_rng(0).random((47, 75))), "turbo")
    with figure.serve(quiet=True, quality=quality) as server, Client(server.url) as client:
        ours, theirs = client.picture("jpeg").pixels, io.BytesIO()
    sampling = "4:2:0" if quality < 90 else "4:4:4"
    Image.fromarray(rendered(figure)).save(theirs, "JPEG", quality=quality, subsampling=sampling)
    error = distance(decode(theirs.getvalue()), rendered(figure))
    assert distance(ours, rendered(figure)) == pytest.approx(error, rel=0.1)


def test_only_the_jpeg_leaves_the_gpu_while_the_picture_moves(put):
    fields = [put(waves(phase)) for phase in range(10)]
    figure, image = figure_of(fields[0])
    with figure.serve(quiet=True) as server, Client(server.url, SIZE) as client:
        client.picture("png")
        before, received = lw.counters(), 0
        for field in fields:
            image.update(field)
            server.flush()
            picture = client.picture()
            received += len(picture.data) if picture.kind == "jpeg" else SIZE[0] * SIZE[1] * 4
        moved = lw.counters().host_bytes - before.host_bytes
    assert moved == (0 if figure.device == "cpu" else received)


@pytest.mark.parametrize("put", ["cuda"], indirect=True)
def test_no_frame_is_torn_by_a_busy_stream_or_a_graph_capture(put):
    import torch

    def watch(client):
        pictures = [client.picture("jpeg").pixels for _ in range(40)]
        return {(picture.min(), picture.max()) for picture in pictures}

    field, graph = put(np.zeros((2048, 2048), "float32")), torch.cuda.CUDAGraph()
    figure = lw.Figure((512, 512), bare=True)
    image = figure.image(field, "gray", 0, 1)
    with figure.serve(quiet=True) as server, Client(server.url) as client:
        with torch.cuda.graph(graph):  # nvJPEG starts, and allocates, meanwhile.
            field.neg_().add_(1)
            client.picture()
        with ThreadPoolExecutor(1) as pool, torch.cuda.stream(torch.cuda.Stream()):
            seen = pool.submit(watch, client)
            while not seen.done():
                graph.replay()
                if server.due:
                    image.update(field)
    assert seen.result() == {(0, 0), (255, 255)}


def test_without_nvjpeg_a_gpu_frame_is_copied_with_a_warning(put, monkeypatch, capfd):
    monkeypatch.setenv("LIGHTWELL_NVJPEG", "/no/such/libnvjpeg.so")
    figure, _ = figure_of(put(waves()))
    is_on_gpu, before = figure.device != "cpu", lw.counters().host_bytes
    with figure.serve(quiet=True) as server, Client(server.url, SIZE) as client:
        picture = client.picture("jpeg")
    assert lw.counters().host_bytes - before == SIZE[0] * SIZE[1] * 4 * is_on_gpu
    assert distance(picture.pixels, rendered(figure)) < 3
    assert capfd.readouterr().err.count("copied to the CPU") == is_on_gpu
    monkeypatch.setenv("LIGHTWELL_STRICT", "1")
    with figure.serve(quiet=True) as server, Client(server.url, SIZE) as client:
        client.say("ready")
        if is_on_gpu:
            with pytest.raises(lw.UnavailableError, match="LIGHTWELL_STRICT"):
                server.wait(30)
        else:
            assert client.receive().kind == "jpeg"


def test_nothing_is_drawn_for_nobody_and_a_late_client_sees_the_latest(put):
    figure, image = figure_of(put(waves()))
    with figure.serve(quiet=True) as server:
        with Client(server.url, SIZE):  # It never says that it is ready.
            updates, start = 0, time.monotonic()
            while time.monotonic() < start + 1.2:
                if server.due:
                    updates += 1
                    server.update(put(waves(updates)))
            assert server.flush() and (server.frames, server.clients) == (0, 1)
            assert 1 <= updates <= 3
        for phase in (5, 6):
            image.update(put(waves(phase)))
            expected = rendered(figure)
            assert server.flush() and server.flush()  # The frame loop has gone round.
            with Client(server.url) as client:
                assert distance(client.picture().pixels, expected) < 3


def test_a_slow_client_gets_the_latest_picture_and_holds_nobody_up():
    figure, image = figure_of(waves())
    with figure.serve(quiet=True) as server, Client(server.url) as slow, Client(server.url) as fast:
        slow.say("ready", "ready")
        for phase in range(12):
            image.update(waves(phase))
            expected = rendered(figure)
            while distance(fast.picture().pixels, expected) > 3:
                pass
        fast.picture("png")
        slow.receive(), slow.receive()
        np.testing.assert_array_equal(slow.picture().pixels, rendered(figure))


def test_input_reaches_handlers_in_data_coordinates_whatever_else_is_drawn(put):
    figure, seen = lw.Figure((50, 50), bare=True), []
    figure.image(put(waves(shape=(100, 200))))
    figure.on_mouse(lambda event: seen.append(event) or True)
    figure.on_key(lambda event: seen.append(event) or event.key == "space")
    with figure.serve(quiet=True) as server:
        with Client(server.url, (400, 200)) as client:
            client.picture()
            figure.render()  # At another size, as a recording would.
            client.say("press 2 5 0.25 0.5", "key space 2 0.5 0.25", "key q 0", "key escape 0")
            eventually(lambda: len(seen) == 4)
        eventually(lambda: len(seen) == 5, "the release of a client that has gone")
        assert server.is_open and not figure.is_paused
    assert seen[0] == ("press", "right", 0, 49.5, 49.5, (0, 0), True, False, True)
    assert seen[1] == ("space", 99.5, 24.5, (0, 0), False, True, False)
    assert seen[4][:6] == ("release", "right", 0, 49.5, 49.5, (0, 0))


def test_each_key_that_a_client_pressed_is_released_once():
    (figure, _), seen = figure_of(waves()), []
    figure.on_key(lambda event: seen.append(f"+{event.key}"))
    figure.on_key_release(lambda event: seen.append(f"-{event.key}"))
    with figure.serve(quiet=True) as server:
        with Client(server.url) as client:
            client.say("key a 0", "key b 0", "keyup x 0", "keyup a 0", "keyup a 0", "key d 0")
            eventually(lambda: "+d" in seen)
        eventually(lambda: "-d" in seen, "the releases of a client that has gone")
    assert seen == ["+a", "+b", "-a", "+d", "-b", "-d"]


def test_a_client_that_stalls_in_a_drag_gives_up_the_mouse():
    (figure, _), seen = figure_of(waves()), []
    figure.on_mouse(lambda event: seen.append(event[:2]) or True)
    with figure.serve(quiet=True) as server, Client(server.url) as lost, Client(server.url) as new:
        start = time.monotonic()
        lost.say("press 2 0 0.5 0.5")
        eventually(lambda: seen)
        eventually(lambda: new.say("press 1 0 0.4 0.4") or len(seen) > 1, "the mouse")
        assert time.monotonic() - start >= 1, "a drag that is under way keeps it"
        eventually(lambda: len(seen) > 2)
        assert seen[:3] == [("press", "right"), ("release", "right"), ("press", "left")]


def test_the_value_under_the_cursor_shows_and_a_saved_picture_has_no_marks(put):
    figure, _ = figure_of(put(waves()))
    with figure.serve(quiet=True) as server, Client(server.url, SIZE) as client:
        client.picture()
        client.say("move 0 0 0.4 0.5")
        changed = (client.picture("png").pixels != rendered(figure)).any(axis=2)
        assert 8 <= changed.any(axis=1).sum() <= 30, "one line of text"
        client.say("key s 0")
        saved = client.receive()
        assert saved.kind == "file"
        np.testing.assert_array_equal(saved.pixels, rendered(figure))


def test_a_pause_holds_the_data_until_the_last_client_has_left():
    figure, image = figure_of(waves())
    with figure.serve(quiet=True) as server:
        with Client(server.url, SIZE) as client:
            held = client.picture("png").pixels
            client.say("key space 0")
            eventually(lambda: figure.is_paused)
            image.update(waves(2))
            np.testing.assert_array_equal(client.picture("png").pixels[40:], held[40:])
            assert not server.due
        eventually(lambda: not figure.is_paused)


def test_the_size_follows_the_client_that_last_gave_one():
    with figure_of(waves())[0].serve(quiet=True) as server, Client(server.url, (200, 100)) as first:
        assert first.picture().pixels.shape == (100, 200, 3)
        with Client(server.url, (90, 150)) as second:
            assert second.picture().pixels.shape == (150, 90, 3)
            assert first.picture().pixels.shape == (150, 90, 3)
        eventually(lambda: first.picture().pixels.shape == (100, 200, 3))


def test_refusals(monkeypatch):
    figure = lw.Figure()
    with figure.serve(quiet=True) as first, figure.serve(quiet=True) as second:
        assert first.url.partition("?")[2] != second.url.partition("?")[2]
        with pytest.raises(lw.UnavailableError, match=f"port {first.port} .* in use"):
            figure.serve(first.port)
    for options, words in [
        ({"port": 65536}, "port"),
        ({"host": ""}, "cannot listen"),
        ({"quality": 0}, "quality"),
        ({"token": "short"}, "token"),
        ({"token": "sixteen letters & more"}, "token"),
    ]:
        with pytest.raises(lw.ArgumentError, match=words):
            figure.serve(**options)
    with pytest.raises(lw.ArgumentError, match="where must be one of"):
        figure.show(where="television")
    with pytest.raises(lw.UnavailableError, match="not the kernel of a notebook"):
        figure.show(where="notebook")
    monkeypatch.setenv("DISPLAY", "not a display")
    with pytest.warns(lw.FallbackWarning, match="shown in a browser"), figure.show() as view:
        assert isinstance(view, lw.Server)


def test_with_no_display_show_serves_and_loads_no_graphics_library():
    result = run(f"""
        import sys, lightwell as lw
        assert not {{"anywidget", "IPython", "socket"}} & set(sys.modules)
        sys.path.append({os.path.dirname(__file__)!r})
        from remote import Client
        view = lw.show([[0, 1]])
        with Client(view.url) as client:
            client.picture()
        print(open("/proc/self/maps").read())
    """)
    assert (result.returncode, result.stderr) == (0, "")
    address = r"Open http://127\.0\.0\.1:(\d+)/\?token=[0-9a-f]{32}\n"
    assert re.match(address + r".* ssh -N -L \1:127\.0\.0\.1:\1 \S+\n", result.stdout)
    assert not re.search("libGL|libEGL|libOpenGL|glfw", result.stdout)


@pytest.mark.parametrize("leave", ["os._exit", "sys.exit"])
def test_a_forked_child_leaves_the_server_alone(leave):
    result = run(f"""
        import os, signal, sys, warnings, lightwell as lw
        warnings.simplefilter("ignore", DeprecationWarning)
        sys.path.append({os.path.dirname(__file__)!r})
        from remote import Client
        from websockets import ConnectionClosed
        server = lw.show([[0, 1]], size=(64, 48))
        client = Client(server.url)
        for step in range(4):
            server.update([[step, 0]])
            if os.fork() == 0:
                signal.alarm(20)
                server.close()
                {leave}(7 if not server.is_open and server.wait() and not server.clients else 1)
            assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
            client.picture()

        # A child that stays has a copy of every socket.
        reader, writer = os.pipe()
        if os.fork() == 0:
            os.close(writer)
            os._exit(len(os.read(reader, 1)))
        server.close()
        try:
            while client.receive(20):
                pass
        except ConnectionClosed:
            server.figure.serve(server.port, quiet=True)
            print("the port is free")
    """)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith("the port is free\n")


def test_a_slow_link_gets_smaller_moving_frames_and_a_whole_one_at_rest():
    fields = np.random.default_rng(0).random((2, 240, 320))
    figure = lw.Figure((320, 240), bare=True)
    figure.image(fields[0])
    with figure.serve(quiet=True, budget=1) as server, Client(server.url, (320, 240)) as client:
        client.say("report", "ready", "ready")
        sizes = []

        def carry_one():
            while (picture := client.receive()).kind == "status":
                pass
            sizes.append(len(picture.data))
            for step in range(len(picture.data) // 1500):
                server.update(fields[step % 2])
                time.sleep(0.005)
            client.say("ready")
            return picture.pixels.shape == (120, 160, 3)

        deadline = time.monotonic() + 60
        while not carry_one():
            assert time.monotonic() < deadline
        assert sizes[-1] < sizes[-2] < sizes[0] / 2
        while (picture := client.picture()).kind != "png":
            pass
        assert distance(picture.pixels, rendered(figure)) == 0
