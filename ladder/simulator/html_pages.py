"""Vendors and employers that answer with web pages."""

import json
import math
import re
import uuid
from html import escape

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.templated import Jobs, Templated, document, tags
from ladder.simulator.vendors import Json


def marked_up(board: SimulatedBoard, job: SimulatedJob) -> Answer:
    posting = {
        "@type": "JobPosting",
        "title": job.title,
        "description": job.description,
        "hiringOrganization": {"name": board.employer},
        "jobLocation": {"address": job.location},
        "datePosted": job.posted_at.isoformat(),
    }
    script = Answer.json(posting | job.extra).body.decode().replace("<", "\\u003c")
    return document(f'<html><script type="application/ld+json">{script}</script></html>')


class Icims(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.icims\.com/jobs/(search|(?P<posting>\d+)/[^/]+/job)")
    address = "https://{}.icims.com/jobs/intro"
    list_marker = "iCIMS_ListingsPage"
    size = 20
    counts_pages = True

    def offset(self, call: Call) -> int:
        return int(call.query.get("pr", 0))

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        cards = "".join(
            f'<li class="iCIMS_JobCardItem"><a href="/jobs/{job.id}/slug/job?in_iframe=1">'
            f"Title {tags(h3=job.title)}</a></li>"
            for job in jobs
        )
        pages = math.ceil(len(board.entries) / size)
        position = f"Page {start // size + 1} of {pages}" if start < len(board.entries) else "No jobs"
        return document(f'<html><div class="iCIMS_ListingsPage">{position}<ul>{cards}</ul></div></html>')

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return marked_up(board, job)


class Jobvite(Templated):
    route = re.compile(r"jobs\.jobvite\.com/(?P<token>[^/]+)/(search/?|(job/)?(?P<posting>[\w-]+))")
    address = "https://jobs.jobvite.com/{}/jobs"
    list_marker = "jv-"
    size = 50
    counts_pages = True
    closed_list = "jobs"  # Where a closed posting leads.

    def unknown(self) -> Answer:
        return Answer(302, headers={"Location": "https://www.jobvite.com/support/?invalid=1"})

    def offset(self, call: Call) -> int:
        return int(call.query.get("p", 0)) if call.path.endswith("/") else 0  # Without the slash, it never pages.

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        rows = "".join(
            f'<tr><td class="jv-job-list-name"><a href="/{board.token}/job/{job.id}">{escape(job.title)}</a></td>'
            f'<td class="jv-job-list-location">{escape(job.location)}</td></tr>'
            for job in jobs
        )
        total = len(board.entries)
        span = f'<p class="jv-pagination-text">{start + 1}-{min(start + size, total)} of {total}</p>'
        footer = span if start < total else "There are no open jobs."
        return document(f'<html><table class="jv-job-list">{rows}</table>{footer}</html>')

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return document(
            f'<html>{tags(h2=job.title)}<div class="jv-job-detail-description">{job.description}</div></html>'
        )

    def detail(self, board: SimulatedBoard, posting: str) -> Answer:
        if posting == self.closed_list:
            return document('<html><p class="jv-page-error-header">The job listing no longer exists.</p></html>')
        job = board.jobs.get(posting)
        onward = Answer(303, headers={"Location": f"/{board.token}/{self.closed_list}?error=404"})
        return self.write_one(board, job) if job and job.listed else onward


class JazzHr(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.applytojob\.com/apply/jobs(/details/(?P<posting>\w+))?")
    address = "https://{}.applytojob.com/apply/AbCdEfGhIj/A-Slug"
    list_marker = "job_listings_wrapper"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        rows = "".join(
            f'<tr id="row_job_{job.id}"><td><a class="job_title_link" href="/apply/jobs/details/{job.id}?&">'
            f"{escape(job.title)}</a></td>{tags(td=job.location)}</tr>"
            for job in jobs
        )
        return document(f'<html><div id="job_listings_wrapper"><table>{rows}</table></div></html>')

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return marked_up(board, job)


class Paylocity(Templated):
    route = re.compile(r"recruiting\.paylocity\.com/Recruiting/Jobs/(All/(?P<token>[^/]+)|Details/(?P<posting>\d+))")
    list_marker = "pageData"

    def key(self, token: str) -> str:
        return str(uuid.uuid5(uuid.NAMESPACE_URL, token))

    def careers_url(self, token: str) -> str:
        return f"https://recruiting.paylocity.com/Recruiting/Jobs/All/{self.key(token)}"

    def token(self, found: re.Match[str]) -> str:
        return found["token"] or ""

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"JobId": int(job.id) if job.id else None, "JobTitle": job.title, "LocationName": job.location}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        data = json.dumps({"ModuleTitle": board.employer, "Jobs": self.rows(board, jobs)})
        return document(f"<html><script>window.pageData = {data};</script></html>")

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return document(f'<a href="{self.careers_url(board.token)}">All jobs</a>{marked_up(board, job).body.decode()}')


class OwnSite(Templated):
    """An employer's own pages with JSON-LD, listed by a sitemap."""

    route = re.compile(r"(?P<token>[^/]+)\.example/(sitemap\.xml|jobs/(?P<posting>\d+)/[^/]*)")
    address = "https://{}.example/sitemap.xml"
    list_marker = "urlset"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        addresses = [f"https://{board.token}.example/jobs/{job.id}/a-slug" if job.id else "" for job in jobs]
        urls = "".join(f"<url>{tags(loc=address)}</url>" for address in addresses)
        return document(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>')

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return marked_up(board, job)
