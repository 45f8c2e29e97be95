"""One process of the web server: uvicorn holds the connections, and gunicorn keeps the process running."""

import asyncio
import os
import signal
import socket
import string
from collections import Counter
from typing import Any
from urllib.parse import quote_from_bytes

import h11
import uvicorn
from gunicorn.workers.base import Worker
from uvicorn.protocols.http.h11_impl import H11Protocol

from api.clients import client_of
from ladder.services.front import Front

# How long a client may take to send a request's headers, or go without reading its answer.
PATIENCE_SECONDS = 60.0
CONNECTIONS_FOR_AN_ADDRESS = 1000
LARGEST_HEADERS = 2**16
MOST_UNSENT = 2**16
STOP_SECONDS = 8


class Connection(H11Protocol):
    """uvicorn would wait for ever for a client that stops, and take any number of connections from it."""

    open_by_address: Counter[str] = Counter()
    deadline_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        # Or the system would take megabytes of an answer for a client that reads none.
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, MOST_UNSENT)
        self.address = client_of(self.client[0] if self.client else "", "", 0)
        self.open_by_address[self.address] += 1
        if self.open_by_address[self.address] > CONNECTIONS_FOR_AN_ADDRESS:
            transport.abort()
        self.start_waiting()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.stop_waiting()
        self.open_by_address[self.address] -= 1
        if not self.open_by_address[self.address]:
            del self.open_by_address[self.address]

    def on_response_complete(self) -> None:
        self.start_waiting()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self.start_waiting()

    def start_waiting(self) -> None:
        self.stop_waiting()
        self.deadline_timer = self.loop.call_later(PATIENCE_SECONDS, self.drop_if_stalled)

    def stop_waiting(self) -> None:
        if self.deadline_timer:
            self.deadline_timer.cancel()

    def drop_if_stalled(self) -> None:
        owes_a_request = self.cycle is None or self.cycle.response_complete
        if owes_a_request or self.flow.write_paused or self.transport.is_closing():
            self.transport.abort()
        else:
            self.start_waiting()

    def shutdown(self) -> None:
        """A stopping server finishes the answers that it is making, and waits for no client."""
        if self.conn.their_state is h11.SEND_BODY or self.flow.write_paused:
            self.transport.abort()
        else:
            super().shutdown()

    def data_received(self, data: bytes) -> None:
        # curl sends `?city=München` as it was typed, and h11 takes only ASCII in an address.
        if self.conn.their_state is h11.IDLE:
            first_line, line_end, rest = data.partition(b"\n")
            data = quote_from_bytes(first_line, safe=string.printable).encode() + line_end + rest
        super().data_received(data)


def configure(application: Any, **options: Any) -> uvicorn.Config:
    return uvicorn.Config(
        Front(application),
        http=Connection,
        loop="asyncio",
        ws="none",
        lifespan="off",
        proxy_headers=False,  # LADDER_TRUSTED_PROXIES decides whose word is taken.
        server_header=False,
        access_log=False,
        log_config=None,
        h11_max_incomplete_event_size=LARGEST_HEADERS,
        timeout_graceful_shutdown=STOP_SECONDS,
        **options,
    )


class WebProcess(Worker):  # type: ignore[misc]
    def run(self) -> None:
        config = configure(self.wsgi, callback_notify=self.check_in, timeout_notify=1)
        uvicorn.Server(config).run(sockets=[listener.sock for listener in self.sockets])

    async def check_in(self) -> None:
        self.notify()
        if os.getppid() != self.ppid:  # The main process was killed, and this one must not keep the port.
            signal.raise_signal(signal.SIGTERM)
