"""What simple vendors share on the wire. Each is told apart by its addresses and by how it writes a page."""

import re
from abc import abstractmethod
from html import escape

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.vendors import Json, Vendor

Jobs = list[SimulatedJob]


class Templated(Vendor):
    rows_key = None
    list_marker = ""
    address: str  # With {} for the token.
    size: int | None = None  # Rows on a page, unless the board has its own cap.
    counts_pages = False  # Its offset is a page number.
    missing = Answer.html("Not found", 404)

    def careers_url(self, token: str) -> str:
        return self.address.format(token)

    def unknown(self) -> Answer:
        return self.missing

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        size = board.cap or self.size or len(board.entries) or 1
        start = call.offset * (size if self.counts_pages else 1)
        return self.write(board, board.served(board.entries, start, size), start, size)

    @abstractmethod
    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer: ...

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {}

    def detail(self, board: SimulatedBoard, posting: str) -> Answer:
        job = board.jobs.get(posting)
        return self.write_one(board, job) if job and job.listed else self.gone()

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json(self.row(board, job))

    def gone(self) -> Answer:
        return self.missing


def tags(**children: object) -> str:
    return "".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in children.items())


def document(content: str) -> Answer:
    return Answer(200, content.encode())


def link(job: SimulatedJob) -> str:
    return f"https://careers.example/job/{job.id}"


def plain(markup: str) -> str:
    return re.sub(r"<[^>]*>", "", markup)
