"""The one lock order: a company, then its sources by id."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet

from sources.db.compiled import compiled
from sources.db.statements import run
from sources.models import Company, Source


@contextmanager
def lock_company(company_id: int) -> Iterator[dict[int, Source]]:
    """Open a transaction that holds the company and its sources, and give those sources as they are now.

    Without the company's lock, two sources of one merged job would each see the other as still open.
    """
    with transaction.atomic():
        [company] = locked_company(company_id)
        sources = locked_sources_of(company_id)
        for source in sources:
            source.company = company
        yield {source.pk: source for source in sources}


@compiled
def locked_company(company_id: int) -> QuerySet[Company]:
    return Company.objects.select_for_update(no_key=True).filter(pk=company_id)


@compiled
def locked_sources_of(company_id: int) -> QuerySet[Source]:
    return in_lock_order(Source.objects.filter(company=company_id))


def in_lock_order(sources: QuerySet[Source]) -> QuerySet[Source]:
    return sources.select_for_update(no_key=True).order_by("company", "pk")


def lock_sources(source_ids: Collection[int]) -> list[Source]:
    """Lock sources of any companies, for a change that touches no posting."""
    return list(in_lock_order(Source.objects.filter(pk__any=source_ids)))


def lock_name(name: str, *, wait: bool = True) -> bool:
    """Hold a lock on something that has no row, until the transaction ends. False if it is taken and not waited for."""
    function = "pg_advisory_xact_lock" if wait else "pg_try_advisory_xact_lock"
    [(granted,)] = run(f"SELECT {function}(hashtextextended(%s, 0))", [f"ladder.{name}"])
    return granted is not False


@contextmanager
def lock_across_transactions(name: str, *, wait: bool = True) -> Iterator[bool]:
    """The same lock as `lock_name`, held across several transactions."""
    function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
    [(answer,)] = run(f"SELECT {function}(hashtextextended(%s, 0))", [f"ladder.{name}"])
    granted = answer is not False
    holder = connection.connection
    try:
        yield granted
    finally:
        if granted and not holder.closed:  # A connection that was lost took the lock with it.
            run("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [f"ladder.{name}"])


@contextmanager
def lock_source(source: Source) -> Iterator[Source]:
    company_id = source.company_id
    while True:
        with lock_company(company_id) as sources:
            if source.pk in sources:
                yield sources[source.pk]
                return
        company_id = Source.objects.get(pk=source.pk).company_id  # It has been put under another company.
