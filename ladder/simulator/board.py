"""The truth about a simulated board, and the exchanges that show it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal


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
    workplace: str = ""  # remote, hybrid or onsite
    hourly_pay: tuple[int, int] | None = None
    posted_at: datetime = datetime(2026, 9, 1, 12, tzinfo=UTC)
    listed: bool = True  # Ashby shows an unlisted job with a flag; the others leave it out.
    stub: bool = False  # Workday shows only its requisition.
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
    issued: int = 0

    def add(self, title: str = "", **details: Any) -> SimulatedJob:
        self.issued += 1
        title = title or f"Engineer {self.issued}"
        details.setdefault("description", f"<p>A synthetic posting for {title}. It is number {self.issued}.</p>")
        job = SimulatedJob(details.pop("id", str(1000 + self.issued)), title, **details)
        self.jobs[job.id] = job
        return job

    def fill(self, count: int, **details: Any) -> list[SimulatedJob]:
        return [self.add(**details) for _ in range(count)]

    def remove(self, *jobs: SimulatedJob) -> None:
        for job in jobs:
            del self.jobs[job.id]

    @property
    def live(self) -> list[SimulatedJob]:
        return [job for job in list(self.jobs.values()) if job.listed]
