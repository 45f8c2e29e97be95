"""Bringing stored jobs up to date after an upgrade, with no network.

A source is outdated until all its jobs and their search documents follow today's adapter and rules. That is recorded
last, so a renewal that is cut short is simply done again.
"""

from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from jobs import outbox
from jobs.canonical import derive
from jobs.models import Job, Member
from jobs.projector import rewrite
from jobs.publishing import publishing
from ladder.pipeline import completing
from ladder.pipeline.propagation import propagate_changes
from scans.models import Occurrence
from scans.rereading import reread
from sources.adapters import SOURCE_ADAPTERS
from sources.db import bulk
from sources.digests import digest
from sources.locks import lock_company
from sources.models import Source

# Retention has deleted the text of these.
FORGOTTEN = Q(status=Occurrence.Status.EXPIRED, row_digest=None, detail_digest=None)


def outdated_sources() -> QuerySet[Source]:
    current = Q()
    for vendor in SOURCE_ADAPTERS:
        current |= Q(vendor=vendor, renewed_with=Source(vendor=vendor).versions)
    return Source.objects.filter(sighted_at__isnull=False).exclude(current)


def outdated_companies() -> list[int]:
    return list(outdated_sources().order_by("company").values_list("company", flat=True).distinct())


def renew_company(company_id: int) -> None:
    """Derive its jobs again, open and closed, and publish them. None is announced as new."""
    with publishing(), lock_company(company_id) as sources:
        before = digests_of(company_id)
        scanned = [source for source in sources.values() if source.sighted_at]
        for source in scanned:
            if not source.read_with.startswith(f"adapter {source.adapter.version},"):
                reread(source)
            source.read_with = source.versions
            source.save(update_fields=["read_with"])
        postings = Occurrence.objects.filter(source__any=sources)
        remembered = list(postings.exclude(FORGOTTEN).values_list("pk", flat=True))
        outgrown = completing.outgrown(scanned)
        propagate_changes(company_id, remembered, timezone.now(), to_complete=outgrown, no_news=outgrown)
        forgotten = Job.objects.filter(company=company_id, merged_into=None).exclude(
            pk__in=Member.objects.filter(occurrence__any=remembered).values("job")
        )
        add_missing_facts(dict(forgotten.values_list("pk", "facts")))
        unchanged = [pk for pk, after in digests_of(company_id).items() if before.get(pk) == after]
    rewrite(unchanged)  # The others have just been published. How a document is made may have changed for these too.
    with lock_company(company_id):
        for source in scanned:
            Source.objects.filter(pk=source.pk).update(renewed_with=source.versions)


def digests_of(company_id: int) -> dict[UUID, int]:
    return dict(Job.objects.filter(company=company_id, merged_into=None).values_list("pk", "digest"))


def add_missing_facts(stored: dict[UUID, dict[str, Any]]) -> None:
    """A job whose text is gone cannot be read again. It keeps the facts that it has, and gains any new kind."""
    rows = []
    for job in derive(stored):
        facts = msgspec.to_builtins(job["facts"]) | stored[job["id"]]
        if facts != stored[job["id"]]:
            rows.append({"id": job["id"], "facts": facts, "digest": digest(job["digest"], facts)})
    bulk.update(Job, rows)
    outbox.announce_jobs([row["id"] for row in rows], timezone.now())
