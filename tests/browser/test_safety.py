"""Who gets in, and what a client cannot do to the program. It runs under the sanitizers too."""

import contextlib
import os
import random
import re
import socket
import struct
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from remote import PATIENCE, Client, eventually, program, serving, start
from websockets import ConnectionClosed, InvalidStatus

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served"), "field.npy", "--serve") as process:
        yield process


def dial(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), PATIENCE)


def ask(link, url, target="/?{query}", method="GET", **headers):
    """Returns the response's status."""
    parts = urlsplit(url)
    lines = [f"{method} {target.format(query=parts.query)} HTTP/1.1"]
    lines += [f"{name}: {value}" for name, value in ({"Host": parts.netloc} | headers).items()]
    link.sendall("\r\n".join([*lines, "", ""]).encode())
    head = b""
    while b"\r\n\r\n" not in head:
        head += (more := link.recv(4096))
        assert more
    return int(head.split()[1])


def status(url, *arguments, **headers):
    with dial(url) as link:
        return ask(link, url, *arguments, **headers)


def frame(text):
    """A client's WebSocket message, with a mask of zeros."""
    return bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text.encode()


def works(server):
    with Client(server.url, (64, 48)) as client:
        return client.picture().pixels.shape == (48, 64, 3)


def descriptors(server):
    return len(os.listdir(f"/proc/{server.pid}/fd"))


@contextlib.contextmanager
def growing_by_less_than(server, limit):
    """In kilobytes. A sanitizer's own memory grows with the work, so there it is not looked at."""

    def kilobytes():
        status = Path(f"/proc/{server.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1])

    before = kilobytes()
    yield
    if not os.environ.get("LIGHTWELL_SANITIZERS"):
        assert kilobytes() - before < limit


@pytest.mark.parametrize(("kind", "welcome"), [({}, 200), (UPGRADE, 101)], ids=["page", "socket"])
def test_token_host_and_origin(server, kind, welcome):
    url, query = server.url, urlsplit(server.url).query
    assert status(url, **kind) == welcome
    for wrong in ["/", "/?token=", f"/?{query[:-1]}", f"/?{query}0", f"/?x{query}", "/other"]:
        assert status(url, wrong, **kind) == 403
    for forwarded in ["localhost:9000", "LOCALHOST", "[::1]:80", "127.0.0.1:1"]:
        assert status(url, Host=forwarded, Origin=f"http://{forwarded}", **kind) == welcome
    for host in ["other.invalid", "localhost.invalid:80", "127.0.0.1.invalid", "192.0.2.1", ""]:
        assert status(url, Host=host, Origin=f"http://{host}", **kind) == 403
    for origin in ["http://other.invalid", "null", "http://127.0.0.1:1", ""]:
        assert status(url, Origin=origin, **kind) == 403


@pytest.mark.parametrize(("kind", "welcome"), [({}, 200), (UPGRADE, 101)], ids=["page", "socket"])
def test_the_names_of_a_proxy(tmp_path, monkeypatch, kind, welcome):
    monkeypatch.setenv("LIGHTWELL_ALLOWED_HOSTS", "third.test, 192.0.2.1,")
    options = "--allowed-hosts=Hub.test,[2001:db8::1]", "--set=server.allowed_hosts=second.test"
    with serving(tmp_path, "field.npy", "--serve", *options) as server:
        url = server.url
        for host in ["HUB.test:8000", "second.test", "third.test", "192.0.2.1", "[2001:db8::1]:80"]:
            assert status(url, Host=host, Origin=f"https://{host}", **kind) == welcome
            assert status(url, Origin=f"https://{host}", **kind) == welcome
            assert status(url, "/user/name/?{query}", Host=host, **kind) == welcome
            assert status(url, "/field.npy?{query}", Host=host, **kind) == 404
            assert status(url, "/", Host=host, **kind) == 403
        for other in ["other.invalid", "a.hub.test", "hub.test.invalid", "192.0.2.2", ""]:
            assert status(url, Host=other, **kind) == 403
            assert status(url, Host="hub.test", Origin=f"https://{other}", **kind) == 403
        assert status(url, "/user/name/?{query}", **kind) == 404


def test_it_serves_no_file_and_writes_none(server):
    for path in ["/field.npy", "/../field.npy", "/%2e%2e/field.npy", "//field.npy"]:
        assert status(server.url, path + "?{query}") == 404
    assert status(server.url, "/?{query}", "PUT") == 400
    with Client(server.url, (64, 48)) as client:
        for request in ("save", "key s 0"):
            client.say(request)
            assert client.receive().kind == "file"
    assert os.listdir(f"/proc/{server.pid}/cwd") == ["field.npy"]


def test_it_listens_on_loopback_unless_told_and_then_warns(server):
    def addresses(url):
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        port = f":{urlsplit(url).port:04X}"
        return [row[1][:8] for row in rows if row[1].endswith(port) and row[3] == "0A"]

    assert addresses(server.url) == ["0100007F"]
    command = [program(), "show", "field.npy", "--device=cpu", "--serve", "--host=0.0.0.0"]
    with start(command, cwd=f"/proc/{server.pid}/cwd") as exposed:
        try:
            url = exposed.stdout.readline().split()[1]
            assert addresses(url) == ["00000000"]
            assert [status(url), status(url, Host="192.0.2.1:80")] == [200, 200]
            assert [status(url, "/"), status(url, Host="other.invalid")] == [403, 403]
        finally:
            exposed.terminate()
        assert re.search("warning: .*other machines can connect", exposed.stderr.read())


def test_a_port_in_use_is_an_error(server):
    port = urlsplit(server.url).port
    command = [program(), "show", "field.npy", "--serve", str(port)]
    result = subprocess.run(command, cwd=f"/proc/{server.pid}/cwd", capture_output=True, text=True)
    assert result.returncode == 1
    assert re.fullmatch(f"lightwell: cannot listen on port {port} .*in use.*\n", result.stderr)


@pytest.mark.parametrize(
    ("message", "code", "reason"),
    [
        *[
            (text, 1008, "malformed")
            for text in [
                *["", " ", "dance", "ready now", "save /tmp/mine.png", "size 0 5 1", "size 5 5"],
                *["size 5 5 nan", "size 5 5 1e9", "size 99999999999999999999 5 1", "press 1 0"],
                *["press 4 0 0 0", "move 0 0 inf 0", "move 0 8", "scroll 1e308 0 0 0", "key \0 0"],
                f"key {'x' * 17} 0",
            ]
        ],
        ("size 8193 1 1", 1008, "limit of 8192"),
        ("size 8192 8192 1", 1008, "2^24"),
        (b"ready", 1008, "must be text"),
        pytest.param("x" * 257, 1009, "", id="long"),
    ],
)
def test_a_bad_message_ends_only_its_own_connection(server, message, code, reason):
    with Client(server.url) as client, pytest.raises(ConnectionClosed) as closed:
        client.say(message)
        client.receive()
    assert closed.value.rcvd.code == code and reason in closed.value.rcvd.reason
    assert works(server)


def test_bad_bytes_and_vast_claims(server):
    noise = random.Random(8)
    vast = bytes([0x81, 0xFF]) + struct.pack(">Q", 2**40) + bytes(4)
    for is_upgraded in (False, True):
        for data in [vast, b"GET /" + b"a" * 40000, *(noise.randbytes(300) for _ in range(20))]:
            with dial(server.url) as link, contextlib.suppress(ConnectionError):
                assert not is_upgraded or ask(link, server.url, **UPGRADE) == 101
                link.sendall(data)
                if data is vast and is_upgraded:
                    assert link.recv(4) == b"\x88\x02" + struct.pack(">H", 1009)
                with contextlib.suppress(OSError):  # The server may have closed it already.
                    link.shutdown(socket.SHUT_WR)
                while link.recv(4096):
                    pass
    assert status(server.url, Cookie="a" * 40000) == 400
    assert works(server)


def test_odd_but_legal_input_does_no_harm(server):
    noise = random.Random(3)

    def place():
        return " ".join(str(noise.choice([-100, 0, 0.3, 0.5, 0.6, 1, 100])) for _ in "xy")

    with Client(server.url) as client:
        for size in ["1 1 8", "300 200 0.25", "8192 2 1", "2 8192 8", "200 150 1"]:
            client.say(f"size {size}")
            client.picture()
            for _ in range(100):
                verb = noise.choice(["press 1", "press 2", "release 1", "release 2", "move 0"])
                other = noise.choice(["scroll 32", "scroll -32", "key h", "key c", "key é"])
                client.say(f"{verb} 0 {place()}", f"{other} 0 {place()}")
        client.say("key r 0")
    assert works(server)


def test_a_client_that_talks_too_fast_is_closed(server):
    with dial(server.url) as link:
        assert ask(link, server.url, **UPGRADE) == 101
        link.sendall(frame("move 0 0") * 30000)
        assert b"limit of 1000 messages a second" in link.recv(200)


def test_fifty_clients_and_the_limit(server):
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(Client(server.url, (64, 48))) for _ in range(50)]
        assert len({client.picture("png").data for client in clients}) == 1
        for _ in range(14):
            stack.enter_context(Client(server.url))
        with pytest.raises(InvalidStatus, match="503"):
            Client(server.url)
    eventually(lambda: status(server.url) == 200)


