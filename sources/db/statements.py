"""Running the statements that every scan runs. Building and planning one anew costs several times what it does."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
from django.db import connection
from psycopg.pq import Format
from psycopg.types.json import set_json_loads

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
