"""No client that stalls, or that asks for much at once, holds up another."""

import http.client
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest
import requests
import uvicorn

from ladder.services import front, web_process
from scripts.benchmarks.web_stalls import LARGE_FILE, stalled, stalls
from tests.rig import eventually

LARGE = b"x" * 2**23
STALLS = stalls("/large", "/form")


class Application:
    """It echoes a request. One for /wait keeps its thread until it is let go."""

    def __init__(self):
        self.waiting = []
        self.let_go = threading.Event()

    def __call__(self, environ, start_response):
        if environ["PATH_INFO"] == "/wait":
            self.waiting.append(environ)
            self.let_go.wait(30)
        echo = {name: value for name, value in environ.items() if isinstance(value, str)}
        echo["body_length"] = len(environ["wsgi.input"].read())
        start_response("200 OK", [])
        yield LARGE if environ["PATH_INFO"] == "/large" else json.dumps(echo).encode()


@pytest.fixture
def application():
    return Application()


@pytest.fixture
def server(application):
    return uvicorn.Server(web_process.configure(application))


@pytest.fixture
def port(application, server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        eventually(lambda: server.started)
        yield listener.getsockname()[1]
        application.let_go.set()
        server.should_exit = True
        thread.join()


def exchange(port, sent):
    with stalled(port, sent, 1) as [connection], closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return response.status, response.read()


def open_connections():
    return web_process.Connection.open_by_address["127.0.0.1"]


def test_500_stalled_clients_of_five_kinds_keep_nobody_from_the_site_or_the_admin(installation):
    server, site = installation.serve()
    port = int(site.rpartition(":")[2])

    with ExitStack() as stack:
        for sent in stalls(LARGE_FILE, "/admin/login/").values():
            stack.enter_context(stalled(port, sent, 100))

        assert requests.get(f"{site}/api/v1/jobs/", timeout=20).status_code == 200
        assert requests.get(f"{site}/admin/login/", timeout=20).status_code == 200

    assert requests.get(f"{site}{LARGE_FILE}", timeout=20).text.count("SwaggerUIBundle") > 0
    server.kill()  # Its other processes must notice, and end too.

    def is_port_free():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) != 0

    eventually(is_port_free)


@pytest.mark.parametrize("kind", STALLS)
def test_a_stalled_client_is_dropped_in_the_end(port, monkeypatch, kind):
    monkeypatch.setattr(web_process, "PATIENCE_SECONDS", 0.3)
    monkeypatch.setattr(front, "BODY_SECONDS", 0.3)

    with stalled(port, STALLS[kind], 1):
        eventually(open_connections, seconds=10)
        eventually(lambda: not open_connections(), seconds=10)


def test_a_stopping_server_waits_for_no_stalled_client(port, server):
    with stalled(port, STALLS["stops in a body"], 1), stalled(port, STALLS["reads nothing"], 1):
        eventually(lambda: len(server.server_state.tasks) == 2)

        server.should_exit = True

        eventually(lambda: not open_connections(), seconds=web_process.STOP_SECONDS - 2)


def test_an_answer_that_takes_long_to_make_is_no_stall(port, application, monkeypatch):
    monkeypatch.setattr(web_process, "PATIENCE_SECONDS", 0.2)
    threading.Timer(0.5, application.let_go.set).start()

    assert requests.get(f"http://127.0.0.1:{port}/wait", timeout=10).status_code == 200


def test_one_client_gets_only_some_of_the_threads(port, application, settings):
    settings.LADDER_TRUSTED_PROXIES = 1

    def ask(path, address):
        return requests.get(f"http://127.0.0.1:{port}{path}", headers={"X-Forwarded-For": address}, timeout=10)

    with ThreadPoolExecutor(8) as pool:
        greedy = [pool.submit(ask, "/wait", "192.0.2.1") for _ in range(8)]
        eventually(lambda: open_connections() == 8 and len(application.waiting) >= front.THREADS_FOR_A_CLIENT)

        assert ask("/", "192.0.2.2").status_code == 200
        assert len(application.waiting) == front.THREADS_FOR_A_CLIENT
        application.let_go.set()
    assert {one.result().status_code for one in greedy} == {200}


def test_one_address_gets_only_so_many_connections(port, monkeypatch):
    monkeypatch.setattr(web_process, "CONNECTIONS_FOR_AN_ADDRESS", 3)

    with stalled(port, b"", 4) as connections, suppress(ConnectionResetError):
        assert connections[-1].recv(1) == b""
        assert open_connections() == 3


def test_large_bodies_and_answers_arrive_whole(port):
    assert requests.post(f"http://127.0.0.1:{port}/", LARGE, timeout=20).json()["body_length"] == len(LARGE)
    assert requests.get(f"http://127.0.0.1:{port}/large", timeout=20).content == LARGE


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (f"GET /?q={'a' * 4100} HTTP/1.1", 414),
        (f"POST / HTTP/1.1\r\nContent-Length: {front.LARGEST_BODY + 1}", 413),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked", 411),
    ],
    ids=["address", "body", "no length"],
)
def test_a_request_past_a_limit_is_refused_at_once(port, head, status):
    answered, _ = exchange(port, f"{head}\r\nHost: a\r\n\r\n".encode())

    assert answered == status


def test_django_is_given_the_request_as_it_was_meant(port):
    headers = "Host: a\r\nX-Forwarded-For: 192.0.2.1\r\nX-Forwarded-For: 192.0.2.2\r\nX_Forwarded_For: 192.0.2.3"

    _, body = exchange(port, f"GET /a%20b/?city=München HTTP/1.1\r\n{headers}\r\n\r\n".encode())

    environ = json.loads(body)
    assert environ["PATH_INFO"] == "/a b/"
    assert environ["QUERY_STRING"] == "city=M%C3%BCnchen"
    assert environ["REMOTE_ADDR"] == "127.0.0.1"
    assert environ["HTTP_X_FORWARDED_FOR"] == "192.0.2.1,192.0.2.2"
