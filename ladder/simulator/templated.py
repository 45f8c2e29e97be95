"""The other vendors on the wire. Each is told apart by its addresses and by how it writes a page."""

import re
from abc import abstractmethod
from dataclasses import replace
from html import escape

from ladder.simulator.board import Answer, Call, SimulatedBoard, SimulatedJob
from ladder.simulator.vendors import Json, Vendor

Jobs = list[SimulatedJob]


class Templated(Vendor):
    rows_key = None
    address: str  # With {} for the token.
    size: int | None = None  # Rows on a page, unless the board has its own cap.
    counts_pages = False  # Its offset is a page number.
    missing = Answer.html("Not found", 404)

    def careers_url(self, token: str) -> str:
        return self.address.format(token)

    def unknown(self) -> Answer:
        return self.missing

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        size = board.cap or self.size or len(board.live) or 1
        start = call.offset * (size if self.counts_pages else 1)
        return self.write(board, board.live[start : start + size], start, size)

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


def link(job: SimulatedJob) -> str:
    return f"https://careers.example/job/{job.id}"


class Oracle(Templated):
    route = re.compile(
        r"(?P<token>[^/]+)\.fa\.oraclecloud\.com/hcmRestApi/resources/latest/recruitingCE\w+(?P<posting>)"
    )
    address, size = "https://{}.fa.oraclecloud.com/hcmUI/CandidateExperience/en/sites/CX_1/jobs", 200
    last_offset = 10_000

    def finder(self, call: Call, name: str) -> str:
        return next(iter(re.findall(rf'\b{name}="?(\w+)', call.query.get("finder", ""))), "")

    def offset(self, call: Call) -> int:
        return int(self.finder(call, "offset") or 0)

    def posting(self, found: re.Match[str], call: Call) -> str:
        return self.finder(call, "Id")

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"Id": job.id, "Title": job.title, "PrimaryLocation": job.location, "PostedDate": f"{job.posted_at:%F}"}

    def page(self, board: SimulatedBoard, call: Call) -> Answer:
        if self.finder(call, "sortBy") == "POSTING_DATES_ASC":
            board = replace(board, jobs=dict(reversed(board.jobs.items())))
        return super().page(board, call)

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        rows = self.rows(board, jobs) if start < self.last_offset else []
        search = {"TotalJobsCount": len(board.live), "Offset": start, "Limit": size, "requisitionList": rows}
        return Answer.json({"items": [search]})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"items": [self.row(board, job) | {"ExternalDescriptionStr": job.description}]})

    def gone(self) -> Answer:
        return Answer.json({"items": []})


