"""What stands between the web server's connections and Django's few threads.

A thread is given only a request that has wholly arrived, and leaves its whole answer behind. So a client that sends or
reads slowly holds a connection, which is cheap, and never a thread. Clients also take turns, so none holds them all.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes
from weakref import WeakValueDictionary
from wsgiref.util import FileWrapper

from django.conf import settings

from api.clients import client_of

THREADS = 4
THREADS_FOR_A_CLIENT = 2
LONGEST_ADDRESS = 4094
LARGEST_BODY = 51 * 2**20  # The admin imports lists of up to 50 MB.
BODY_SECONDS = 600
# A body or an answer that is larger waits in a temporary file.
IN_MEMORY = 2**18
CHUNK = 2**16

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Refused(Exception):
    def __init__(self, status: int, words: str) -> None:
        self.status = status
        self.words = words


class Turns:
    """Lets each client do so many things at once. It forgets a client that is doing nothing."""

    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self.by_client: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, client: str) -> asyncio.Semaphore:
        return self.by_client.setdefault(client, asyncio.Semaphore(self.at_once))


@dataclass
class Answer:
    status: int = 500
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    body: Any = None

    def start(self, status: str, headers: list[tuple[str, str]], exc_info: object = None) -> None:
        self.status = int(status.split()[0])
        self.headers = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]


class Front:
    """An ASGI application round a WSGI one. Each process has its own."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application
        self.threads = ThreadPoolExecutor(THREADS)
        self.thread_turns = Turns(THREADS_FOR_A_CLIENT)
        self.upload_turns = Turns(1)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            answer = await self.answer(scope, receive)
        except Refused as refused:
            headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
            await send({"type": "http.response.start", "status": refused.status, "headers": headers})
            await send({"type": "http.response.body", "body": f"{refused.words}\n".encode()})
            return
        with closing(answer.body):
            await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
            while chunk := answer.body.read(CHUNK):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
                await asyncio.sleep(0)  # `send` lets nothing else run while the system takes the bytes.
            await send({"type": "http.response.body"})

    async def answer(self, scope: Message, receive: Receive) -> Answer:
        if len(scope["raw_path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            raise Refused(414, f"An address may have at most {LONGEST_ADDRESS:,} characters.")
        environ = environ_of(scope)
        forwarded_for = environ.get("HTTP_X_FORWARDED_FOR", "")
        client = client_of(environ["REMOTE_ADDR"], forwarded_for, settings.LADDER_TRUSTED_PROXIES)
        # A client's large bodies come one at a time, or its many connections could fill the disk.
        is_large = size_of_body(environ) > IN_MEMORY
        async with self.upload_turns.of(client) if is_large else nullcontext():
            with SpooledTemporaryFile(IN_MEMORY) as body:
                await read_body(receive, body)
                environ["wsgi.input"] = body
                async with self.thread_turns.of(client):
                    return await asyncio.get_running_loop().run_in_executor(self.threads, self.run, environ)

    def run(self, environ: dict[str, Any]) -> Answer:
        answer = Answer()
        chunks = self.application(environ, answer.start)
        if isinstance(chunks, FileWrapper):  # A static file needs no copy.
            answer.body = chunks.filelike
            return answer
        answer.body = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        with closing(chunks):
            for chunk in chunks:
                answer.body.write(chunk)
        answer.body.seek(0)
        return answer


def size_of_body(environ: dict[str, Any]) -> int:
    if "HTTP_TRANSFER_ENCODING" in environ:  # Django would read none of it.
        raise Refused(411, "A request with a body needs a Content-Length.")
    size = int(environ.get("CONTENT_LENGTH", 0))
    if size > LARGEST_BODY:
        raise Refused(413, f"A request may hold at most {LARGEST_BODY // 2**20} MB.")
    return size


async def read_body(receive: Receive, body: IO[bytes]) -> None:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Refused(400, "The request was cut off.")
                body.write(message["body"])
                if not message["more_body"]:
                    break
    except TimeoutError:
        raise Refused(408, f"The request did not arrive within {BODY_SECONDS} seconds.") from None
    body.seek(0)


def environ_of(scope: Message) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": FileWrapper,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # X_Forwarded_For would pass for the proxy's own X-Forwarded-For.
            continue
        name = raw_name.decode("latin-1").upper().replace("-", "_")
        key = name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"
        value = raw_value.decode("latin-1")
        environ[key] = f"{environ[key]},{value}" if key in environ else value
    return environ
