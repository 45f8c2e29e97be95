"""The one query through which the public sees jobs. Permission is checked as each request is answered."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from jobs.models import Job, SearchDocument
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from sources.models import Company, Source

Documents = QuerySet[SearchDocument, Any]
Entry = dict[str, Any]

ACTIVE = SearchDocument.Status.ACTIVE
COLUMNS = (
    *("job_id", "status", "facts", "first_seen_at", "listed_at", "last_seen_at", "apply_to", "may_apply"),
    *("company__slug", "company__name"),
)


def every_source_may(permission: str, now: datetime) -> Any:
    shown = Source.objects.filter(pk__any=OuterRef("source_ids"))
    return ~Exists(shown.exclude(**{f"{permission}_until__gt": now}))


def published(now: datetime) -> Documents:
    sightings = Occurrence.objects.filter(member__job=OuterRef("job"), source__any=OuterRef("source_ids"))
    return SearchDocument.objects.filter(every_source_may("publish", now)).annotate(
        # Read, not stored: an unchanged rescan moves it for a whole board without writing any document.
        last_seen_at=Subquery(sightings.annotate(seen=last_sighting()).order_by("-seen").values("seen")[:1]),
        may_apply=every_source_may("apply", now),
    )


def listing(now: datetime) -> Documents:
    entries: Documents = published(now).filter(status=ACTIVE).values(*COLUMNS)
    return entries


def survivor_of(job_id: str, now: datetime) -> UUID | None:
    """The job that this one has merged into, if that may be published."""
    merged = Job.objects.filter(pk=parse_id(job_id)).values("merged_into")
    return published(now).filter(job__in=merged).values_list("job", flat=True).first()


def of_companies(documents: Documents, slugs: list[str]) -> Documents:
    """A former slug leads to the company that has it now."""
    named = Company.objects.filter(slug__in=slugs).values_list(Coalesce("merged_into", "pk"), flat=True)
    return documents.filter(company__in=list(named))


def parse_id(job_id: str) -> UUID:
    """Text that is no id gives one that no job has."""
    try:
        return UUID(job_id)
    except ValueError:
        return UUID(int=0)


def find(job_id: str, now: datetime) -> Entry | None:
    """One job, open or closed, with its description if that may be shown."""
    documents = published(now).filter(job=parse_id(job_id))
    entry: Entry | None = documents.values(
        *COLUMNS, text=F("description__description"), may_describe=every_source_may("describe", now)
    ).first()
    if entry and not entry["may_describe"]:
        entry["text"] = None
    return entry
