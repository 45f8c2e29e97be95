"""The task for a source that has stopped working, or for all of an import's sources that never worked."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from ladder.reviews import records
from ladder.reviews.evidence import UnreachableEvidence
from ladder.reviews.models import ReviewTask
from scans.models import Affected, Quarantine
from sources.locks import lock_name, lock_source
from sources.models import Source

KIND = ReviewTask.Kind.SOURCE_UNREACHABLE
AFTER = timedelta(days=3)
RECOVERED = "It works again, is no longer scanned, or has another task."


def unreachable(now: datetime) -> QuerySet[Source]:
    """The failing sources that have gone too long without a success.

    Those in an incident or with a quarantined scan are left out, because they have a task already.
    """
    return (
        Source.objects.enabled()
        .failing()
        .alias(quiet_since=Coalesce("last_success_at", "created_at"))
        .filter(quiet_since__lt=now - AFTER, kept_unreachable=False)
        .exclude(Exists(Affected.objects.still_bad().filter(source=OuterRef("pk"))))
        .exclude(Exists(Quarantine.objects.filter(source=OuterRef("pk"), needs_review=True)))
    )


def sync(source: Source, now: datetime) -> None:
    """Open or close the task of a source that once worked. The caller holds its company's lock."""
    cause = f"unreachable:{source.pk}"
    if source.last_success_at and source.is_failing and unreachable(now).filter(pk=source.pk).exists():
        summary = f"No successful scan since {source.last_success_at:%Y-%m-%d}. {source.last_error}"
        records.open_task(KIND, cause, source, summary, UnreachableEvidence([source.pk]), now)
    else:
        records.close_task(cause, RECOVERED, now)


def review(now: datetime) -> None:
    """Open and close these tasks for every source."""
    tasks = ReviewTask.objects.open().filter(kind=KIND)
    with_task = set(tasks.filter(cause__startswith="unreachable:").values_list("source", flat=True))
    stopped = set(unreachable(now).filter(last_success_at__isnull=False).values_list("pk", flat=True))
    for changed in Source.objects.filter(pk__any=with_task.symmetric_difference(stopped)):
        with lock_source(changed) as source:
            sync(source, now)
    with transaction.atomic():
        lock_name(KIND)
        review_imports(now)


def review_imports(now: datetime) -> None:
    """Sources that never worked share one task with the rest of their import. The caller holds the kind's lock."""
    imports = defaultdict(list)
    for source in unreachable(now).filter(last_success_at=None).order_by("pk"):
        imports[f"import:{source.created_at.isoformat()}"].append(source)
    for cause, sources in imports.items():
        first = sources[0]
        evidence = UnreachableEvidence([source.pk for source in sources])
        if len(sources) == 1:
            records.open_task(KIND, cause, first, f"It has never worked. {first.last_error}", evidence, now)
        else:
            summary = f"{len(sources)} sources that were added on {first.created_at:%Y-%m-%d} have never worked."
            records.open_task(KIND, cause, None, summary, evidence, now)
    for task in ReviewTask.objects.open().filter(cause__startswith="import:").exclude(cause__any=imports):
        records.close_task(task.cause, RECOVERED, now)
