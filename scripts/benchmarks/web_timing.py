"""Starting a web server, and timing its answers as one client on one connection."""

import http.client
import math
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from scripts.sandbox import free_port

MOST_SAMPLES = 100
FEWEST_SAMPLES = 5
SLOW_SECONDS, SLOW_SAMPLES = 3, 3
SECONDS_EACH = 0.5
WARM_UP_SECONDS = 0.1


class Timing(NamedTuple):
    p50: float
    p95: float
    body: bytes  # Of the last answer.


@contextmanager
def serving(*module_and_arguments: str, **settings: str) -> Iterator[int]:
    """Gives the port."""
    port = free_port()
    command = [sys.executable, "-m", *module_and_arguments, "--port", str(port)]
    env = os.environ | {"LADDER_API_RATE": "100000000/min"} | settings
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    raise RuntimeError(f"{command} has ended.")
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def connect(port: int) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=300))


def get(client: http.client.HTTPConnection, path: str) -> bytes:
    client.request("GET", path)
    response = client.getresponse()
    body = response.read()
    if response.status != 200:
        raise RuntimeError(f"{path} gave {response.status}: {body[:300]!r}")
    return body


def measure(port: int, path: str, before: Callable[[], object] = lambda: None) -> Timing:
    """`before` runs ahead of each request, and is not timed."""
    bodies: list[bytes] = []

    def sample(fewest: int, seconds: float) -> list[float]:
        times: list[float] = []
        while len(times) < fewest or (sum(times) < seconds and len(times) < MOST_SAMPLES):
            before()
            started = time.perf_counter()
            bodies[:] = [get(client, path)]
            times.append(time.perf_counter() - started)
        return sorted(times)

    with connect(port) as client:
        is_slow = sample(1, WARM_UP_SECONDS)[0] > SLOW_SECONDS
        times = sample(SLOW_SAMPLES if is_slow else FEWEST_SAMPLES, SECONDS_EACH)
    return Timing(statistics.median(times), times[math.ceil(len(times) * 0.95) - 1], bodies[-1])
