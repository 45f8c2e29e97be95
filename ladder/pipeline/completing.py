"""Giving deferred postings their jobs when the scope, a person or new rules ask for them."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from ladder.pipeline import deferral
from ladder.pipeline.propagation import propagate_changes
from scans import deferring
from scans.models import Deferred
from sources.locks import lock_company
from sources.models import Source


def companies_of(deferred: QuerySet[Deferred]) -> list[int]:
    sources = Source.objects.filter(pk__in=deferred.values("source"))
    return list(sources.order_by("company").values_list("company", flat=True).distinct())


def complete_in_company(company_id: int, deferred: QuerySet[Deferred]) -> int:
    """Give jobs to those of these postings that are the company's. None is news. Returns how many there were."""
    with lock_company(company_id) as sources:
        wanted = set(deferred.filter(source__any=sources).values_list("occurrence", flat=True))
        propagate_changes(company_id, (), timezone.now(), to_complete=wanted)
    return len(wanted)


def complete_all(deferred: QuerySet[Deferred]) -> int:
    return sum(complete_in_company(company_id, deferred) for company_id in companies_of(deferred))


def outgrown(sources: Collection[Source]) -> set[int]:
    """Their deferred postings that today's adapters and rules put within the scope. The caller holds the lock."""
    return {pk for source in sources for pk in deferring.sift_again(source, deferral.Sifter(source.company_id))}
