"""The ways to keep a search: its feed, its calendar and its spreadsheet."""

from django.http import HttpRequest, QueryDict
from django.urls import reverse

from api import feeds, search_words
from api.addresses import origin_of
from api.search import parameters
from api.search.filters import OPTIONS, JobFilterSet
from api.search.samples import is_estimate

FIRST_JOBS = {
    "newest": "the newest {:,} jobs",
    "relevance": "the {:,} best matches",
    "deadline": "the first {:,} jobs by deadline",
}


class Subscriptions:
    """`query` is the whole search, with the page's defaults."""

    def __init__(self, request: HttpRequest, query: QueryDict, search: JobFilterSet, total: int) -> None:
        ordering = search.chosen["ordering"]
        unordered = parameters.changed(query, ("cursor", *OPTIONS))
        ordered = unordered if ordering == "newest" else parameters.changed(unordered, ordering=ordering)
        origin = origin_of(request)

        self.name = search_words.name_of(search)
        self.query = unordered.urlencode(safe=",")
        self.atom = f"{origin}{reverse('atom')}?{ordered.urlencode(safe=',')}"
        self.atom_holds = FIRST_JOBS[ordering].format(feeds.ATOM_ENTRIES)
        self.atom_can_miss_new_jobs = ordering != "newest" and total > feeds.ATOM_ENTRIES
        self.calendar = f"{origin}{reverse('calendar')}?{self.query}"
        self.webcal = f"webcal://{self.calendar.partition('://')[2]}"
        self.calendar_events = feeds.CALENDAR_EVENTS
        self.csv = f"{reverse('csv')}?{ordered.urlencode(safe=',')}"
        may_be_more = total > feeds.CSV_ROWS or is_estimate(total)
        self.csv_holds = FIRST_JOBS[ordering].format(feeds.CSV_ROWS) if may_be_more else "every job"
