"""One HTTP exchange, bounded in size and time, to a public address only."""

import ipaddress
import socket
import ssl
import threading
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from http.client import HTTPException
from http.cookiejar import CookieJar
from typing import Any, ClassVar
from urllib.parse import urlsplit

import certifi
import requests
import urllib3
from django.conf import settings
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection
from urllib3.util.ssl_ import create_urllib3_context

from sources.adapters import charsets
from sources.adapters.types import Request

CONNECT_SECONDS = 10
PATROL_SECONDS = 0.1
CHUNK_BYTES = 2**20
NETWORK_TROUBLES = (
    (socket.gaierror, "The host's name could not be looked up."),
    (ConnectionRefusedError, "The host refused the connection."),
    (ConnectionError, "The host closed the connection without answering."),
    (HTTPException, "The host's answer was not HTTP."),
)


@dataclass
class Reply:
    status: int = 0  # 0 when no whole answer came.
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    reason: str = ""
    error: str = ""
    elapsed: float = 0

    @cached_property
    def charset(self) -> str:
        return charsets.needed_for(self.body, self.headers.get("Content-Type", ""))

    @cached_property
    def content(self) -> bytes:
        """The body as an adapter takes it."""
        return charsets.readable(self.body, self.charset)


class PrivateAddress(Exception):
    pass


class Watchdog:
    """Cuts the connection at a deadline. A read time-out alone never ends an answer that drips."""

    current = threading.local()
    lock = threading.Lock()
    deadlines: ClassVar[dict["Watchdog", float]] = {}
    patrolling = False

    def __init__(self) -> None:
        self.socket: socket.socket | None = None
        self.fired = False

    def fire(self) -> None:
        self.fired = True
        with suppress(OSError):
            if self.socket:
                socket.socket.shutdown(self.socket, socket.SHUT_RDWR)

    @contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        Watchdog.current.watchdog = self
        with Watchdog.lock:
            Watchdog.deadlines[self] = time.monotonic() + seconds
            if not Watchdog.patrolling:
                threading.Thread(target=Watchdog.patrol, daemon=True).start()
                Watchdog.patrolling = True
        try:
            yield
        finally:
            with Watchdog.lock:
                del Watchdog.deadlines[self]

    @classmethod
    def patrol(cls) -> None:
        """One thread watches every exchange, for as long as there is any."""
        while True:
            time.sleep(PATROL_SECONDS)
            with cls.lock:
                for watchdog, deadline in cls.deadlines.items():
                    if deadline < time.monotonic():
                        watchdog.fire()
                if not cls.deadlines:
                    cls.patrolling = False
                    return


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        nat64 = ipaddress.IPv4Address(ip.packed[12:]) if ip in ipaddress.ip_network("64:ff9b::/96") else None
        ip = ip.ipv4_mapped or ip.sixtofour or nat64 or ip
    return ip.is_global and not ip.is_multicast


class GuardedConnection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        if settings.LADDER_FETCH_ORIGIN:  # Every request goes to the one server that the operator named.
            return super()._new_conn()
        # Dial the very addresses that were checked: a second look-up could answer differently.
        addresses = [str(info[4][0]) for info in socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)]
        if not all(map(is_public, addresses)):
            raise PrivateAddress(f"{self.host} is not a public address.")
        for address in addresses[:-1]:
            with suppress(OSError):
                return create_connection((address, self.port), self.timeout, None, self.socket_options)
        return create_connection((addresses[-1], self.port), self.timeout, None, self.socket_options)

    def getresponse(self) -> urllib3.HTTPResponse:  # type: ignore[override]
        watchdog = Watchdog.current.watchdog
        watchdog.socket = self.sock
        if watchdog.fired:
            raise TimeoutError
        return super().getresponse()


class GuardedTlsConnection(GuardedConnection, HTTPSConnection):
    def connect(self) -> None:
        # Left alone, each new connection would parse the whole bundle of certificates, which costs more than a scan.
        self.ssl_context = tls_context()
        self.ca_certs = None
        super().connect()


