"""Jobs as the tables of a README on GitHub. The bytes change only when a job changes or falls into doubt."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain
from urllib.parse import quote

from django.utils.text import slugify

from api import formatting
from api.exports.selection import Links, Selection, is_for_us_citizens
from api.labels import label_of
from api.published import PublishedJob
from api.search import parameters
from api.site.controls import ALL_LEVELS
from api.site_settings import site_settings
from sources.errors import Refusal
from sources.facts.summary import Category
from sources.plurals import counted
from sources.text import text

# GitHub cuts a README off at 512,000 bytes. The rest is room for edits between two exports.
LARGEST = 500_000
MOST_PLACES = 4
LONGEST_TEXT = 200
OTHER = "Other"
HEADER = ("| Company | Role | Location | Application | Age |", "|---|---|---|---|---|")
AS_ABOVE = "↳"

SPONSORS, NO_SPONSORSHIP, US_CITIZENS, CITIZENS, ADVANCED, CLOSED = "✅", "🛂", "🇺🇸", "🪪", "🎓", "🔒"
UNSEEN, OVERDUE = "❓", "⌛"
LEGEND = {
    SPONSORS: "Sponsors visas",
    NO_SPONSORSHIP: "Does not sponsor visas",
    US_CITIZENS: "Requires U.S. citizenship",
    CITIZENS: "Requires citizenship",
    ADVANCED: "Requires an advanced degree",
    UNSEEN: "May have closed",
    OVERDUE: "Past its deadline",
    CLOSED: "Closed",
}
SPONSORSHIP_MARKS = {"offered": SPONSORS, "not_offered": NO_SPONSORSHIP, "citizens_only": CITIZENS}
ADVANCED_DEGREES = {"master", "mba", "phd"}

# An employer's text must not pass for one of our marks, or turn the rest of its row around.
NOT_THEIRS = re.compile("|".join([*LEGEND, AS_ABOVE, "[\u202a-\u202e\u2066-\u2069]"]))
ESCAPES = str.maketrans({"<": "&lt;", ">": "&gt;", **{sign: f"\\{sign}" for sign in "\\`*_[]|~$"}})
ENTITY = re.compile(r"&(?=#?\w+;)")
# GitHub makes links, mentions and emoji of these even when they are escaped. An empty tag in between stops it.
SELF_LINKING = re.compile(r"www(?=\.)|[@:](?=\S)", re.IGNORECASE)
EMPTY_TAG = "<span></span>"


@dataclass(frozen=True)
class Row:
    section: str
    company: str
    marks: tuple[str, ...]
    cells: str  # All but the company.


@dataclass(frozen=True)
class Tables:
    text: str
    shown: int
    left_out: int  # For lack of room.


def as_markdown(selection: Selection, links: Links, *, room: int = LARGEST, line_end: str = "\n") -> Tables:
    """As many rows as fit in so many bytes. Closed jobs are the first to be left out, and then the oldest."""
    page = Page(selection, links, line_end)
    rows = []
    least_size = 0
    for job in chain(selection.open_jobs(), selection.closed_jobs()):
        rows.append(row_of(job, links, page.day, selection.now))
        least_size += len(rows[-1].cells)
        if least_size > room:
            break

    def size(count: int) -> int:
        return len(page.text(rows[:count]).encode())

    shown = len(rows) if size(len(rows)) <= room else bisect_right(range(len(rows)), room, key=size) - 1
    if shown < 0:
        raise Refusal(f"No table fits in the {max(0, room):,} bytes that are left under the size limit.")
    return Tables(page.text(rows[:shown]), shown, max(0, page.total - shown))


class Page:
    """All that stands around the rows."""

    def __init__(self, selection: Selection, links: Links, line_end: str) -> None:
        self.line_end = line_end
        self.open = selection.count_open()
        self.total = self.open + len(selection.closed_ids)
        self.day = (selection.last_change() or selection.now).date()
        self.site = escaped(site_settings().name)
        if links.is_public:
            query = parameters.changed(selection.query)
            query.setdefault("level", ALL_LEVELS)  # The site's own default is narrower than an export's.
            self.site = link(self.site, f"{links.origin}/?{query.urlencode(safe=',')}")

    def text(self, rows: list[Row]) -> str:
        names = [*(label_of("category", category) for category in Category), OTHER]
        sections: dict[str, list[Row]] = {name: [] for name in names}
        for row in rows:
            sections[row.section].append(row)
        sections = {name: members for name, members in sections.items() if members}
        marks = {mark for row in rows for mark in row.marks}
        paragraphs = [
            self.summary(len(rows)),
            " · ".join(f"[{name}](#{slugify(name)}) ({len(members):,})" for name, members in sections.items()),
            " · ".join(f"{mark} {meaning}" for mark, meaning in LEGEND.items() if mark in marks),
        ]
        for name, members in sections.items():
            paragraphs += [f"## {name}", self.line_end.join(table_of(members))]
        return (self.line_end * 2).join(filter(None, paragraphs)) + self.line_end

    def summary(self, shown: int) -> str:
        sentences = [f"{counted(self.open, 'open job')} from {self.site}."]
        if shown < self.open:
            sentences.append(f"Only the first {shown:,} fit here, and the site has the other {self.open - shown:,}.")
        if shown:
            sentences.append(f"Ages are as of {self.day}, when a job here last changed.")
        return " ".join(sentences)


def table_of(rows: list[Row]) -> list[str]:
    lines = list(HEADER)
    above = None
    for row in rows:
        company = AS_ABOVE if row.company == above else f"**{row.company}**"
        lines.append(f"| {company} | {row.cells} |")
        above = row.company
    return lines


def row_of(job: PublishedJob, links: Links, day: date, now: datetime) -> Row:
    marks = marks_of(job, now)
    role = " ".join([escaped(job.facts.title), *marks])
    cells = " | ".join([role, places_of(job), application_of(job, links), age_of(job, day)])
    section = label_of("category", job.facts.categories[0]) if job.facts.categories else OTHER
    return Row(section, escaped(job.company.name), marks if job.is_open else (*marks, CLOSED), cells)


def marks_of(job: PublishedJob, now: datetime) -> tuple[str, ...]:
    marks = []
    if job.facts.sponsorship:
        marks.append(US_CITIZENS if is_for_us_citizens(job) else SPONSORSHIP_MARKS[job.facts.sponsorship])
    if job.facts.degrees and ADVANCED_DEGREES.issuperset(job.facts.degrees):
        marks.append(ADVANCED)
    if job.is_unseen(now):
        marks.append(UNSEEN)
    if job.is_open and job.is_overdue(now):
        marks.append(OVERDUE)
    return tuple(marks)


def places_of(job: PublishedJob) -> str:
    places = formatting.places(job)
    shown = [escaped(place) for place in places[:MOST_PLACES]]
    if len(places) > MOST_PLACES:
        shown.append(f"and {len(places) - MOST_PLACES} more")
    return "<br>".join(shown)


def application_of(job: PublishedJob, links: Links) -> str:
    if not job.is_open:
        return CLOSED
    address = links.apply(job)
    return link("Apply", address) if address else link("View", links.page(job))


def age_of(job: PublishedJob, day: date) -> str:
    if job.listing_date is None:
        return "–"
    days = max(0, (day - job.listing_date.date()).days)
    return f"{days}d" if days < 30 else f"{days // 30}mo"


def escaped(words: str) -> str:
    """Outside text, which GitHub then shows as it was written."""
    line = text(NOT_THEIRS.sub("", words))
    if len(line) > LONGEST_TEXT:
        line = f"{line[: LONGEST_TEXT - 1]}…"
    line = ENTITY.sub("&amp;", line).translate(ESCAPES)
    return SELF_LINKING.sub(rf"\g<0>{EMPTY_TAG}", line)


def link(label: str, address: str) -> str:
    """Nothing in the address can end the link or the cell."""
    safe_address = ENTITY.sub("&amp;", quote(address, safe="/#%[]=:;$&+,!?*@'~"))
    return f"[{label}]({safe_address})"
