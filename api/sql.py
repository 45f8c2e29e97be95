"""SQL written out, for the parts of a request that never change. The ORM takes longer to build them than they run."""

import re
from typing import Any

from django.db.models import BooleanField, Func

from sources.db import statements

PLACE = re.compile(r"\{(\d)\}")


class Condition(Func):
    """SQL for `filter`, in which `{0}` stands for the first expression. Like any `Func`, it reads text as a column."""

    output_field = BooleanField()

    def __init__(self, sql: str, *expressions: Any) -> None:
        super().__init__(*expressions)
        self.sql = sql

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **options: Any) -> tuple[str, list[Any]]:
        parts = [compiler.compile(expression) for expression in self.get_source_expressions()]
        params = [param for place in PLACE.findall(self.sql) for param in parts[int(place)][1]]
        return f"({self.sql.format(*(sql for sql, _ in parts))})", params


def value(sql: str, **params: Any) -> Any:
    """No plan is kept: a web thread's connection can outlive the first load, and with it a plan for tiny tables."""
    return statements.run(sql, params, keep_plan=False)[0][0]
