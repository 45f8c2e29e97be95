"""Any search as an Atom feed, a calendar of deadlines or a spreadsheet."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import wraps

import icalendar
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from rest_framework.exceptions import ValidationError

from api import addresses, changes, formatting, search_words, tables
from api.addresses import origin_of
from api.published import PublishedJob
from api.search import parameters
from api.search.filter_types import MOST_DAYS
from api.search.paging import Page, find_page
from api.search.publication import UNDATED
from api.site_settings import site_settings

ATOM_ENTRIES = 100
CALENDAR_EVENTS = 500
CSV_ROWS = 5000
REFRESH_HOURS = 12
# An event's revision is the seconds from then to its job's last change. That fits a calendar's 32 bits for 68 years.
REVISIONS_BEGIN = datetime(2020, 1, 1, tzinfo=UTC)
NOT_TEXT = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
# Without it, Excel reads UTF-8 in the local code page.
BYTE_ORDER_MARK = "\ufeff"

View = Callable[[HttpRequest], HttpResponse]


def refusing_in_json(view: View) -> View:
    """Answer a search that cannot be read as the API does."""

    @wraps(view)
    def wrapped(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except ValidationError as error:
            return JsonResponse(error.detail, status=400)

    return wrapped


def printable(words: str) -> str:
    return NOT_TEXT.sub(" ", words)


def answer(request: HttpRequest, query: QueryDict, page: Page, body: str | bytes, content_type: str) -> HttpResponse:
    response = HttpResponse(body, f"{content_type}; charset=utf-8")
    if next_page := addresses.next_page(request, query, page.next_cursor):
        response["Link"] = f'<{next_page}>; rel="next"'
    return response


class Feed(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """Never the present, which would give an empty feed a new ETag at each request."""
        return super().latest_post_date() if self.items else UNDATED


@refusing_in_json
def atom(request: HttpRequest) -> HttpResponse:
    search, page = find_page(request.GET, ATOM_ENTRIES)
    origin = origin_of(request)
    query = parameters.changed(request.GET, parameters.PAGING)
    feed_address = f"{origin}{request.path}?{query.urlencode()}".rstrip("?")
    query.setdefault("level", search_words.ALL_LEVELS)  # A feed's default, which is not the site's.
    site_address = f"{origin}/?{query.urlencode()}"
    site = site_settings()
    feed = Feed(
        printable(f"{site.name}: {search_words.name_of(search)}"),
        site_address,
        "",
        subtitle=printable(site.tagline) or None,
        author_name=printable(site.name),
        author_email=site.contact_email or None,
        feed_url=feed_address,
        feed_guid=feed_address,
    )
    changed_at = changes.last_changed([job.id for job in page.jobs])
    for job in page.jobs:
        feed.add_item(
            printable(formatting.headline(job)),
            f"{origin}{job.path}",
            escape(printable(formatting.summary(job, search.now))),  # The summary is declared to be HTML.
            author_name=printable(job.company.name),
            unique_id=f"urn:uuid:{job.id}",
            categories=formatting.fields(job),
            pubdate=job.listing_date,
            updateddate=changed_at.get(job.id, job.first_seen_at),
        )
    return answer(request, request.GET, page, feed.writeString("utf-8"), "application/atom+xml")


@refusing_in_json
def calendar(request: HttpRequest) -> HttpResponse:
    days = request.GET.get("deadline_within") or str(MOST_DAYS)
    query = parameters.changed(request.GET, ordering="deadline", deadline_within=days)
    search, page = find_page(query, CALENDAR_EVENTS)
    origin = origin_of(request)
    not_asked_for = [] if request.GET.get("deadline_within") else ["deadline_within"]
    events = calendar_named(
        printable(f"{site_settings().name} deadlines: {search_words.name_of(search, *not_asked_for)}")
    )
    changed_at = changes.last_changed([job.id for job in page.jobs])
    for job in page.jobs:
        # Its deadline can have been taken away since the page was chosen.
        if job.facts.deadline:
            event = event_of(job, job.facts.deadline, origin, search.now)
            mark_revision(event, changed_at.get(job.id, job.first_seen_at))
            events.add_component(event)
    if not events.subcomponents:
        events.add_component(utc_zone())
    return answer(request, query, page, events.to_ical(), "text/calendar")


def calendar_named(name: str) -> icalendar.Calendar:
    events = icalendar.Calendar()
    events.add("prodid", "-//Ladder//Deadlines//EN")
    events.add("version", "2.0")
    # Each of these has a standard name, and an older one that more calendars read.
    events.add("name", name)
    events.add("x-wr-calname", name)
    events.add(
        "refresh-interval", icalendar.vDuration(timedelta(hours=REFRESH_HOURS)), parameters={"value": "DURATION"}
    )
    events.add("x-published-ttl", f"PT{REFRESH_HOURS}H")
    return events


def utc_zone() -> icalendar.Timezone:
    """A calendar must hold at least one component. This one shows nothing."""
    rule = icalendar.TimezoneStandard()
    rule.add("dtstart", UNDATED.replace(tzinfo=None))
    rule.add("tzoffsetfrom", timedelta(0))
    rule.add("tzoffsetto", timedelta(0))
    zone = icalendar.Timezone()
    zone.add("tzid", "UTC")
    zone.add_component(rule)
    return zone


def mark_revision(event: icalendar.Event, changed_at: datetime) -> None:
    """A calendar keeps the copy that it has unless these have risen."""
    event.add("sequence", max(0, int((changed_at - REVISIONS_BEGIN).total_seconds())))
    event.add("dtstamp", changed_at)
    event.add("last-modified", changed_at)


def event_of(job: PublishedJob, day: date, origin: str, now: datetime) -> icalendar.Event:
    address = f"{origin}{job.path}"
    summary = f"Deadline: {formatting.headline(job)}"
    event = icalendar.Event()
    if doubt := formatting.doubt(job, now):
        summary = f"{summary}. {doubt}"
        event.add("status", "TENTATIVE")
    event.add("uid", str(job.id))
    event.add("dtstart", day)
    event.add("dtend", day + timedelta(days=1))
    event.add("summary", printable(summary))
    event.add("description", address)  # Some calendars read it as HTML, so it holds none of the employer's words.
    event.add("location", printable("; ".join(formatting.places(job))))
    event.add("url", address)
    event.add("transp", "TRANSPARENT")
    return event


@refusing_in_json
def spreadsheet(request: HttpRequest) -> HttpResponse:
    _, page = find_page(request.GET, CSV_ROWS)
    lines = tables.as_csv(page.jobs, origin_of(request))
    response = answer(request, request.GET, page, BYTE_ORDER_MARK + "".join(lines), "text/csv")
    response["Content-Disposition"] = 'attachment; filename="jobs.csv"'
    return response
