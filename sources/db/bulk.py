"""Writing rows without the ORM's cost for each: one statement, with one JSON parameter, however many rows there are."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, models
from psycopg.types.json import Jsonb

from sources.db.statements import array, run

OnConflict = Literal["fail", "ignore", "replace"]
Rows = Sequence[Mapping[str, object]]
Model = type[models.Model]


def insert(model: Model, rows: Rows, *, returning: str = "", on_conflict: OnConflict = "fail") -> list[Any]:
    """Insert rows keyed by column. A conflict is with the row that has the same primary key."""
    return run(inserting(model, tuple(rows[0]), returning, on_conflict), [encode(rows)]) if rows else []


@cache
def inserting(model: Model, columns: tuple[str, ...], returning: str, on_conflict: OnConflict) -> str:
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(quoted(columns))}) SELECT * FROM {recordset(model, columns)}"
    if on_conflict == "ignore":
        sql += f" ON CONFLICT ({model._meta.pk.column}) DO NOTHING"
    elif on_conflict == "replace":
        assignments = ", ".join(f"{name} = excluded.{name}" for name in quoted(columns))
        sql += f" ON CONFLICT ({model._meta.pk.column}) DO UPDATE SET {assignments}"
    return f"{sql} RETURNING {returning}" if returning else sql


def update(model: Model, rows: Rows) -> None:
    """Overwrite the given columns of the rows that `id` names."""
    if rows:
        run(updating(model, tuple(rows[0])), [encode(rows), array([row["id"] for row in rows])], keep_plan=False)


@cache
def updating(model: Model, columns: tuple[str, ...]) -> str:
    assignments = ", ".join(f"{name} = given.{name}" for name in quoted(columns) if name != '"id"')
    # The list of ids lets the planner use the index: it cannot see how few rows the JSON holds.
    return (
        f"UPDATE {model._meta.db_table} AS stored SET {assignments} FROM {recordset(model, columns)}"
        " WHERE stored.id = given.id AND stored.id = ANY(%s)"
    )


def copy(model: Model, rows: Rows) -> None:
    """`insert` for rows of long text, which PostgreSQL would be slow to pick out of JSON."""
    if not rows:
        return
    columns = tuple(rows[0])
    types = [column_types(model)[column] for column in columns]
    sql = f"COPY {model._meta.db_table} ({', '.join(quoted(columns))}) FROM STDIN (FORMAT BINARY)"
    with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(sql) as stream:
        stream.set_types(types)
        for row in rows:
            stream.write_row(tuple(row.values()))


def row_of(record: models.Model) -> dict[str, object]:
    """Its columns, without an id that it has yet to get."""
    return {name: getattr(record, name) for name in column_types(type(record)) if name != "id" or record.pk}


def create(records: Sequence[models.Model]) -> None:
    """`bulk_create` for records of one model."""
    ids = insert(type(records[0]), list(map(row_of, records)), returning="id") if records else []
    for record, (pk,) in zip(records, ids, strict=True):
        record.pk, record._state.adding, record._state.db = pk, False, DEFAULT_DB_ALIAS


def save(*records: models.Model) -> None:
    """`record.save()` for stored records of any models, in one statement."""
    run(saving(*map(type, records)), [part for record in records for part in (encode([row_of(record)]), record.pk)])


@cache
def saving(*kinds: Model) -> str:
    steps = []
    for number, model in enumerate(kinds):
        columns = [column for column in column_types(model) if column != "id"]
        steps.append(
            f"step{number} AS (UPDATE {model._meta.db_table} SET ({', '.join(quoted(columns))})"
            f" = (SELECT * FROM {recordset(model, columns)}) WHERE id = %s)"
        )
    return f"WITH {', '.join(steps)} SELECT"


@cache
def column_types(model: Model) -> dict[str, str]:
    fields: Sequence[Any] = model._meta.concrete_fields
    return {field.column: field.cast_db_type(connection) for field in fields}


def quoted(columns: Sequence[str]) -> list[str]:
    return [f'"{column}"' for column in columns]


def recordset(model: Model, columns: Sequence[str]) -> str:
    typed = ", ".join(f'"{column}" {column_types(model)[column]}' for column in columns)
    return f"jsonb_to_recordset(%s) AS given({typed})"


def encode(value: object) -> Jsonb:
    return Jsonb(value, msgspec.json.encode)
