"""The truth about a simulated board, and the exchanges that show it."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

# The quirks that spoil the rows of certain jobs, and the share of a board's jobs that each takes: one at least.
ROW_QUIRKS = {"drops_rows": 1 / 30, "row_without_id": 0, "repeated_row": 0}
REORDERED_SHARE = 0.03


@dataclass
class Call:
    host: str
    path: str
    query: dict[str, str]
    body: dict[str, Any]
    headers: dict[str, str]
    at: float
    kind: Literal["list", "detail", "robots", "other"] = "other"
    offset: int = 0
    posting: str = ""
    status: int = 0


@dataclass
class Answer:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    delivery: Literal["whole", "cut", "drip", "silence", "reset"] = "whole"

    @classmethod
    def json(cls, document: object, status: int = 200) -> "Answer":
        return cls(status, json.dumps(document).encode(), {"Content-Type": "application/json"})

    @classmethod
    def html(cls, words: str, status: int = 200) -> "Answer":
        return cls(status, f"<!doctype html><h1>{words}</h1>".encode(), {"Content-Type": "text/html"})


@dataclass
class SimulatedJob:
    id: str
    title: str
    location: str = "Toronto, ON"
    description: str = ""
    department: str = "Engineering"
    second_department: str = ""  # Workday counts it under both.
    workplace: str = ""  # remote, hybrid or onsite
    hourly_pay: tuple[int, int] | None = None
    posted_at: datetime = datetime(2026, 9, 1, 12, tzinfo=UTC)
    listed: bool = True  # Ashby shows an unlisted job with a flag; the others leave it out.
    stub: bool = False  # Workday shows only its requisition.
    quirk: str = ""  # The one of ROW_QUIRKS that spoils its row.
    extra: dict[str, Any] = field(default_factory=dict)  # Laid over its row as it is sent.


# Given the request and the true answer, what is sent instead.
Fault = Callable[["SimulatedBoard", Call, Answer], Answer]


@dataclass
class SimulatedBoard:
    vendor: str
    token: str
    employer: str = "Fictional Works"
    jobs: dict[str, SimulatedJob] = field(default_factory=dict)
    fault: Fault | None = None
    recording: bytes | None = None  # Sent as the list, in place of the jobs.
    etags: bool = False
    cap: int | None = None  # Workday's total and offsets, or Lever's page, stop here.
    facets: tuple[str, ...] = ("jobFamilyGroup", "timeType", "workerSubType")
    site_name: str = ""  # What an Oracle address says in place of the site's number.
    quirks: set[str] = field(default_factory=set)
    issued: int = 0
    requests: int = 0
    walks: int = 0  # Requests for a first page.

    def add(self, title: str = "", **details: Any) -> SimulatedJob:
        self.issued += 1
        title = title or f"Engineer {self.issued}"
        details.setdefault("description", f"<p>A synthetic posting for {title}. It is number {self.issued}.</p>")
        job = SimulatedJob(details.pop("id", str(1000 + self.issued)), title, **details)
        self.jobs[job.id] = job
        self.spoil_rows([job])
        return job

    def fill(self, count: int, **details: Any) -> list[SimulatedJob]:
        return [self.add(**details) for _ in range(count)]

    def remove(self, *jobs: SimulatedJob) -> None:
        for job in jobs:
            del self.jobs[job.id]

    @property
    def live(self) -> list[SimulatedJob]:
        return [job for job in list(self.jobs.values()) if job.listed]

    @property
    def findable(self) -> list[SimulatedJob]:
        """The live jobs that a reader of the list can learn of."""
        return [job for job in self.live if job.quirk not in ("drops_rows", "row_without_id")]

    def spoil_rows(self, candidates: list[SimulatedJob]) -> None:
        """Give each row quirk its share of the jobs. A job keeps its quirk, and a new job takes over when it leaves."""
        for quirk in sorted(self.quirks & ROW_QUIRKS.keys()):
            wanted = max(1, round(len(self.live) * ROW_QUIRKS[quirk]))
            lacking = wanted - sum(job.quirk == quirk for job in self.live)
            free = [job for job in candidates if job.listed and not job.quirk]
            chosen = random.Random(f"{self.token} {quirk}").sample(free, max(0, min(lacking, len(free))))
            for job in chosen:
                job.quirk = quirk

    @property
    def entries(self) -> list[SimulatedJob]:
        """What the vendor counts, and pages through."""
        return with_repeats(self.live)

    def served(self, entries: list[SimulatedJob], start: int = 0, size: int | None = None) -> list[SimulatedJob]:
        """One page of the entries, as the board's quirks leave it."""
        page = entries[start:][:size]
        if "reorders" in self.quirks and start and size and page:
            dice = random.Random(f"{self.token} {self.walks} {start}")
            places = [place for place in range(len(page)) if dice.random() < REORDERED_SHARE]
            if start == size:  # So that no walk of several pages is spared.
                places.append(dice.randrange(len(page)))
            for place in places:
                page[place] = dice.choice(entries[max(0, start - size) : start])
        kept = [job for job in page if job.quirk != "drops_rows"]
        return [replace(job, id="") if job.quirk == "row_without_id" else job for job in kept]


def with_repeats(jobs: list[SimulatedJob]) -> list[SimulatedJob]:
    return jobs + [job for job in jobs if job.quirk == "repeated_row"]
