"""The one lock order: a company, then its sources by id."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from sources.models import Company, Source


@contextmanager
def lock_company(company_id: int) -> Iterator[dict[int, Source]]:
    """Open a transaction that holds the company and its sources, and give those sources as they are now.

    Without the company's lock, two sources of one merged job would each see the other as still open.
    """
    with transaction.atomic():
        company = Company.objects.select_for_update(no_key=True).get(pk=company_id)
        sources = company.sources.select_for_update(no_key=True).order_by("pk")
        yield {source.pk: source for source in sources}


@contextmanager
def lock_source(source: Source) -> Iterator[Source]:
    with lock_company(source.company_id) as sources:
        yield sources[source.pk]
