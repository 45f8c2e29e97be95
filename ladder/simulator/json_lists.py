"""Vendors that answer in JSON."""

import re
from dataclasses import replace

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.templated import Jobs, Templated, document, link, plain
from ladder.simulator.vendors import Json


class Oracle(Templated):
    route = re.compile(
        r"(?P<token>[^/]+)\.fa\.oraclecloud\.com/"
        r"(hcmRestApi/resources/latest/recruitingCE\w+|hcmUI/CandidateExperience/en/sites/[^/]+)(?P<posting>)"
    )
    address = "https://{}.fa.oraclecloud.com/hcmUI/CandidateExperience/en/sites/CX_1/jobs"
    list_marker = "requisitionList"
    size = 200
    last_offset = 10_000
    named_site = "CX_1001"  # The number of a board that has a `site_name`.

    def finder(self, call: Call, name: str) -> str:
        return next(iter(re.findall(rf'\b{name}="?(\w+)', call.query.get("finder", ""))), "")

    def offset(self, call: Call) -> int:
        return int(self.finder(call, "offset") or 0)

    def posting(self, found: re.Match[str], call: Call) -> str:
        return self.finder(call, "Id")

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"Id": job.id, "Title": job.title, "PrimaryLocation": job.location, "PostedDate": f"{job.posted_at:%F}"}

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        if "/hcmUI/" in call.path:
            return self.careers_page(board)
        if board.site_name and self.finder(call, "siteNumber") != self.named_site:
            board = SimulatedBoard(board.vendor, board.token)  # The host's default site.
            board.add("A job of another site", id="1")
        if self.finder(call, "sortBy") == "POSTING_DATES_ASC":
            board = replace(board, jobs=dict(reversed(board.jobs.items())))
        return super().page(board, call)

    def careers_page(self, board: SimulatedBoard) -> Answer:
        number = self.named_site if board.site_name else "CX_1"
        home = f"/hcmUI/CandidateExperience/en/sites/{board.site_name or number}"
        return document(f'<!doctype html><html><base href="{home}" data-sitenumber="{number}"></html>')

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        is_served = start < self.last_offset
        rows = self.rows(board, jobs) if is_served else []
        total = len(board.entries) if is_served else 0
        search = {"TotalJobsCount": total, "Offset": start, "Limit": size, "requisitionList": rows}
        return Answer.json({"items": [search]})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"items": [self.row(board, job) | {"ExternalDescriptionStr": job.description}]})

    def gone(self) -> Answer:
        return Answer.json({"items": []})


class Workable(Templated):
    route = re.compile(r"apply\.workable\.com/api/v1/widget/accounts/(?P<token>[^/]+)(?P<posting>)")
    address = "https://apply.workable.com/{}/"
    list_marker = "jobs"
    missing = Answer.html("Workable")

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        rows = [
            {"shortcode": job.id, "title": job.title, "city": city, "url": link(job), "description": job.description}
            for job in jobs
            for city in job.location.split("; ")
        ]
        return Answer.json({"name": board.employer, "jobs": rows})


class Eightfold(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.eightfold\.ai/api/pcsx/(search|position_details)(?P<posting>)")
    address = "https://{}.eightfold.ai/careers"
    list_marker = "positions"
    size = 10
    missing = Answer.json({"message": "Not found"}, 404)

    def offset(self, call: Call) -> int:
        return int(call.query.get("start", 0))

    def posting(self, found: re.Match[str], call: Call) -> str:
        return call.query.get("position_id", "")

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {
            "id": int(job.id) if job.id else None,
            "name": job.title,
            "locations": [job.location],
            "postedTs": int(job.posted_at.timestamp()),
        }

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"data": {"count": len(board.entries), "positions": self.rows(board, jobs)}})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"data": self.row(board, job) | {"jobDescription": job.description}})


class BambooHr(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.bamboohr\.com/careers/(list|(?P<posting>\d+)/detail)")
    address = "https://{}.bamboohr.com/careers/7"
    list_marker = "result"

    def unknown(self) -> Answer:
        return Answer(302, headers={"Location": "https://www.bamboohr.com/"})

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"id": job.id, "jobOpeningName": job.title, "location": {"city": job.location}}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"meta": {"totalCount": len(board.entries)}, "result": self.rows(board, jobs)})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"result": {"jobOpening": self.row(board, job) | {"description": job.description}}})


class Breezy(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.breezy\.hr/json(?P<posting>)")
    address = "https://{}.breezy.hr/"

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {
            "id": job.id,
            "name": job.title,
            "url": link(job),
            "location": {"name": job.location},
            "description": job.description,
        }

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json(self.rows(board, jobs))


class Rippling(Templated):
    route = re.compile(r"api\.rippling\.com/platform/api/ats/v1/board/(?P<token>[^/]+)/jobs(/(?P<posting>\w+))?")
    address = "https://ats.rippling.com/en-GB/{}/jobs"

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"uuid": job.id, "name": job.title, "url": link(job)}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        places = ((job, place) for job in jobs for place in job.location.split("; "))
        return Answer.json([self.row(board, job) | {"workLocation": {"label": place}} for job, place in places])

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json(self.row(board, job) | {"description": {"role": job.description}})


class Pinpoint(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.pinpointhq\.com/postings\.json(?P<posting>)")
    address = "https://{}.pinpointhq.com/"
    list_marker = "data"

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        where = {"name": job.location}
        return {"id": job.id, "title": job.title, "url": link(job), "location": where, "description": job.description}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"data": self.rows(board, jobs)})


class Dayforce(Templated):
    route = re.compile(
        r"jobs\.dayforcehcm\.com/api/geo/(?P<token>[^/]+)/jobposting/(search|[^/]+/en-US/1/(?P<posting>\d+))"
    )
    address = "https://jobs.dayforcehcm.com/en-US/{}/CANDIDATEPORTAL/jobs/7"
    list_marker = "jobPostings"
    size = 25
    missing = Answer.json({"title": "Not Found", "status": 404}, 404)
    csrf_token = "a-token"
    cookie = "csrf=a-cookie"

    @classmethod
    def token_page(cls) -> Answer:
        answer = Answer.json({"csrfToken": cls.csrf_token})
        return replace(answer, headers=answer.headers | {"Set-Cookie": f"{cls.cookie}; Path=/; Secure; HttpOnly"})

    def offset(self, call: Call) -> int:
        return int(call.body.get("paginationStart", 0))

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        if call.headers.get("x-csrf-token") != self.csrf_token or call.headers.get("cookie") != self.cookie:
            return Answer.html("Forbidden", 403)
        return super().page(board, call)

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {
            "jobPostingId": int(job.id) if job.id else None,
            "jobBoardId": 1,
            "jobTitle": job.title,
            "jobDescription": plain(job.description),
            "postingLocations": [{"formattedAddress": job.location}],
        }

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        counts = {"maxCount": len(board.entries), "offset": start, "count": len(board.entries[start:][:size])}
        return Answer.json({"jobPostings": self.rows(board, jobs)} | counts)

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"jobTitle": job.title, "jobPostingContent": {"jobDescription": job.description}})
