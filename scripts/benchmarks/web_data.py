"""Multiplying the seed's jobs in SQL. Each copy has companies, sources, ids and dates of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection, models

from jobs.models import Change, Member, SearchDocument
from scans.models import Occurrence
from sources.models import Company, Source

STEP = 100_000  # Above every id of the seed.
# One source in fifty is revoked and not yet projected, so that the permission check has something to hide.
REVOKED = "CASE WHEN (id + n) % 50 = 0 THEN NULL ELSE {} END"
UNREAD_FOR = timedelta(days=4)
JOB = "md5(job_id::text || n)::uuid"
# Drawn afresh as the seed's were. Copies that stayed near their original would fill a page with a few jobs.
POSTED = "first_seen_at + ln(((hashtext(job_id::text || n) & 16777215) + 1) / 2^24) * interval '30 days'"


def moved(column: str) -> str:
    return f"{column} + n * {STEP}"


def of_company(column: str) -> str:
    return f"array_replace({column}, 'company:' || company_id, 'company:' || {moved('company_id')})"


# The tables that the public side reads. Copies share the seed's descriptions, which only a job's own page reads.
COPIES: dict[type[models.Model], dict[str, str]] = {
    Company: {"id": moved("id"), "slug": "n || '-' || slug"},
    Source: {
        **{column: moved(column) for column in ("id", "company_id")},
        **{column: REVOKED.format(column) for column in ("publish_until", "describe_until", "apply_until")},
        "key": "key || '-' || n",
    },
    Occurrence: {"id": moved("id"), "source_id": moved("source_id")},
    Member: {"occurrence_id": moved("occurrence_id"), "job_id": JOB},
    Change: {"id": moved("id"), "job_id": JOB},
    SearchDocument: {
        "job_id": JOB,
        "company_id": moved("company_id"),
        "source_ids": f"ARRAY[{moved('source_ids[1]')}]",
        "family": "hashint8extended(family, n)",
        "listed_at": POSTED,
        "facts": f"facts || jsonb_build_object('posted_at', {POSTED})",
        **{column: of_company(column) for column in ("facets", "tags")},
    },
}


def multiply(copies: range) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # Foreign keys need no checking here.
        cursor.execute("SET maintenance_work_mem = '1GB'")
        for model, changed in COPIES.items():
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = {field.column: f'"{field.column}"' for field in fields if not field.generated}
            key = "company_id" if model is SearchDocument else "occurrence_id" if model is Member else "id"
            cursor.execute(f"CREATE TEMPORARY TABLE seed AS SELECT * FROM {table} WHERE {key} < {STEP}")
            with indexed_afterwards(table):
                for number in copies:
                    cursor.execute(
                        f"INSERT INTO {table} ({', '.join(columns.values())})"
                        f" SELECT {', '.join((columns | changed).values())} FROM seed, (SELECT {number} AS n) AS copy"
                    )
            cursor.execute("DROP TABLE seed")


@contextmanager
def indexed_afterwards(table: str) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indexname, indexdef FROM pg_indexes"
            " WHERE tablename = %s AND indexname NOT IN (SELECT conname FROM pg_constraint)",
            [table],
        )
        indexes = cursor.fetchall()
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {name}")
        yield
        for _, definition in indexes:
            cursor.execute(definition)


def sight_boards() -> None:
    """However old the installation, one board in fifty was last read four days ago, and the others just now."""
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE sources_source SET sighted_at = now() - ((id + id / %s) %% 50 = 25)::integer * %s"
            " WHERE sighted_at IS NOT NULL",
            [STEP, UNREAD_FOR],
        )


def settle() -> None:
    """What autovacuum and the checkpointer would otherwise do while requests are timed."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
