"""How the sources are doing, and what needs a person."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, OuterRef

from jobs import outbox
from ladder.reviews.models import ReviewTask
from scans.models import Occurrence
from sources.models import PolicyDecision, Source

Kind = PolicyDecision.Kind


def report(now: datetime) -> dict[str, Any]:
    sources = source_rows(now)
    open_tasks = ReviewTask.objects.open().count()
    enabled = [row for row in sources if row["status"] in Source.ENABLED]
    counts = {
        "open review task(s): `ladder review list`": open_tasks,
        "silent source(s)": sum(row["silent"] for row in sources),
        "source(s) may not be fetched: `ladder policy approve`": sum(not row["may_fetch"] for row in enabled),
    }
    return {
        "sources": sources,
        "open_tasks": open_tasks,
        "outbox_waiting": outbox.waiting(now).count(),
        "problems": [f"{count} {what}" for what, count in counts.items() if count],
    }


def source_rows(now: datetime) -> list[dict[str, Any]]:
    postings = Occurrence.objects.still_open().filter(status=Occurrence.Status.ACTIVE)
    active = dict(postings.values_list("source").annotate(count=Count("pk")))
    silent = set(Source.objects.silent(now).values_list("pk", flat=True))
    decisions = PolicyDecision.objects.filter(source=OuterRef("pk"))
    sources: Any = Source.objects.select_related("company").annotate(
        may_fetch=Exists(decisions.granting(Kind.ACQUISITION, now)),
        may_publish=Exists(decisions.granting(Kind.REDISTRIBUTION, now)),
    )
    return [
        {
            "source": source.name,
            "company": source.company.name,
            "status": source.status,
            "active_postings": active.get(source.pk, 0),
            "consecutive_failures": source.consecutive_failures,
            "last_success_at": source.last_success_at,
            "silent": source.pk in silent,
            "verified": source.verified,
            "may_fetch": source.may_fetch,
            "may_publish": source.may_publish,
            "next_scan_at": source.next_scan_at if source.is_enabled else None,
            "last_error": source.last_error or None,
            "last_error_at": source.last_error_at,
            "failing_since": source.failing_since,
        }
        for source in sources.order_by("vendor", "key")
    ]
