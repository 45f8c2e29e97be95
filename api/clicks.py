"""Counting apply clicks. Only the job and the day are kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone

from api import tables
from api.models import ClickCount
from sources.db.statements import run

COUNT = """
    INSERT INTO api_clickcount (job_id, day, clicks) VALUES (%s, %s, 1)
    ON CONFLICT (job_id, day) DO UPDATE SET clicks = api_clickcount.clicks + 1
"""
# A browser sends one of these when it fetches a link that nobody has clicked.
AHEAD_OF_A_CLICK = ("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz")
LONGEST_AGENT = 400  # Matching takes time in proportion, and a crawler names itself well within this.


@dataclass(frozen=True)
class Grouping:
    label: str
    columns: tuple[str, ...]
    order: tuple[str, ...]


GROUPINGS = {
    "job": Grouping("Job", ("job_id", "title", "company"), ("-clicks", "job_id")),
    "company": Grouping("Company", ("slug", "company"), ("-clicks", "slug")),
    "day": Grouping("Day", ("day",), ("-day",)),
    "job_and_day": Grouping("Job and day", ("day", "job_id", "title", "company"), ("-day", "-clicks", "job_id")),
}
# A merged job's clicks count for the job that it is now a part of.
COLUMNS = {
    "day": F("day"),
    "job_id": Coalesce("job__merged_into_id", "job_id"),
    "title": Coalesce("job__merged_into__title", "job__title"),
    "slug": Coalesce("job__merged_into__company__slug", "job__company__slug"),
    "company": Coalesce("job__merged_into__company__name", "job__company__name"),
}


def count(request: HttpRequest, job_id: UUID) -> None:
    if is_a_click(request):
        run(COUNT, [job_id, timezone.now().date()])


def is_a_click(request: HttpRequest) -> bool:
    from crawlerdetect import CrawlerDetect  # Only the apply redirect needs its patterns.

    if request.method != "GET" or any(name in request.headers for name in AHEAD_OF_A_CLICK):
        return False
    agent = request.headers.get("User-Agent", "").strip()[:LONGEST_AGENT]
    return bool(agent) and not CrawlerDetect().is_crawler(agent)  # Every browser names itself.


def between(since: date | None, until: date | None) -> QuerySet[ClickCount]:
    """Both days are included."""
    return ClickCount.objects.filter(day__range=(since or date.min, until or date.max))


def total(counts: QuerySet[ClickCount]) -> int:
    return int(counts.aggregate(total=Sum("clicks", default=0))["total"])


def header(by: str) -> tuple[str, ...]:
    return (*GROUPINGS[by].columns, "clicks")


def rows(counts: QuerySet[ClickCount], by: str) -> QuerySet[ClickCount, tuple[Any, ...]]:
    """With the columns of `header`."""
    grouping = GROUPINGS[by]
    # An annotation may not take the name of a field.
    groups = counts.values(**{f"shown_{name}": COLUMNS[name] for name in grouping.columns})
    order = [f"-shown_{name[1:]}" if name.startswith("-") else f"shown_{name}" for name in grouping.order]
    summed = groups.annotate(shown_clicks=Sum("clicks")).order_by(*order)
    return summed.values_list(*(f"shown_{name}" for name in header(by)))


def as_csv(counts: QuerySet[ClickCount], by: str) -> Iterator[str]:
    yield tables.line(header(by))
    for row in rows(counts, by).iterator():
        yield tables.line(map(tables.cell, row))
