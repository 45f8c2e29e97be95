"""Writing rows without the ORM's cost for each: one statement, with one JSON parameter, however many rows there are."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, models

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


def save(*records: models.Model) -> None:
    """`record.save()` for the rows that every scan writes, in one statement. Only the last may be new."""
    last = records[-1]
    sql = saving(tuple(map(type, records)), last.pk is None)
    values = [{name: getattr(record, name) for name in column_types(type(record))} for record in records]
    [(last.pk,)] = run(sql, [part for row in values for part in (encode([row]), row["id"]) if part])
    last._state.adding, last._state.db = False, DEFAULT_DB_ALIAS


@cache
def saving(kinds: tuple[Model, ...], last_is_new: bool) -> str:
    steps = []
    for number, model in enumerate(kinds, 1):
        columns = tuple(column for column in column_types(model) if column != "id")
        overwriting = (
            f"UPDATE {model._meta.db_table} SET ({', '.join(quoted(columns))})"
            f" = (SELECT * FROM {recordset(model, columns)}) WHERE id = %s"
        )
        is_new = last_is_new and number == len(kinds)
        steps.append(f"step{number} AS ({inserting(model, columns, '', 'fail') if is_new else overwriting} RETURNING id)")
    return f"WITH {', '.join(steps)} SELECT id FROM step{len(kinds)}"


@cache
def column_types(model: Model) -> dict[str, str]:
    fields: Sequence[Any] = model._meta.concrete_fields
    return {field.column: field.cast_db_type(connection) for field in fields}


def quoted(columns: Sequence[str]) -> list[str]:
    return [f'"{column}"' for column in columns]


def recordset(model: Model, columns: Sequence[str]) -> str:
    typed = ", ".join(f'"{column}" {column_types(model)[column]}' for column in columns)
    return f"jsonb_to_recordset(%s::jsonb) AS given({typed})"


def encode(rows: Rows) -> str:
    return msgspec.json.encode(rows).decode()
