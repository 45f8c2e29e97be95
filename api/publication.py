"""The one query through which the public sees jobs. Permission is checked as each request is answered."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet, Subquery

from jobs.models import Job, SearchDocument
from jobs.models.projection import NO_DEADLINE, UNDATED
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from sources.models import Source

__all__ = ["NO_DEADLINE", "UNDATED"]

Documents = QuerySet[SearchDocument, Any]
Entry = dict[str, Any]

ACTIVE = SearchDocument.Status.ACTIVE
COLUMNS = (
    *("job_id", "status", "facts", "redacted", "first_seen_at", "listed_at", "apply_to"),
    *("company__slug", "company__name"),
)


def every_source_may(permission: str, now: datetime) -> Q:
    """The forbidden sources are read once. A job of one source, as nearly all are, costs one look in their hash."""
    forbidden = Source.objects.exclude(**{f"{permission}_until__gt": now}).values("pk")
    alone = Q(source_ids__len=1) & ~Q(source_ids__0__in=forbidden)
    return alone | (Q(source_ids__len__gt=1) & ~Q(source_ids__overlap=forbidden))


def restrictions(now: datetime) -> list[tuple[int, bool]]:
    """The sources that may not be described, and whether each may be published. Whatever is cached depends on it."""
    undescribed = Source.objects.exclude(describe_until__gt=now).order_by("pk")
    return list(undescribed.values_list("pk", flag(Q(publish_until__gt=now))))


def flag(condition: Q) -> Any:
    return ExpressionWrapper(condition, BooleanField())


def published(now: datetime) -> Documents:
    return SearchDocument.objects.filter(every_source_may("publish", now))


def listing(now: datetime) -> Documents:
    return published(now).filter(status=ACTIVE)


def listed_keys() -> Documents:
    """Every active document, permitted or not. Only for measuring a stretch of an index."""
    return SearchDocument.objects.filter(status=ACTIVE)


def sightings() -> Any:
    # Read, not stored: an unchanged rescan moves them for a whole board without writing any document.
    postings = Occurrence.objects.filter(member__job=OuterRef("job"), source__any=OuterRef("source_ids"))
    return postings.annotate(seen=last_sighting())


def seen_since(documents: Documents, moment: datetime) -> Documents:
    # Ruling out the sources that have shown nothing since spares a look at the postings of each of their jobs.
    singly = Occurrence.objects.still_open().filter(last_seen_at__gte=moment).values("source")
    lively = Source.objects.filter(~Q(sighted_at__lt=moment) | Q(pk__in=singly)).values("pk")
    possible = Q(source_ids__len__gt=1) | Q(source_ids__0__in=lively)
    return documents.filter(possible, Exists(sightings().filter(seen__gte=moment)))


def entries(documents: Documents, now: datetime, *columns: str, **computed: Any) -> Documents:
    """The rows that `serializers.job` reads."""
    rows: Documents = documents.values(
        *COLUMNS,
        *columns,
        last_seen_at=Subquery(sightings().order_by("-seen").values("seen")[:1]),
        may_apply=flag(every_source_may("apply", now)),
        **computed,
    )
    return rows


def survivor_of(job_id: str, now: datetime) -> UUID | None:
    """The job that this one has merged into, if that may be published."""
    merged = Job.objects.filter(pk=parse_id(job_id)).values("merged_into")
    return published(now).filter(job__in=merged).values_list("job", flat=True).first()


def parse_id(job_id: str) -> UUID:
    """Text that is no id gives one that no job has."""
    try:
        return UUID(job_id)
    except ValueError:
        return UUID(int=0)


def find(job_id: str, now: datetime) -> Entry | None:
    """One job, open or closed, with its description if that may be shown."""
    described = {"text": F("description__description"), "may_describe": flag(every_source_may("describe", now))}
    entry: Entry | None = entries(published(now).filter(job=parse_id(job_id)), now, "marks", **described).first()
    if entry and not entry["may_describe"]:
        entry["text"] = None
    return entry