@cache
def tls_context() -> ssl.SSLContext:
    context = create_urllib3_context()
    context.load_verify_locations(certifi.where())
    return context


class GuardedPool(urllib3.HTTPConnectionPool):
    ConnectionCls = GuardedConnection


class GuardedTlsPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = GuardedTlsConnection


@cache
def connections() -> HTTPAdapter:
    # An adapter, not a session: it keeps no cookies, follows no redirects and reads no .netrc or proxy.
    adapter = HTTPAdapter(pool_connections=128, pool_maxsize=256)
    adapter.poolmanager.pool_classes_by_scheme = {"http": GuardedPool, "https": GuardedTlsPool}
    return adapter


def destination(url: str) -> str:
    if not settings.LADDER_FETCH_ORIGIN:
        return url
    parts = urlsplit(url)
    query = f"?{parts.query}" if parts.query else ""
    return f"{settings.LADDER_FETCH_ORIGIN}/{parts.netloc}{parts.path or '/'}{query}"


def send(request: Request, headers: Mapping[str, str], *, max_bytes: int, cookies: CookieJar | None = None) -> Reply:
    """`cookies` are sent where they belong, and take those that the answer sets."""
    started = time.monotonic()
    watchdog = Watchdog()
    try:
        with watchdog.watching(settings.LADDER_RESPONSE_SECONDS):
            reply = exchange(request, headers, max_bytes, cookies)
    except PrivateAddress as error:
        reply = Reply(reason="private_address", error=str(error))
    except (requests.RequestException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        reply = failed_reply(error)
    if watchdog.fired:
        message = f"The answer took longer than {settings.LADDER_RESPONSE_SECONDS:g} seconds."
        reply = Reply(reason="too_slow", error=message)
    reply.elapsed = time.monotonic() - started
    return reply


def exchange(request: Request, headers: Mapping[str, str], max_bytes: int, cookies: CookieJar | None) -> Reply:
    sent = {
        "Accept-Encoding": "gzip",
        "Accept-Language": "en-US",
        **({"Content-Type": "application/json"} if request.body else {}),
        **headers,
        **dict(request.headers),
        "User-Agent": settings.LADDER_USER_AGENT,
    }
    # Cookies go by the address that was asked for, even if LADDER_FETCH_ORIGIN answers for it.
    asked = urllib.request.Request(request.url)
    if cookies is not None:
        cookies.add_cookie_header(asked)
        sent |= asked.unredirected_hdrs
    prepared = requests.Request(request.method, destination(request.url), sent, data=request.body.encode()).prepare()
    timeout = (CONNECT_SECONDS, settings.LADDER_READ_SECONDS)
    with connections().send(prepared, stream=True, timeout=timeout) as response:
        if cookies is not None:
            cookies.extract_cookies(response.raw, asked)  # type: ignore[arg-type]
        chunks = []
        size = 0
        for chunk in response.iter_content(CHUNK_BYTES):
            chunks.append(chunk)
            size += len(chunk)
            if size > max_bytes:
                return Reply(reason="too_large", error=f"The answer is larger than {max_bytes / 2**20:g} MB.")
        return Reply(response.status_code, response.headers, b"".join(chunks))


def failed_reply(error: BaseException) -> Reply:
    causes: list[Any] = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    root = causes[-1]
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return Reply(reason="timeout", error="The host did not answer in time.")
    if isinstance(error, requests.exceptions.ChunkedEncodingError | requests.exceptions.ContentDecodingError):
        return Reply(reason="cut_off", error="The answer was cut off.")
    return Reply(reason="network", error=network_trouble(root))


def network_trouble(root: BaseException) -> str:
    for kind, words in NETWORK_TROUBLES:
        if isinstance(root, kind):
            return words
    return f"The connection failed: {getattr(root, 'strerror', None) or str(root) or 'no reason was given'}."
