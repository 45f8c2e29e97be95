"""The production web server, on a socket that is opened first so that a busy port is a clear error."""

import ipaddress
import os
import resource
import socket
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string

from sources.errors import Refusal

MOST_WORKERS = 4
MOST_OPEN_FILES = 65_536


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: loopback)")
    parser.add_argument("--port", default=8000, type=int, help="default: 8000")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].rstrip(".")
        raise Refusal(f"Cannot listen on {host!r} port {port}: {cause}. Choose another --host or --port.") from None


def host_name(listener: socket.socket) -> str:
    """The listener's address, as it stands in a URL."""
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.is_unspecified:
        return "localhost"
    return f"[{address}]" if address.version == 6 else str(address)


def address_lines(listener: socket.socket) -> Iterator[str]:
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    origin = settings.LADDER_PUBLIC_URL or f"http://{host_name(listener)}:{port}"
    yield f"Listing  {origin}/"
    yield f"API      {origin}/api/v1/jobs/"
    yield f"Admin    {origin}/admin/"
    if not address.is_loopback and not settings.LADDER_PUBLIC_URL:
        yield "Set LADDER_PUBLIC_URL to the address that visitors use: other host names are refused."


def allow_more_open_files() -> None:
    """Each connection is an open file, and the usual limit of 1,024 is soon reached."""
    usual, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(highest, MOST_OPEN_FILES)), highest))


def serve(listener: socket.socket) -> None:
    from gunicorn.app.base import BaseApplication

    application = import_string(settings.WSGI_APPLICATION)

    settings.ALLOWED_HOSTS.append(host_name(listener))
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": min(os.cpu_count() or 1, MOST_WORKERS),
        "worker_class": "ladder.services.web_process.WebProcess",
        "graceful_timeout": 10,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return application

    allow_more_open_files()
    connections.close_all()  # A connection must not be shared across the fork.
    Server().run()
