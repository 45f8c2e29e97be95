"""Large employers that run a system of their own. Each has one board, whatever token a test gives it."""

import json
import re
from collections import Counter
from dataclasses import replace

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.templated import Jobs, Templated, plain
from ladder.simulator.vendors import Json


class OneEmployer(Templated):
    def token(self, found: re.Match[str]) -> str:
        return ""

    def key(self, token: str) -> str:
        return ""


class TikTok(Templated):
    """The token `bytedance` is ByteDance's board, and any other is TikTok's."""

    route = re.compile(
        r"(api\.lifeattiktok|jobs\.(?P<token>bytedance))\.com/api/v1/public/supplier/search/job/posts(?P<posting>)"
    )
    list_marker = "job_post_list"
    size = 100

    def token(self, found: re.Match[str]) -> str:
        return found["token"] or ""

    def key(self, token: str) -> str:
        return token if token == "bytedance" else ""

    def careers_url(self, token: str) -> str:
        return "https://joinbytedance.com/search/7" if self.key(token) else "https://lifeattiktok.com/search/7"

    def offset(self, call: Call) -> int:
        return int(call.body.get("offset", 0))

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        if call.headers.get("website-path") != ("en" if self.key(board.token) else "tiktok"):
            return Answer(400)
        return super().page(board, call)

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        city = {"en_name": job.location}
        return {"id": job.id, "title": job.title, "description": plain(job.description), "city_info": city}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"code": 0, "data": {"count": len(board.entries), "job_post_list": self.rows(board, jobs)}})


class Amazon(OneEmployer):
    """A job's department is its business category, and its location stands for its country."""

    route = re.compile(r"www\.amazon\.jobs/en/search\.json")
    address = "https://www.amazon.jobs/en/jobs/7/a-slug"
    list_marker = "jobs"
    size = 100
    most_hits = 10_000

    def offset(self, call: Call) -> int:
        return int(call.query.get("offset", 0))

    def posting(self, found: re.Match[str], call: Call) -> str:
        return call.query.get("base_query", "")

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        def matches(job: SimulatedJob) -> bool:
            wanted = {"business_category[]": job.department, "normalized_country_code[]": job.location}
            return all(call.query.get(name, value) == value for name, value in wanted.items())

        return super().page(replace(board, jobs={job.id: job for job in board.live if matches(job)}), call)

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {
            "id_icims": job.id,
            "title": job.title,
            "job_path": f"/en/jobs/{job.id}/a-slug",
            "normalized_location": job.location,
            "posted_date": f"{job.posted_at:%B %e, %Y}",
            "description": job.description,
        }

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        counts = {
            "business_category_facet": Counter(job.department for job in board.entries),
            "normalized_country_code_facet": Counter(job.location for job in board.entries),
        }
        facets = {name: [{value: size} for value, size in counted.items()] for name, counted in counts.items()}
        rows = self.rows(board, jobs[: max(0, self.most_hits - start)])
        hits = min(len(board.entries), self.most_hits)
        return Answer.json({"error": None, "hits": hits, "facets": facets, "jobs": rows})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        asked = json.dumps({"jobPostingSearchRequest": {"query": job.id}})
        rows = self.rows(board, [job])
        return Answer.json({"error": None, "hits": 1, "jobs": rows, "job_posting_search_request": asked})

    def gone(self) -> Answer:
        return Answer.json({"error": None, "hits": 0, "jobs": []})


class Apple(OneEmployer):
    route = re.compile(r"jobs\.apple\.com/api/v1/(search|jobDetails/(?P<posting>\w+))")
    address = "https://jobs.apple.com/en-us/details/7"
    list_marker = "searchResults"
    size = 20
    counts_pages = True
    missing = Answer.json({"error": "jobsite.general.serviceError"}, 404)

    def offset(self, call: Call) -> int:
        return int(call.body.get("page", 1)) - 1

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        return super().page(board if "format" in call.body else replace(board, jobs={}), call)

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"id": job.id, "positionId": job.id, "postingTitle": job.title, "locations": [{"name": job.location}]}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"res": {"searchResults": self.rows(board, jobs), "totalRecords": len(board.entries)}})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"res": self.row(board, job) | {"description": plain(job.description)}})
