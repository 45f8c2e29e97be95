"""Clients that open a connection to a server on loopback, and then keep it waiting."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

LARGE_FILE = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"  # Some 1.5 MB.
SMALLEST_BUFFER = 1024  # Or the system would take a whole answer in the client's place.


def stalls(large_path: str, form_path: str) -> dict[str, bytes]:
    """What each kind of client sends before it stops. None of them ever reads."""
    host = "Host: 127.0.0.1\r\n"
    # With a cookie, Django reads the form to look for the CSRF token.
    form = f"Cookie: csrftoken={'a' * 32}\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 999\r\n"
    return {
        "sends nothing": b"",
        "stops in a header": f"GET / HTTP/1.1\r\n{host}Acce".encode(),
        "stops in a body": f"POST {form_path} HTTP/1.1\r\n{host}{form}\r\nusername=".encode(),
        "reads nothing": f"GET {large_path} HTTP/1.1\r\n{host}\r\n".encode(),
        "asks 20 times and reads nothing": f"GET {large_path} HTTP/1.1\r\n{host}\r\n".encode() * 20,
    }


@contextmanager
def stalled(port: int, sent: bytes, clients: int) -> Iterator[list[socket.socket]]:
    with ExitStack() as stack:
        connections = [stack.enter_context(socket.socket()) for _ in range(clients)]
        for connection in connections:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SMALLEST_BUFFER)
            connection.settimeout(10)
            connection.connect(("127.0.0.1", port))
            connection.sendall(sent)
        yield connections
