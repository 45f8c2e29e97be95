"""The one query through which the public sees jobs. Permission is checked as each request is answered."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery

from jobs.models import SearchDocument
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from sources.models import Source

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


def find(job_id: str, now: datetime) -> Entry | None:
    """One job, open or closed, with its description if that may be shown."""
    try:
        documents = published(now).filter(job=UUID(job_id))
    except ValueError:
        return None
    entry: Entry | None = documents.values(
        *COLUMNS, text=F("description__description"), may_describe=every_source_may("describe", now)
    ).first()
    if entry and not entry["may_describe"]:
        entry["text"] = None
    return entry
