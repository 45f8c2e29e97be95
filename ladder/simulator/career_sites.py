"""Vendors whose career sites often stand on the employer's own domain."""

import json
import re
from html import escape

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.html_pages import marked_up
from ladder.simulator.templated import Jobs, Templated, document, tags
from ladder.simulator.vendors import Json


class Jibe(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.jibeapply\.com/api/jobs(?P<posting>)")
    address = "https://{}.jibeapply.com/jobs/7"
    list_marker = "jobs"
    size = 100
    counts_pages = True

    def offset(self, call: Call) -> int:
        return int(call.query.get("page", 1)) - 1

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"slug": job.id, "title": job.title, "full_location": job.location, "description": job.description}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        entries = [{"data": row} for row in self.rows(board, jobs)]
        return Answer.json({"jobs": entries, "totalCount": len(board.entries), "meta_data": False})


class Avature(Templated):
    route = re.compile(
        r"(?P<token>[^/]+)\.avature\.net/careers/(SearchJobs/|(JobDetail/a-slug/)?(?P<posting>\d+|Error))"
    )
    address = "https://{}.avature.net/careers/JobDetail/a-slug/7"
    list_marker = "avature.portal.page"
    size = 12
    last_offset = 2000

    def offset(self, call: Call) -> int:
        return int(call.query.get("jobOffset", 0))

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        if start > self.last_offset:
            return portal_page("Error", "An error has occurred")
        entries = "".join(
            f'<article><div><h3><a href="/careers/JobDetail/a-slug/{job.id}">{escape(job.title)}</a></h3>'
            f'<span class="list-item-location">{escape(job.location)}</span></div></article>'
            for job in jobs
        )
        total = len(board.entries)
        span = f"{start + 1}-{min(start + size, total)}" if start < total else "1-0"
        legend = f'<div class="list-controls__text__legend">{span} of {total} results</div>' if total else ""
        onward = '<a class="paginationNextLink" href="?">Next</a>'  # Even past the end.
        return portal_page("SearchJobs", legend + (entries or "No jobs found") + onward)

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        field = "article__content__view__field"
        text = f'<div class="{field}"><div class="{field}__value">{job.description}</div></div>'
        return portal_page("JobDetail", f'<meta property="og:title" content="{escape(job.title)}">{text}')

    def detail(self, board: SimulatedBoard, posting: str) -> Answer:
        if posting == "Error":
            return Answer(404, portal_page("Error", "Page not found").body)
        return super().detail(board, posting)

    def gone(self) -> Answer:
        return Answer(302, headers={"Location": "/careers/Error"})


def portal_page(name: str, content: str) -> Answer:
    return document(f'<html><meta name="avature.portal.page" content="{name}">{content}</html>')


class Phenom(Templated):
    route = re.compile(r"phenom\.(?P<token>[^/]+)\.example/(widgets|us/en/job/(?P<posting>\w+))")
    address = "https://phenom.{}.example/us/en/job/7/a-slug"
    list_marker = "refineSearch"
    size = 100

    def offset(self, call: Call) -> int:
        return int(call.body.get("from", 0))

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"jobId": job.id, "title": job.title, "city": job.location, "postedDate": f"{job.posted_at:%FT%T%z}"}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        search = {"status": 200, "totalHits": len(board.entries), "data": {"jobs": self.rows(board, jobs)}}
        return Answer.json({"refineSearch": search})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        data = {"jobDetail": {"data": {"job": {"title": job.title, "description": job.description}}}}
        return document(f"<html><script>phApp.ddo = {json.dumps(data)};</script></html>")


class Radancy(Templated):
    """Its robots.txt is the test's to give. Where that bars `/search-jobs/`, the other two routes are read."""

    route = re.compile(
        r"radancy\.(?P<token>[^/]+)\.example/(search-jobs(/results)?|sitemap\.xml|job/a-city/a-slug/12/(?P<posting>\d+))"
    )
    address = "https://radancy.{}.example/job/a-city/a-slug/12/70000000"
    list_marker = "data-total-job-results"
    size = 100
    counts_pages = True
    sitemap_stops_at = 500

    def offset(self, call: Call) -> int:
        return int(call.query.get("CurrentPage") or call.query.get("p") or 1) - 1

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        if call.path == "/sitemap.xml":
            addresses = [f"https://{call.host}{self.path(job)}" for job in board.live[: self.sitemap_stops_at]]
            return document("<urlset>" + "".join(f"<url>{tags(loc=one)}</url>" for one in addresses) + "</urlset>")
        results = super().page(board, call).body.decode()
        if call.path == "/search-jobs":
            return document(f"<html>{results}</html>")
        return Answer.json({"results": results if "SearchResultsModuleName" in call.query else ""})

    def path(self, job: SimulatedJob) -> str:
        return f"/job/a-city/a-slug/12/{job.id}"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        entries = "".join(
            f'<li><a href="{self.path(job)}" data-job-id="{job.id}">{tags(h2=job.title)}'
            f'<span class="job-location">{escape(job.location)}</span></a></li>'
            for job in jobs
        )
        return document(
            f'<section data-total-job-results="{len(board.entries)}" data-current-page="{start // size + 1}"'
            f' data-records-per-page="{size}"><ul>{entries}</ul></section>'
        )

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return marked_up(board, job)
