"""Jobs whose date or title has changed, and with it their place in some order. The change feed records each."""

from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet

from api.search.publication import Documents
from jobs.models import Change


def newest_change() -> int:
    newest: int = Change.objects.aggregate(newest=Max("pk", default=0))["newest"]
    return newest


def since(change_id: int) -> QuerySet[Change, Any]:
    """The later entries that gave a job another place. Each holds the place that the job had before."""
    return Change.objects.filter(pk__gt=change_id, listed_at__isnull=False)


def any_since(change_id: int) -> bool:
    # The order holds the planner to an index. For `exists()` it would read a feed that it has no statistics of.
    return since(change_id).order_by("pk").values("pk").first() is not None


def first_since(change_id: int) -> QuerySet[Change, Any]:
    """One entry for each job, with the place that the job had at that change."""
    firsts = since(change_id).order_by("job_id", "pk").distinct("job_id")
    return since(change_id).filter(pk__in=firsts.values("pk"))


def opened_since(change_id: int, documents: Documents) -> set[UUID]:
    """Those of these jobs that had no place at all at that change."""
    opened = Change.objects.filter(pk__gt=change_id, kind__in=[Change.Kind.OPENED, Change.Kind.REOPENED])
    return set(opened.filter(job__in=documents.values("job")).values_list("job", flat=True))


def without_reordered(documents: Documents, change_id: int) -> Documents:
    return documents.exclude(job__in=since(change_id).values("job"))
