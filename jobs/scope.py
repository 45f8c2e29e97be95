"""Telling which jobs are within the scope. A job outside it has no search document, and so is on no public route.

The scope is written in the API's filters, which this package cannot import. `LADDER_SCOPE_FILTER` names the function
that applies them.
"""

from collections.abc import Collection, Mapping
from typing import Any
from urllib.parse import parse_qs
from uuid import UUID

from django.conf import settings
from django.core.exceptions import EmptyResultSet
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from jobs.documents import Columns
from jobs.models import Job, Scope, SearchDocument
from jobs.rows import StoredColumns
from scans.models import Deferred
from sources.db import bulk
from sources.db.compiled import compiled
from sources.db.statements import run
from sources.facts.level import Level


def stored_scope() -> Scope:
    return next(iter(scopes()), None) or Scope()


@compiled
def scopes() -> QuerySet[Scope]:
    return Scope.objects.all()


def matching(query: str, *, without_words: bool = False) -> QuerySet[SearchDocument, UUID]:
    """The ids of the stored documents, open or closed, that match."""
    narrow = import_string(settings.LADDER_SCOPE_FILTER)
    documents: QuerySet[SearchDocument] = narrow(SearchDocument.objects.all(), query, without_words=without_words)
    return documents.values_list("job", flat=True)


def matching_unsaved(query: str, documents: Collection[Columns], *, without_words: bool = False) -> set[UUID]:
    """The same for rows that are not stored. For one statement, they take the name of the documents' table."""
    if not documents:
        return set()
    try:
        sql, params = matching(query, without_words=without_words).query.sql_with_params()
    except EmptyResultSet:
        return set()
    # Reading a document's words takes longer than all the rest, so only the columns that the query names are sent.
    columns = [column for column in bulk.column_types(SearchDocument) if column in sql]
    rows = bulk.recordset(SearchDocument, columns)
    shadowed = f"WITH {SearchDocument._meta.db_table} AS (SELECT * FROM {rows}) {sql}"
    narrowed = [{column: document.get(column) for column in columns} for document in documents]
    given: list[Any] = [bulk.encode(narrowed), *params]
    return {job_id for (job_id,) in run(shadowed, given, keep_plan=False)}


def at_levels_of(scope: Scope, jobs: Mapping[UUID, StoredColumns]) -> dict[UUID, StoredColumns]:
    """Most jobs outside a scope are known by their level, and then no document need be made to find that out."""
    return {job_id: job for job_id, job in jobs.items() if job["level"] not in scope.levels_left_out}


def deferred_within(scope: Scope) -> QuerySet[Deferred]:
    """The postings that have no job yet, at the levels that this scope does not leave out."""
    return Deferred.objects.filter(level__in=[level.value for level in Level if level not in scope.levels_left_out])


def needs_documents(scope: Scope) -> bool:
    """Whether it asks for more than `at_levels_of` settles."""
    return bool(parse_qs(scope.query).keys() - {"level"})


def outside(scope: Scope, documents: Mapping[UUID, Columns], published: Collection[UUID] = ()) -> set[UUID]:
    """Those of these unsaved documents that the scope leaves out. They are all `at_levels_of` it.

    `published` names the jobs that have one stored.
    """
    if not needs_documents(scope):
        return set()
    left_out = documents.keys() - matching_unsaved(scope.query, documents.values())
    # A closed job's description is not indexed. One that its words brought in stays, to be shown as closed.
    closed = [documents[pk] for pk in left_out if pk in published and documents[pk]["status"] != Job.Status.ACTIVE]
    return left_out - matching_unsaved(scope.query, closed, without_words=True)
