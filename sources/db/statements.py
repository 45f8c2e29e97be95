"""Running the statements that every scan runs. Building and planning one anew costs several times what it does."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, wraps
from typing import Any, ParamSpec

import msgspec
from django.db import connection
from django.db.models import Expression, Field, QuerySet
from psycopg.pq import Format
from psycopg.types.json import set_json_loads

Arguments = ParamSpec("Arguments")
set_json_loads(msgspec.json.decode)


def run(sql: str, params: Sequence[object] | Mapping[str, object] = (), *, keep_plan: bool = True) -> list[Any]:
    """The statement's rows. Keep no plan whose best form depends on how many values the statement is given."""
    cursor = connection.cursor()
    with cursor.cursor as driver:
        driver.format = Format.BINARY  # Django reads a time from text in Python, and psycopg reads it in C.
        driver.connection.prepare_threshold = 0 if keep_plan else None
        try:
            cursor.execute(sql, params)  # type: ignore[arg-type]
        finally:
            driver.connection.prepare_threshold = None
        rows: list[Any] = driver.fetchall() if driver.rownumber is not None else []
    return rows


def array(values: Collection[object]) -> object:
    """An array parameter. psycopg writes one value by value, so ids go through JSON, which spells them alike."""
    listed = list(values)
    return listed if listed and isinstance(listed[0], str) else f"{{{msgspec.json.encode(listed)[1:-1].decode()}}}"


class Slot(Expression):
    """Stands for an argument while a query is compiled."""

    def __init__(self, index: int) -> None:
        super().__init__(output_field=Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def compiled(build: Callable[Arguments, QuerySet[Any, Any]]) -> Callable[Arguments, list[Any]]:
    """Turn a function that builds a queryset into one that gives its rows: model instances, or `values_list` tuples.

    The function runs once, with stand-ins for its positional arguments, so it may only pass them on to lookups.
    """

    @cache
    def statement() -> tuple[str, Callable[[list[Any]], list[Any]]]:
        slots: Any = map(Slot, range(len(inspect.signature(build).parameters)))
        queryset = build(*slots)  # type: ignore[call-arg]
        sql, params = queryset.query.sql_with_params()
        # Constants are written out, or a kept plan could not use a partial index.
        sql %= tuple(f"%({one.index})s" if isinstance(one, Slot) else literal(one) for one in params)
        names, alias = [field.attname for field in queryset.model._meta.concrete_fields], queryset.db

        def shape(rows: list[Any]) -> list[Any]:
            if queryset.query.default_cols:
                return [queryset.model.from_db(alias, names, row) for row in rows]
            return rows

        return sql, shape

    @wraps(build)
    def rows(*arguments: Any) -> list[Any]:
        sql, shape = statement()
        arrays = {str(index): array(one) for index, one in enumerate(arguments) if is_many(one)}
        params = {str(index): one for index, one in enumerate(arguments)} | arrays
        return shape(run(sql, params, keep_plan=not arrays))

    return rows  # type: ignore[return-value]


def is_many(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str)


def literal(value: object) -> str:
    return str(connection.ops.compose_sql("%s", [value])).replace("%", "%%")  # type: ignore[attr-defined]
