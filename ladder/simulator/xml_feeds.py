"""Vendors that answer with an XML feed."""

import re

from ladder.simulator.board import Answer, Call, SimulatedBoard
from ladder.simulator.templated import Jobs, Templated, document, link, tags


class SuccessFactors(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.jobs2web\.com/sitemal\.xml(?P<posting>)")
    address = "https://{}.jobs2web.com/search/"
    list_marker = "channel"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        items = "".join(
            f"<item>{tags(title=f'{job.title} ({job.location})', link=link(job), description=job.description)}"
            f"{tags(**{'g:id': job.id, 'g:location': job.location})}</item>"
            for job in jobs
        )
        return document(f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>')


class Recruitee(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.recruitee\.com/api/feeds/offers\.xml(?P<posting>)")
    address = "https://{}.recruitee.com/o/a-posting"
    list_marker = "offers"

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        offers = "".join(
            f"<offer>{tags(id=job.id, title=job.title, description=job.description, careers_url=link(job))}"
            f"<locations>{tags(location=job.location)}</locations></offer>"
            for job in jobs
        )
        return document(f"<offers>{offers}</offers>")


class Personio(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.jobs\.personio\.de/xml(?P<posting>)")
    address = "https://{}.jobs.personio.de/job/1"
    list_marker = "workzag-jobs"
    missing = Answer(307, headers={"Location": "https://personio.com/"})

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        positions = "".join(
            f"<position>{tags(id=job.id, name=job.title, office=job.location)}<jobDescriptions><jobDescription>"
            f"{tags(name='The role', value=job.description)}</jobDescription></jobDescriptions></position>"
            for job in jobs
        )
        return document(f"<workzag-jobs>{positions}</workzag-jobs>")


class Teamtailor(Templated):
    route = re.compile(r"(?P<token>[^/]+)\.teamtailor\.com/jobs\.rss(?P<posting>)")
    address = "https://{}.teamtailor.com/jobs"
    list_marker = "channel"
    size = 100

    def offset(self, call: Call) -> int:
        return int(call.query.get("offset", 0))

    def write(self, board: SimulatedBoard, jobs: Jobs, start: int, size: int) -> Answer:
        items = "".join(
            f"<item>{tags(guid=job.id, title=job.title, link=link(job), description=job.description)}"
            f"<tt:locations><tt:location>{tags(**{'tt:name': job.location})}</tt:location></tt:locations></item>"
            for job in jobs
        )
        return document(f'<rss xmlns:tt="https://teamtailor.com/locations"><channel>{items}</channel></rss>')
