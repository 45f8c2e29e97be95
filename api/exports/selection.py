"""The jobs of one export, and where its links lead."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from uuid import UUID

from django.http import QueryDict
from django.utils.encoding import iri_to_uri

from api import formatting
from api.published import PublishedJob
from api.search import paging, publication
from api.search.filters import search_for
from api.search.paging import EXPORTED_AT_ONCE
from jobs.models import Change, Job

MOST_CLOSED_DAYS = 365


@dataclass(frozen=True)
class Links:
    origin: str
    is_public: bool = True  # False while the site has no address that others can reach.
    to_employers: bool = False  # Only the operator's command may ask for this.

    def page(self, job: PublishedJob) -> str:
        return f"{self.origin}{job.path}"

    def company(self, job: PublishedJob) -> str:
        return iri_to_uri(f"{self.origin}/companies/{job.company.slug}/")

    def apply(self, job: PublishedJob) -> str | None:
        """None where the hand-off is not permitted, and for a closed job."""
        if not job.apply_path:
            return None
        return iri_to_uri(job.apply_to) if self.to_employers else f"{self.origin}{job.apply_path}"


class Selection:
    """A search's open jobs, and those that closed in the last so many days."""

    def __init__(self, query: QueryDict, closed_days: int = 0) -> None:
        self.query = query
        self.search = search_for(query)
        self.now = self.search.now
        self.closed_days = closed_days
        self.open_or_closed = search_for(query, queryset=publication.published(self.now), now=self.now).qs

    def open_jobs(self) -> Iterator[PublishedJob]:
        return paging.everything(self.search)

    def count_open(self) -> int:
        return int(self.search.qs.count())

    @cached_property
    def closed_ids(self) -> list[UUID]:
        if not self.closed_days:
            return []
        closings = Change.objects.filter(kind=Change.Kind.CLOSED, at__gt=self.now - timedelta(days=self.closed_days))
        closed = self.open_or_closed.filter(status=Job.Status.EXPIRED, job__in=closings.values("job"))
        return list(closed.order_by("-listed_at", "-job").values_list("job", flat=True))

    def closed_jobs(self) -> Iterator[PublishedJob]:
        for start in range(0, len(self.closed_ids), EXPORTED_AT_ONCE):
            job_ids = self.closed_ids[start : start + EXPORTED_AT_ONCE]
            found = publication.read_jobs(job_ids, self.now)
            yield from (found[job_id] for job_id in job_ids if job_id in found and not found[job_id].is_open)

    def last_change(self) -> datetime | None:
        """When one of the search's jobs last opened, changed or closed."""
        changes = Change.objects.filter(job__in=self.open_or_closed.values("job"))
        return changes.order_by("-pk").values_list("at", flat=True).first()


def is_for_us_citizens(job: PublishedJob) -> bool:
    """The lists' mark and wording name the United States, and so would be wrong for a job elsewhere."""
    return job.facts.sponsorship == "citizens_only" and formatting.countries(job) == ["US"]
