"""The simulator's HTTP server. `ORIGIN/HOST/PATH` stands for `https://HOST/PATH`."""

import gzip
import hashlib
import json
import re
import socket
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from ladder.simulator.board import Answer, Call, SimulatedBoard
from ladder.simulator.catalog import SHARED_PAGES, VENDORS
from ladder.simulator.limits import USUAL_LIMITS, Limit, Window
from ladder.simulator.quirks import QUIRKS

CALLS_KEPT = 100_000
# How long a silent or dripping answer waits for the client to give up.
STALL_SECONDS = 30
PASSING_403_EVERY = 7


class Simulator:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.server = Server(self)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.reset()

    def reset(self) -> None:
        self.boards: dict[tuple[str, str], SimulatedBoard] = {}
        self.robots: dict[str, Answer] = {}
        self.pages: dict[str, Answer] = {}  # By host and path. They come before any vendor.
        self.calls: deque[Call] = deque(maxlen=CALLS_KEPT)
        self.latency = 0.0
        self.gzip = False
        self.rate_limit: int | None = None  # Requests in any one second to a host, beyond which it says 429.
        self.recent: defaultdict[str, deque[float]] = defaultdict(deque)
        self.limits: dict[str, Limit] = {}  # By vendor.
        self.windows: defaultdict[tuple[str, str], Window] = defaultdict(Window)

    def __enter__(self) -> Self:
        return self.start()

    def start(self) -> Self:
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.server.shutdown()
        self.server.server_close()

    def add(self, vendor: str, token: str, **details: Any) -> SimulatedBoard:
        board = self.boards[vendor, VENDORS[vendor].key(token)] = SimulatedBoard(vendor, token, **details)
        return board

    def give(self, board: SimulatedBoard, quirk: str) -> None:
        """Give a board a lasting quirk. A shared limit binds every board of its vendor."""
        if board.vendor not in QUIRKS[quirk]:
            raise ValueError(f"The quirk {quirk} does not suit {board.vendor}.")
        board.quirks.add(quirk)
        board.spoil_rows(board.live)
        if quirk == "shared_limit":
            self.limits.setdefault(board.vendor, USUAL_LIMITS[board.vendor])

    def url(self, board: SimulatedBoard) -> str:
        """What an operator would paste."""
        url = VENDORS[board.vendor].careers_url(board.token)
        return url.replace("CX_1", board.site_name) if board.site_name else url

    def answer(self, call: Call) -> Answer:
        self.calls.append(call)
        answer = Answer(429, headers={"Retry-After": "2"}) if self.is_over_limit(call) else self.route(call)
        call.status = answer.status
        time.sleep(self.latency)
        if self.gzip and answer.body and "gzip" in call.headers.get("accept-encoding", ""):
            headers = answer.headers | {"Content-Encoding": "gzip"}
            return Answer(answer.status, gzip.compress(answer.body, 1), headers, answer.delivery)
        return answer

    def is_over_limit(self, call: Call) -> bool:
        if not self.rate_limit:
            return False
        with self.lock:
            recent = self.recent[call.host]
            while recent and recent[0] <= call.at - 1:
                recent.popleft()
            recent.append(call.at)
            return len(recent) > self.rate_limit

    def route(self, call: Call) -> Answer:
        if call.path == "/robots.txt":
            call.kind = "robots"
            return self.robots.get(call.host, Answer(404))
        if page := self.pages.get(call.host + call.path) or SHARED_PAGES.get(call.host + call.path):
            return page
        for name, vendor in VENDORS.items():
            if found := vendor.route.fullmatch(call.host + call.path):
                call.posting = vendor.posting(found, call)
                call.offset = vendor.offset(call)
                call.kind = "detail" if call.posting else "list"
                board = self.boards.get((name, vendor.token(found))) or self.board_with(name, call.posting, found)
                if board is None:
                    return vendor.unknown()
                return self.refusal(board) or from_board(board, call)
        return Answer.html("No such page", 404)

    def board_with(self, vendor: str, posting: str, found: re.Match[str]) -> SimulatedBoard | None:
        """Where a posting's address names no board, it is on the first that has a job with its id."""
        if VENDORS[vendor].token(found):
            return None
        return next((one for one in list(self.boards.values()) if one.vendor == vendor and posting in one.jobs), None)

    def refusal(self, board: SimulatedBoard) -> Answer | None:
        """What the vendor's edge answers, when it does not let a request through to the board."""
        limit = self.limits.get(board.vendor)
        group = VENDORS[board.vendor].limit_group(board.token)
        with self.lock:
            board.requests += 1
            if limit and not self.windows[board.vendor, group].admits(limit):
                return Answer.html("Too many requests", limit.status)
            if "passing_403s" in board.quirks and board.requests % PASSING_403_EVERY == 0:
                return Answer.html("Access denied", 403)
        return None


def from_board(board: SimulatedBoard, call: Call) -> Answer:
    vendor = VENDORS[board.vendor]
    if call.kind == "list" and not call.offset:
        board.walks += 1
    if call.posting:
        answer = vendor.detail(board, call.posting)
    else:
        answer = vendor.page(board, call) if board.recording is None else Answer(200, board.recording)
    if fault := board.fault:
        answer = fault(board, call, answer)
    if board.etags and answer.status == 200 and answer.delivery == "whole":
        etag = {"ETag": f'W/"{hashlib.sha256(answer.body).hexdigest()[:24]}"'}
        if call.headers.get("if-none-match") == etag["ETag"]:
            return Answer(304, headers=etag)
        return Answer(200, answer.body, answer.headers | etag)
    return answer


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, simulator: Simulator) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.simulator = simulator


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle(self) -> None:
        with suppress(OSError):  # A client may hang up at any point.
            super().handle()

    def do_GET(self) -> None:
        parts = urlsplit(self.path)
        host, slash, path = parts.path[1:].partition("/")
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(host, unquote(slash + path), dict(parse_qsl(parts.query)), body, headers, time.monotonic())
        self.deliver(self.server.simulator.answer(call))

    do_POST = do_GET

    def deliver(self, answer: Answer) -> None:
        self.close_connection = answer.delivery != "whole"
        if answer.delivery == "silence":
            self.connection.settimeout(STALL_SECONDS)
            self.connection.recv(1, socket.MSG_PEEK)
        if answer.delivery in ("silence", "reset"):
            return
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer.body) + (answer.delivery == "drip") * 10**6))
        self.end_headers()
        if answer.delivery == "drip":
            for _ in range(STALL_SECONDS * 50):
                self.wfile.write(b" ")
                time.sleep(0.02)
        else:
            self.wfile.write(answer.body[: len(answer.body) // 2] if answer.delivery == "cut" else answer.body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
