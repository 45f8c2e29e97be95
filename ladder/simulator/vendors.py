"""How Greenhouse, Lever, Ashby and SmartRecruiters put a board on the wire."""

import html
import re
from abc import ABC, abstractmethod
from typing import Any
from urllib.parse import quote

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob, with_repeats

Json = dict[str, Any]


class Vendor(ABC):
    route: re.Pattern[str]  # Over host and path, with the groups `token` and `posting`.
    rows_key: str | None  # Where a JSON object holds the rows at its top level.
    list_marker: str  # The words by which a reader finds the list in a page. Empty for a bare array.

    def token(self, found: re.Match[str]) -> str:
        return found["token"].lower()

    def key(self, token: str) -> str:
        return token.lower()

    def limit_group(self, token: str) -> str:
        """Equal for this vendor's boards that share a limit."""
        return ""

    def offset(self, call: Call) -> int:
        return 0

    def posting(self, found: re.Match[str], call: Call) -> str:
        return found["posting"] or ""

    @abstractmethod
    def careers_url(self, token: str) -> str: ...

    @abstractmethod
    def unknown(self) -> Answer: ...

    @abstractmethod
    def page(self, board: SimulatedBoard, call: Call) -> Answer: ...

    @abstractmethod
    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json: ...

    def rows(self, board: SimulatedBoard, jobs: list[SimulatedJob]) -> list[Json]:
        return [self.row(board, job) | job.extra for job in jobs]

    def detail(self, board: SimulatedBoard, posting: str) -> Answer:
        job = board.jobs.get(posting)
        return Answer.json(self.rows(board, [job])[0]) if job and job.listed else self.unknown()


class Greenhouse(Vendor):
    route = re.compile(r"boards-api\.greenhouse\.io/v1/boards/(?P<token>[^/]+)/jobs(/(?P<posting>[^/]+))?")
    rows_key = list_marker = "jobs"

    def careers_url(self, token: str) -> str:
        return f"https://job-boards.greenhouse.io/{token}"

    def unknown(self) -> Answer:
        return Answer.json({"status": 404, "error": "Job not found"}, 404)

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        rows = self.rows(board, board.served(board.entries))
        if call.query.get("content") != "true":
            rows = [{key: row[key] for key in row.keys() - {"content", "departments"}} for row in rows]
        return Answer.json({"jobs": rows, "meta": {"total": len(board.entries)}})

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        low, high = job.hourly_pay or (0, 0)
        pay = {"min_cents": low * 100, "max_cents": high * 100, "currency_type": "USD"}
        return {
            "id": int(job.id) if job.id else None,
            "internal_job_id": int(job.id or 0) + 500,
            "requisition_id": f"REQ-{job.id}",
            "title": job.title,
            "company_name": board.employer,
            "location": {"name": job.location},
            "departments": [{"id": 1, "name": job.department}],
            "first_published": job.posted_at.isoformat(),
            "updated_at": job.posted_at.isoformat(),
            "absolute_url": f"https://careers.example/{board.token}?gh_jid={job.id}",
            "content": html.escape(job.description),
            "pay_input_ranges": [pay] if job.hourly_pay else [],
        }


class Lever(Vendor):
    route = re.compile(r"api(?P<eu>\.eu)?\.lever\.co/v0/postings/(?P<token>[^/]+)(/(?P<posting>[^/]+))?")
    rows_key = None
    list_marker = ""

    def token(self, found: re.Match[str]) -> str:
        return f"eu/{found['token']}" if found["eu"] else found["token"]

    def key(self, token: str) -> str:
        return token

    def offset(self, call: Call) -> int:
        return int(call.query.get("skip", 0))

    def careers_url(self, token: str) -> str:
        return f"https://jobs.eu.lever.co/{token[3:]}" if token.startswith("eu/") else f"https://jobs.lever.co/{token}"

    def unknown(self) -> Answer:
        return Answer.json({"ok": False, "error": "Document not found"}, 404)

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        if call.query.get("mode") != "json":
            return Answer.html("Openings")
        return Answer.json(self.rows(board, board.served(board.entries, call.offset, board.cap)))

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        low, high = job.hourly_pay or (0, 0)
        return {
            "id": job.id,
            "text": job.title,
            "categories": {"location": job.location, "allLocations": [job.location], "team": job.department},
            "workplaceType": job.workplace or "unspecified",
            "createdAt": int(job.posted_at.timestamp() * 1000),
            "description": job.description,
            "lists": [],
            "hostedUrl": f"https://careers.example/{board.token}/{job.id}",
        } | ({"salaryRange": {"min": low, "max": high, "currency": "USD", "interval": "per-hour-wage"}} if low else {})


class Ashby(Vendor):
    route = re.compile(r"api\.ashbyhq\.com/posting-api/job-board/(?P<token>[^/]+)(?P<posting>)")
    rows_key = list_marker = "jobs"

    def careers_url(self, token: str) -> str:
        return f"https://jobs.ashbyhq.com/{quote(token)}"

    def unknown(self) -> Answer:
        return Answer(404, b"Not Found")

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        jobs = board.served(with_repeats(list(board.jobs.values())))
        return Answer.json({"apiVersion": "1", "jobs": self.rows(board, jobs)})

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        low, high = job.hourly_pay or (None, None)
        salary = {"compensationType": "Salary", "interval": "1 HOUR", "currencyCode": "USD"}
        return {
            "id": job.id,
            "title": job.title,
            "department": job.department,
            "location": job.location,
            "secondaryLocations": [],
            "workplaceType": {"remote": "Remote", "hybrid": "Hybrid", "onsite": "OnSite"}.get(job.workplace),
            "employmentType": "FullTime",
            "isListed": job.listed,
            "publishedAt": job.posted_at.isoformat(timespec="milliseconds"),
            "descriptionHtml": job.description,
            "jobUrl": f"https://careers.example/{quote(board.token)}/{job.id}",
            "compensation": {"compensationTiers": [{"components": [salary | {"minValue": low, "maxValue": high}]}]},
        }


class SmartRecruiters(Vendor):
    route = re.compile(r"api\.smartrecruiters\.com/v1/companies/(?P<token>[^/]+)/postings(/(?P<posting>[^/]+))?")
    rows_key = list_marker = "content"

    def offset(self, call: Call) -> int:
        return int(call.query.get("offset", 0))

    def careers_url(self, token: str) -> str:
        return f"https://careers.smartrecruiters.com/{token}"

    def unknown(self) -> Answer:
        return Answer.json({"offset": 0, "limit": 100, "totalFound": 0, "content": []})

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        limit = min(int(call.query.get("limit", 100)), board.cap or 100)
        entries = board.entries
        rows = self.rows(board, board.served(entries, call.offset, limit))
        return Answer.json({"offset": call.offset, "limit": limit, "totalFound": len(entries), "content": rows})

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        modes = {mode: job.workplace == mode for mode in ("remote", "hybrid")}
        return {
            "id": job.id,
            "name": job.title,
            "refNumber": f"REF{job.id}",
            "company": {"identifier": board.token, "name": board.employer},
            "releasedDate": job.posted_at.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "location": {"fullLocation": job.location, **modes},
            "department": {"id": "1", "label": job.department},
        }

    def detail(self, board: SimulatedBoard, posting: str) -> Answer:
        job = board.jobs.get(posting)
        if job is None:
            return Answer.json({"httpCode": 404, "code": "RESOURCE_NOT_FOUND"}, 404)
        sections = {"jobDescription": {"title": "Job Description", "text": job.description}}
        return Answer.json(self.row(board, job) | {"active": job.listed, "jobAd": {"sections": sections}})