def test_connections_that_say_nothing_lock_nobody_out(server):
    before = descriptors(server)
    with contextlib.ExitStack() as stack:
        for _ in range(300):
            stack.enter_context(dial(server.url))
        assert works(server)
        assert descriptors(server) <= before + 140
    eventually(lambda: descriptors(server) <= before)


def test_a_client_that_never_reads_builds_no_queue(server):
    with socket.socket() as deaf, Client(server.url, (800, 600)) as client:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", urlsplit(server.url).port))
        assert ask(deaf, server.url, **UPGRADE) == 101

        def play(frames):
            sent = 0
            for _ in range(frames):
                deaf.sendall(frame("ready"))
                client.say("key c 0")
                sent += len(client.picture("jpeg").data)
            return sent

        play(10)
        client.picture("png")
        with growing_by_less_than(server, 4000):
            # The system's own buffers take the first 4 MB or so.
            assert play(250) > 10e6


def test_a_thousand_visits_leave_nothing_behind(server):
    def visit(times):
        for index in range(times):
            with dial(server.url) as link:
                assert ask(link, server.url, **UPGRADE) == 101
                link.sendall(frame("size 64 48 1") + frame("press 1 0 0.5 0.5") + frame("ready"))
                if index % 2:  # It ends with a reset.
                    link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        assert works(server)

    visit(100)
    before = descriptors(server)
    with growing_by_less_than(server, 1000):
        visit(1000)
        eventually(lambda: descriptors(server) <= before)
