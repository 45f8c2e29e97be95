"""Running today's adapters and rules over the stored snapshots, with no network."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal
from typing import Any

from django.db import connections, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from jobs.models import Job
from ladder.pipeline import completing
from ladder.pipeline.propagation import propagate_changes
from scans.models import Occurrence
from scans.rereading import reread
from sources.locks import lock_company
from sources.models import Source


def by_company(named: Collection[Source]) -> dict[int, set[int]]:
    """The ids of the sources to replay: those named, or else all, that have an open posting."""
    sources = Source.objects.filter(pk__any=[source.pk for source in named]) if named else Source.objects.all()
    with_postings = sources.filter(Exists(Occurrence.objects.still_open().filter(source=OuterRef("pk"))))
    companies = defaultdict(set)
    for company_id, source_id in with_postings.order_by("pk").values_list("company", "pk"):
        companies[company_id].add(source_id)
    return companies


def replay(companies: dict[int, set[int]], *, apply: bool, processes: int) -> Iterator[list[dict[str, Any]]]:
    """Returns each company's differences in turn. The work is parsing and rules, so threads would not share it."""
    replay_one = partial(replay_company, apply=apply)
    if min(processes, len(companies)) < 2:
        yield from map(replay_one, companies, companies.values())
        return
    connections.close_all()  # A connection must not be shared across the fork.
    # Ctrl-C reaches every process. This one alone answers it, once the companies under way are done.
    with ProcessPoolExecutor(processes, get_context("fork"), signal, (SIGINT, SIG_IGN)) as pool:
        yield from pool.map(replay_one, companies, companies.values())


def replay_company(company_id: int, source_ids: Collection[int], *, apply: bool) -> list[dict[str, Any]]:
    """How its open jobs would differ. Without `apply` the same work is done, and then rolled back."""
    with lock_company(company_id) as sources:
        jobs = Job.objects.filter(company=company_id)
        before = states(jobs.filter(status=Job.Status.ACTIVE))
        postings: set[int] = set()
        chosen = [source for source in sources.values() if source.pk in source_ids]
        for source in chosen:
            postings |= reread(source)
            source.read_with = source.read_with and source.versions
            source.save(update_fields=["read_with"])
        outgrown = completing.outgrown(chosen)
        propagate_changes(company_id, postings, timezone.now(), to_complete=outgrown, no_news=outgrown)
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
