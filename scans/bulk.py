"""Writing rows without the ORM's cost for each: one statement, with one JSON parameter, however many rows there are."""

from collections.abc import Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, Literal

import msgspec
from django.db import connection, models

from sources.statements import array, run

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


def save(record: models.Model) -> None:
    """`record.save()` for the rows that every scan writes."""
    values, inserts, updates = saving(type(record))
    if record.pk is None:
        [(record.pk,)] = run(inserts, values(record))
        record._state.adding, record._state.db = False, connection.alias
    else:
        run(updates, [*values(record), record.pk])


@cache
def saving(model: Model) -> tuple[Any, str, str]:
    fields: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
    names = ", ".join(quoted([field.column for field in fields]))
    slots = ", ".join(f"%s::{field.cast_db_type(connection)}" for field in fields)
    return (
        attrgetter(*(field.attname for field in fields)),
        f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({slots}) RETURNING id",
        f"UPDATE {model._meta.db_table} SET ({names}) = ({slots}) WHERE id = %s",
    )


def quoted(columns: Sequence[str]) -> list[str]:
    return [f'"{column}"' for column in columns]


def recordset(model: Model, columns: Sequence[str]) -> str:
    fields: Sequence[Any] = model._meta.concrete_fields
    types = {field.column: field.cast_db_type(connection) for field in fields}
    typed = ", ".join(f'"{column}" {types[column]}' for column in columns)
    return f"jsonb_to_recordset(%s::jsonb) AS given({typed})"


def encode(rows: Rows) -> str:
    return msgspec.json.encode(rows).decode()
