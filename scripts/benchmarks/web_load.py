"""The load that `ladder up` holds at 10,000 jobs, with its default limits, while one client does its worst."""

import http.client
import itertools
import multiprocessing
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path
from urllib.parse import urlencode

from django.db import connections
from django.utils import timezone

from api.search import publication
from ladder.services.ready import ensure_database
from scripts.benchmarks import web_data, web_seed
from scripts.benchmarks.report import print_table
from scripts.benchmarks.web_stalls import LARGE_FILE, stalled, stalls
from scripts.benchmarks.web_timing import connect, get, serving

SECONDS = 15
VISITORS = 4
GREEDY_CONNECTIONS = 32
STALLED_CLIENTS = 500
# Every request goes to loopback. These only name its client in X-Forwarded-For, so that each has its own allowance.
ADDRESSES = (str(IPv4Address("198.18.0.0") + number) for number in itertools.count(1))
COSTLY_SEARCH = {
    "q": " ".join(f"-the/{letter}" for letter in "bcdefghi"),
    "level": "internship,new_grad,experienced,unknown",
    "company": ",".join(f"employer-{number}" for number in range(web_seed.BOARDS)),
    "country": "US,CN,IN,GB,CA,BR",
    "seen_after": "2020-01-01",
}

# It sends one request over a connection as the client at an address, and gives the status.
Ask = Callable[[http.client.HTTPConnection, str], int]


def run(home: Path) -> None:
    ensure_database()
    web_seed.load()
    web_data.settle()
    job = publication.listing(timezone.now()).filter(level="internship").values_list("job", flat=True)[0]
    pages = ["/", "/?q=payments", f"/jobs/{job}/", "/api/v1/jobs/", "/api/v1/jobs/?q=python&level=internship"]
    connections.close_all()
    troubles = {
        "nobody": wait,
        f"{STALLED_CLIENTS} stalled connections": stall,
        "the CSV": partial(repeat, partial(fetch, "/feeds/jobs.csv")),
        "a search at the limits, with counts": partial(repeat, partial(fetch, f"/?{urlencode(COSTLY_SEARCH)}")),
        "logins under ever new names": partial(repeat, log_in),
        "the API's first page": partial(repeat, partial(fetch, "/api/v1/jobs/")),
        "`/healthz`, which has no limit": partial(repeat, partial(fetch, "/healthz")),
    }
    # The troublemaker has a process of its own, so that its threads do not slow those that time the visitors.
    process = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
    with serving("ladder", "up", LADDER_API_RATE="600/min", LADDER_TRUSTED_PROXIES="1") as port, process:
        warm_up(port, pages)
        rows = []
        for name, trouble in troubles.items():
            troubling = process.submit(trouble, port, next(ADDRESSES))
            visits = visit(port, pages)
            rows.append([name, *visits, statuses_in_words(troubling.result())])
    print_table(["meanwhile", "visitors' pages a second", "p50, ms", "p95, ms", "failed", "that client got"], rows)


def warm_up(port: int, pages: list[str]) -> None:
    for path in pages * 5:
        with connect(port) as client:
            get(client, path)
    time.sleep(5)  # The workers and the scheduler are still starting.


def for_a_while() -> Iterator[int]:
    ends_at = time.monotonic() + SECONDS
    return itertools.takewhile(lambda _: time.monotonic() < ends_at, itertools.count())


def visit(port: int, pages: list[str]) -> list[str]:
    """Each visitor asks for the next page as soon as it has the last, over a new connection and as a new client."""
    addresses = list(itertools.islice(ADDRESSES, 1000))

    def one_visitor(number: int) -> list[tuple[int, float]]:
        answers = []
        for turn in for_a_while():
            started = time.perf_counter()
            with connect(port) as client:
                status = fetch(pages[(number + turn) % len(pages)], client, addresses[turn % len(addresses)])
            answers.append((status, time.perf_counter() - started))
        return answers

    with ThreadPoolExecutor(VISITORS) as pool:
        answers = list(itertools.chain.from_iterable(pool.map(one_visitor, range(VISITORS))))
    times = [seconds * 1000 for status, seconds in answers if status == 200]
    p95 = statistics.quantiles(times, n=20)[-1]
    failed = len(answers) - len(times)
    return [f"{len(times) / SECONDS:.0f}", f"{statistics.median(times):,.0f}", f"{p95:,.0f}", str(failed)]


def wait(port: int, address: str) -> Counter[int]:
    return Counter()


def stall(port: int, address: str) -> Counter[int]:
    kinds = stalls(LARGE_FILE, "/admin/login/")
    with ExitStack() as stack:
        for sent in kinds.values():
            stack.enter_context(stalled(port, sent, STALLED_CLIENTS // len(kinds)))
        time.sleep(SECONDS)
    return Counter()


def repeat(ask: Ask, port: int, address: str) -> Counter[int]:
    """It begins with its whole allowance, and never heeds a refusal."""

    def over_one_connection(number: int) -> Counter[int]:
        with connect(port) as client:
            return Counter(ask(client, address) for _ in for_a_while())

    with ThreadPoolExecutor(GREEDY_CONNECTIONS) as pool:
        return sum(pool.map(over_one_connection, range(GREEDY_CONNECTIONS)), Counter())


def fetch(path: str, client: http.client.HTTPConnection, address: str) -> int:
    client.request("GET", path, headers={"X-Forwarded-For": address, "Accept-Encoding": "gzip"})
    return status_of(client)


def log_in(client: http.client.HTTPConnection, address: str) -> int:
    token = "a" * 32
    form = urlencode({"csrfmiddlewaretoken": token, "username": f"name{time.monotonic_ns()}", "password": "wrong"})
    headers = {
        "X-Forwarded-For": address,
        "Cookie": f"csrftoken={token}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    client.request("POST", "/admin/login/", form, headers)
    return status_of(client)


def status_of(client: http.client.HTTPConnection) -> int:
    response = client.getresponse()
    response.read()
    return response.status


def statuses_in_words(statuses: Counter[int]) -> str:
    return ", ".join(f"{count:,} × {status}" for status, count in sorted(statuses.items()))
