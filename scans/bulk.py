"""Writing rows in sets: one statement, with one JSON parameter, however many rows there are."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

import msgspec
from django.db import connection, models

OnConflict = Literal["fail", "ignore", "replace"]
Rows = Sequence[Mapping[str, object]]


def insert(
    model: type[models.Model], rows: Rows, *, returning: str = "", on_conflict: OnConflict = "fail"
) -> list[Any]:
    """Insert rows keyed by column. A conflict is with the row that has the same primary key."""
    if not rows:
        return []
    names = quoted(rows)
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) SELECT * FROM {recordset(model, rows)}"
    if on_conflict == "ignore":
        sql += f" ON CONFLICT ({model._meta.pk.column}) DO NOTHING"
    elif on_conflict == "replace":
        assignments = ", ".join(f"{name} = excluded.{name}" for name in names)
        sql += f" ON CONFLICT ({model._meta.pk.column}) DO UPDATE SET {assignments}"
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} RETURNING {returning}" if returning else sql, [encode(rows)])
        return cursor.fetchall() if returning else []


def update(model: type[models.Model], rows: Rows) -> None:
    """Overwrite the given columns of the rows that `id` names."""
    if not rows:
        return
    assignments = ", ".join(f"{name} = given.{name}" for name in quoted(rows) if name != '"id"')
    # The list of ids lets the planner use the index: it cannot see how few rows the JSON holds.
    sql = (
        f"UPDATE {model._meta.db_table} AS stored SET {assignments} FROM {recordset(model, rows)}"
        " WHERE stored.id = given.id AND stored.id = ANY(%s)"
    )
    with connection.cursor() as cursor:
        cursor.execute(sql, [encode(rows), [row["id"] for row in rows]])


def save(record: models.Model) -> None:
    """`record.save()` for the rows that every scan writes. Compiling that statement anew costs more than running it."""
    fields, sql = saving(type(record))
    with connection.cursor() as cursor:
        cursor.execute(sql, [*(getattr(record, field.attname) for field in fields), record.pk])


@cache
def saving(model: type[models.Model]) -> tuple[list[Any], str]:
    fields: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
    assignments = ", ".join(f'"{field.column}" = %s::{field.cast_db_type(connection)}' for field in fields)
    return fields, f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s"


def quoted(rows: Rows) -> list[str]:
    return [f'"{column}"' for column in rows[0]]


def recordset(model: type[models.Model], rows: Rows) -> str:
    fields: Sequence[Any] = model._meta.concrete_fields
    types = {field.column: field.cast_db_type(connection) for field in fields}
    columns = ", ".join(f'"{column}" {types[column]}' for column in rows[0])
    return f"jsonb_to_recordset(%s::jsonb) AS given({columns})"


def encode(rows: Rows) -> str:
    return msgspec.json.encode(rows).decode()
