"""Writing rows without the ORM's cost for each: one statement, with one JSON parameter, however many rows there are."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from types import NoneType
from typing import Any, Literal

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models.expressions import DatabaseDefault
from psycopg.types.json import Jsonb

from sources.db.statements import array, run

OnConflict = Literal["fail", "ignore", "replace"]
Rows = Sequence[Mapping[str, object]]
Model = type[models.Model]


def insert(model: Model, rows: Rows, *, returning: str = "", on_conflict: OnConflict = "fail") -> list[Any]:
    """Insert rows keyed by column. A column that a row leaves out gets the model's default.

    A conflict is with the row that has the same primary key. "replace" overwrites only the columns that were given.
    """
    if not rows:
        return []
    whole_rows = with_defaults(model, rows)
    sql = inserting(model, columns_of(whole_rows)) + conflict_clause(model, on_conflict, columns_of(rows))
    if returning:
        sql += f" RETURNING {returning}"
    return run(sql, [encode(whole_rows)])


@cache
def inserting(model: Model, columns: tuple[str, ...]) -> str:
    names = ", ".join(quoted(columns))
    return f"INSERT INTO {model._meta.db_table} ({names}) SELECT * FROM {recordset(model, columns)}"


@cache
def conflict_clause(model: Model, on_conflict: OnConflict, given: tuple[str, ...]) -> str:
    if on_conflict == "fail":
        return ""
    if on_conflict == "ignore":
        return f" ON CONFLICT ({model._meta.pk.column}) DO NOTHING"
    assignments = ", ".join(f"{name} = excluded.{name}" for name in quoted(given))
    return f" ON CONFLICT ({model._meta.pk.column}) DO UPDATE SET {assignments}"


def with_defaults(model: Model, rows: Rows) -> Rows:
    in_every_row = set(rows[0]).intersection(*rows)
    wanted = [(column, default) for column, default in column_defaults(model).items() if column not in in_every_row]
    if not wanted:
        return rows
    return [{**row, **{column: default() for column, default in wanted if column not in row}} for row in rows]


@cache
def column_defaults(model: Model) -> dict[str, Callable[[], object]]:
    """What the ORM would put in each column that is left out. NULL and `db_default` are left to the database."""
    defaults: dict[str, Callable[[], object]] = {}
    fields: Sequence[Any] = model._meta.concrete_fields
    for field in fields:
        if getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False):
            defaults[field.column] = partial(field.pre_save, model(), add=True)
        elif not isinstance(field.get_default(), NoneType | DatabaseDefault):
            defaults[field.column] = field.get_default
    return defaults


def columns_of(rows: Rows) -> tuple[str, ...]:
    """Every column that any of the rows gives."""
    return tuple(sorted(set().union(*rows)))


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
    rows = with_defaults(model, rows)
    columns = columns_of(rows)
    # psycopg knows a type by its bare name: varchar, not varchar(10).
    types = [re.sub(r"\(.*\)", "", column_types(model)[column]) for column in columns]
    sql = f"COPY {model._meta.db_table} ({', '.join(quoted(columns))}) FROM STDIN (FORMAT BINARY)"
    with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(sql) as stream:
        stream.set_types(types)
        for row in rows:
            stream.write_row([row.get(column) for column in columns])


def row_of(record: models.Model) -> dict[str, object]:
    """Its columns, without those that the database has yet to fill: a new record's id, and any `db_default`."""
    row = {name: getattr(record, name) for name in column_types(type(record)) if name != "id" or record.pk}
    if record._state.adding:
        return {name: value for name, value in row.items() if not isinstance(value, DatabaseDefault)}
    return row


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
