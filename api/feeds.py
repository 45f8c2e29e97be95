"""Any search as an Atom feed, a calendar of deadlines or a spreadsheet."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import wraps

import icalendar
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from rest_framework.exceptions import ValidationError

from api import changes, formatting, serializers, tables, values
from api.search.filters import PAGING, Search
from api.search.paging import Page, paginate
from api.search.publication import UNDATED, listing_date
from api.serializers import origin_of

ATOM_ENTRIES = 100
CALENDAR_EVENTS = 500
CSV_ROWS = 5000
NOT_TEXT = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")

View = Callable[[HttpRequest], HttpResponse]


def checked(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except ValidationError as error:
            return JsonResponse(error.detail, status=400)

    return guarded


def text(words: str) -> str:
    return NOT_TEXT.sub(" ", words)


def name_of(search: Search, what: str) -> str:
    return text(f"Ladder: {what} for {search.chosen['q']}" if "q" in search.chosen else f"Ladder: {what}")


def answer(request: HttpRequest, page: Page, body: str | bytes, kind: str) -> HttpResponse:
    response = HttpResponse(body, f"{kind}; charset=utf-8")
    if page.next_query:
        response["Link"] = f'<{origin_of(request)}{request.path}?{page.next_query}>; rel="next"'
    return response


class Feed(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """Never the present, which would give an empty feed a new ETag at each request."""
        return super().latest_post_date() if self.items else UNDATED


@checked
def atom(request: HttpRequest) -> HttpResponse:
    search, origin = Search(request.GET, also=["cursor"]), origin_of(request)
    page, query = paginate(search, ATOM_ENTRIES), values.changed(request.GET, PAGING).urlencode()
    address = f"{origin}{request.path}?{query}".rstrip("?")
    feed = Feed(name_of(search, "jobs"), f"{origin}/?{query}".rstrip("?"), "", feed_url=address, feed_guid=address)
    changed_at = changes.last_changed([entry["job_id"] for entry in page.entries])
    for entry in page.entries:
        job = serializers.job(entry, origin)
        feed.add_item(
            text(formatting.headline(job)),
            job["url"],
            escape(text(formatting.summary(job))),  # The summary is declared to be HTML.
            author_name=text(job["company"]["name"]),
            unique_id=f"urn:uuid:{job['id']}",
            pubdate=listing_date(entry),
            updateddate=changed_at.get(entry["job_id"], entry["first_seen_at"]),
        )
    return answer(request, page, feed.writeString("utf-8"), "application/atom+xml")


@checked
def calendar(request: HttpRequest) -> HttpResponse:
    days = request.GET.get("deadline_within") or "3650"
    search = Search(values.changed(request.GET, ordering="deadline", deadline_within=days), also=["cursor"])
    page, origin = paginate(search, CALENDAR_EVENTS), origin_of(request)
    events = icalendar.Calendar()
    heading = {"prodid": "-//Ladder//Deadlines//EN", "version": "2.0", "x-wr-calname": name_of(search, "deadlines")}
    for name, words in heading.items():
        events.add(name, words)
    for entry in page.entries:
        events.add_component(event_of(serializers.job(entry, origin)))
    return answer(request, page, events.to_ical(), "text/calendar")


def event_of(job: formatting.Job) -> icalendar.Event:
    event, day = icalendar.Event(), date.fromisoformat(job["deadline"])
    for name, value in {
        "uid": job["id"],
        "dtstamp": job["first_seen_at"],
        "dtstart": day,
        "dtend": day + timedelta(days=1),
        "summary": text(f"Deadline: {formatting.headline(job)}"),
        # Some calendars read a description as HTML, so it holds none of the employer's words.
        "description": job["url"],
        "location": text("; ".join(formatting.places(job))),
        "url": job["url"],
        "transp": "TRANSPARENT",
    }.items():
        event.add(name, value)
    return event


@checked
def spreadsheet(request: HttpRequest) -> HttpResponse:
    page, origin = paginate(Search(request.GET, also=["cursor"]), CSV_ROWS), origin_of(request)
    rows = tables.as_csv(serializers.job(entry, origin) for entry in page.entries)
    # Without the byte order mark, Excel reads UTF-8 in the local code page.
    response = answer(request, page, "\ufeff" + "".join(rows), "text/csv")
    response["Content-Disposition"] = 'attachment; filename="jobs.csv"'
    return response