class Icims(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.icims\.com/jobs/(search|(?P<posting>\d+)/[^/]+/job)")
    address, size, counts_pages = "https://{}.icims.com/jobs/intro", 20, True

    def offset(self, call: Call) -> int:
        return int(call.query.get("pr", 0))

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        cards = "".join(
            f'<li class="iCIMS_JobCardItem"><a href="/jobs/{job.id}/slug/job?in_iframe=1">'
            f"Title {tags(h3=job.title)}</a></li>"
            for job in jobs
        )
        position = f"Page {start // size + 1} of {-(-len(board.live) // size)}" if jobs else "No jobs"
        return document(f'<html><div class="iCIMS_ListingsPage">{position}<ul>{cards}</ul></div></html>')

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return marked_up(board, job)


class SuccessFactors(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.jobs2web\.com/sitemal\.xml(?P<posting>)")
    address = "https://{}.jobs2web.com/search/"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        items = "".join(
            f"<item>{tags(title=f'{job.title} ({job.location})', link=link(job), description=job.description)}"
            f"{tags(**{'g:id': job.id, 'g:location': job.location})}</item>"
            for job in jobs
        )
        return document(f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>')


class Workable(Templated):
    route = re.compile(r"apply\.workable\.com/api/v1/widget/accounts/(?P<token>[^/]+)(?P<posting>)")
    address, missing = "https://apply.workable.com/{}/", Answer.html("Workable")

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        rows = [
            {"shortcode": job.id, "title": job.title, "city": city, "url": link(job), "description": job.description}
            for job in jobs
            for city in job.location.split("; ")
        ]
        return Answer.json({"name": board.employer, "jobs": rows})


class Eightfold(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.eightfold\.ai/api/pcsx/(search|position_details)(?P<posting>)")
    address, size, missing = "https://{}.eightfold.ai/careers", 10, Answer.json({"message": "Not found"}, 404)

    def offset(self, call: Call) -> int:
        return int(call.query.get("start", 0))

    def posting(self, found: re.Match[str], call: Call) -> str:
        return call.query.get("position_id", "")

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {
            "id": int(job.id),
            "name": job.title,
            "locations": [job.location],
            "postedTs": int(job.posted_at.timestamp()),
        }

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"data": {"count": len(board.live), "positions": self.rows(board, jobs)}})

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return Answer.json({"data": self.row(board, job) | {"jobDescription": job.description}})


class Jobvite(Templated):
    route = re.compile(r"jobs\.jobvite\.com/(?P<token>[^/]+)/(search|(job/)?(?P<posting>[\w-]+))")
    address, size, counts_pages = "https://jobs.jobvite.com/{}/jobs", 50, True
    closed_list = "jobs"  # Where a closed posting leads.

    def unknown(self) -> Answer:
        return Answer(302, headers={"Location": "https://www.jobvite.com/support/?invalid=1"})

    def offset(self, call: Call) -> int:
        return int(call.query.get("p", 0))

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        rows = "".join(
            f'<tr><td class="jv-job-list-name"><a href="/{board.token}/job/{job.id}">{escape(job.title)}</a></td>'
            f'<td class="jv-job-list-location">{escape(job.location)}</td></tr>'
            for job in jobs
        )
        span = f'<p class="jv-pagination-text">{start + 1}-{start + len(jobs)} of {len(board.live)}</p>'
        return document(
            f'<html><table class="jv-job-list">{rows}</table>{span if jobs else "There are no open jobs."}</html>'
        )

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


class Recruitee(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.recruitee\.com/api/feeds/offers\.xml(?P<posting>)")
    address = "https://{}.recruitee.com/o/a-posting"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        offers = "".join(
            f"<offer>{tags(id=job.id, title=job.title, description=job.description, careers_url=link(job))}"
            f"<locations>{tags(location=job.location)}</locations></offer>"
            for job in jobs
        )
        return document(f"<offers>{offers}</offers>")


class Personio(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.jobs\.personio\.de/xml(?P<posting>)")
    address, missing = "https://{}.jobs.personio.de/job/1", Answer(307, headers={"Location": "https://personio.com/"})

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        positions = "".join(
            f"<position>{tags(id=job.id, name=job.title, office=job.location)}<jobDescriptions><jobDescription>"
            f"{tags(name='The role', value=job.description)}</jobDescription></jobDescriptions></position>"
            for job in jobs
        )
        return document(f"<workzag-jobs>{positions}</workzag-jobs>")


class Teamtailor(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.teamtailor\.com/jobs\.rss(?P<posting>)")
    address, size = "https://{}.teamtailor.com/jobs", 100

    def offset(self, call: Call) -> int:
        return int(call.query.get("offset", 0))

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        items = "".join(
            f"<item>{tags(guid=job.id, title=job.title, link=link(job), description=job.description)}"
            f"<tt:locations><tt:location>{tags(**{'tt:name': job.location})}</tt:location></tt:locations></item>"
            for job in jobs
        )
        return document(f'<rss xmlns:tt="https://teamtailor.com/locations"><channel>{items}</channel></rss>')


class BambooHr(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.bamboohr\.com/careers/(list|(?P<posting>\d+)/detail)")
    address = "https://{}.bamboohr.com/careers/7"

    def unknown(self) -> Answer:
        return Answer(302, headers={"Location": "https://www.bamboohr.com/"})

    def row(self, board: SimulatedBoard, job: SimulatedJob) -> Json:
        return {"id": job.id, "jobOpeningName": job.title, "location": {"city": job.location}}

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        return Answer.json({"meta": {"totalCount": len(jobs)}, "result": self.rows(board, jobs)})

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


class OwnSite(Templated):
    """An employer's own pages with JSON-LD, listed by a sitemap."""

    route = re.compile(r"(?P<token>[^/]+)\.example/(sitemap\.xml|jobs/(?P<posting>\d+)/[^/]*)")
    address = "https://{}.example/sitemap.xml"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        urls = "".join(f"<url>{tags(loc=f'https://{board.token}.example/jobs/{job.id}/a-slug')}</url>" for job in jobs)
        return document(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>')

    def write_one(self, board: SimulatedBoard, job: SimulatedJob) -> Answer:
        return marked_up(board, job)
