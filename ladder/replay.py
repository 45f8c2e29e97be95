"""Running today's adapters and rules over the stored snapshots, with no network."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from jobs.models import Job
from ladder.settling import settle
from scans.rereading import reread
from sources.locks import lock_company


def replay_company(company_id: int, source_ids: Collection[int], *, apply: bool) -> list[dict[str, Any]]:
    """How its open jobs would differ. Without `apply` the same work is done, and then rolled back."""
    with lock_company(company_id) as sources:
        jobs = Job.objects.filter(company=company_id)
        before = states(jobs.filter(status=Job.Status.ACTIVE))
        postings: set[int] = set()
        for source in (source for source in sources.values() if source.pk in source_ids):
            reread(source)
            postings.update(source.occurrences.still_open().values_list("pk", flat=True))
            source.read_with = source.read_with and source.versions
            source.save(update_fields=["read_with"])
        settle(company_id, postings, timezone.now())
        after = states(jobs.filter(pk__any=before))
        transaction.set_rollback(not apply)
    return [
        {"job": pk, "title": was["title"], "field": field, "before": value, "after": after[pk][field]}
        for pk, was in before.items()
        for field, value in (dict.fromkeys(after[pk]) | was).items()
        if value != after[pk].get(field, value)
    ]


def states(jobs: QuerySet[Job]) -> dict[object, dict[str, Any]]:
    rows = jobs.values(
        "pk", "facts", "apply_to", "merged_into", description_digest=F("description__description_digest")
    )
    return {row.pop("pk"): row.pop("facts") | row for row in rows.order_by("pk")}  # type: ignore[misc]
