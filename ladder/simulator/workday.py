"""How Workday puts a board on the wire, with its paging traps."""

import re
from collections import Counter
from collections.abc import Callable

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.vendors import Json, Vendor

# A job with no value falls in no slice of that facet.
FACETS: dict[str, Callable[[SimulatedJob], list[str]]] = {
    "jobFamilyGroup": lambda job: [job.department, job.second_department],
    "timeType": lambda job: ["Full time"],
    "workerSubType": lambda job: ["Intern" if "Intern" in job.title else "Regular"],
    "locations": lambda job: [job.location],
}


def slug(words: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", words)


def requisition(job: SimulatedJob) -> str:
    """Its id without a copy number."""
    return re.sub(r"(?<=\d)-\d$", "", job.id)


class Workday(Vendor):
    route = re.compile(
        r"([\w-]+\.)?(?P<centre>wd\d+)\.myworkday(jobs|site)\.com/wday/cxs/(?P<token>[^/]+)/(?P<site>[^/]+)"
        r"/(jobs|job/[^/]+/[^/_]*_(?P<posting>[^/]+))"
    )
    rows_key = list_marker = "jobPostings"

    def token(self, found: re.Match[str]) -> str:
        return f"{found['token']}/{found['centre']}/{found['site']}".lower()

    def limit_group(self, token: str) -> str:
        return token.split("/")[1]  # The data centre.

    def offset(self, call: Call) -> int:
        return int(call.body.get("offset", 0))

    def careers_url(self, token: str) -> str:
        tenant, centre, site = token.split("/")
        return f"https://{tenant.replace('_', '-')}.{centre}.myworkdayjobs.com/en-US/{site}"

    def unknown(self) -> Answer:
        return Answer.json({"errorCode": "HTTP_422", "httpStatus": 422}, 422)

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        limit = call.body.get("limit", 0)
        applied = call.body.get("appliedFacets", {})
        entries = board.entries
        if not 0 < limit <= 20:
            return Answer.json({"errorCode": "HTTP_400"}, 400)
        jobs = matching(entries, applied)[: board.cap]
        start = call.offset if call.offset < len(jobs) else 0  # Past the end, it wraps round.
        facets = [facet(name, entries, applied) for name in board.facets] if call.offset == 0 else []
        rows = self.rows(board, board.served(jobs, start, limit))
        return Answer.json({"total": 0 if call.offset else len(jobs), "jobPostings": rows, "facets": facets})

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        if not job.id:
            return {"title": job.title, "locationsText": job.location}
        bullets = {"bulletFields": [requisition(job)]}
        if job.stub:
            return bullets
        return bullets | {
            "title": job.title,
            "externalPath": f"/job/{slug(job.location)}/{slug(job.title)}_{job.id}",
            "locationsText": job.location,
            "postedOn": "Posted 30+ Days Ago",
        }

    def detail(self, board: SimulatedBoard, posting: str) -> Answer:
        job = board.jobs.get(posting)
        if not job or not job.listed:
            return Answer.json({"errorCode": "S21", "httpStatus": 404}, 404)
        info = {
            "title": job.title,
            "jobReqId": requisition(job),
            "jobDescription": job.description,
            "location": job.location,
            "startDate": job.posted_at.date().isoformat(),
            "timeType": "Full time",
            "remoteType": job.workplace.capitalize(),
        }
        return Answer.json({"jobPostingInfo": info, "hiringOrganization": {"name": board.employer}})


def matching(jobs: list[SimulatedJob], applied: dict[str, list[str]]) -> list[SimulatedJob]:
    for name, wanted in applied.items():
        jobs = [job for job in jobs if set(FACETS[name](job)) & set(wanted)]
    return jobs


def facet(name: str, jobs: list[SimulatedJob], applied: dict[str, list[str]]) -> Json:
    """Counts are never capped, and a facet does not narrow its own."""
    others = {other: wanted for other, wanted in applied.items() if other != name}
    counts = Counter(value for job in matching(jobs, others) for value in FACETS[name](job) if value)
    entry = {
        "facetParameter": name,
        "values": [{"id": key, "descriptor": key, "count": n} for key, n in counts.items()],
    }
    return {"facetParameter": "locationMainGroup", "values": [entry]} if name == "locations" else entry
