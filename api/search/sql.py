"""SQL written out, for the parts of a request that never change. The ORM takes longer to build them than they run."""

import re
from typing import Any

from django.db.models import BooleanField, Func

from sources.db import statements

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Condition(Func):
    """SQL for `filter`, in which `{name}` stands for the expression of that name. Text is read as a column's name."""

    output_field = BooleanField()

    def __init__(self, sql: str, /, **expressions: Any) -> None:
        super().__init__(*expressions.values())
        self.sql = sql
        self.names = list(expressions)

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **options: Any) -> tuple[str, list[Any]]:
        texts = {}
        params = {}
        for name, expression in zip(self.names, self.get_source_expressions(), strict=True):
            texts[name], params[name] = compiler.compile(expression)
        in_order = [param for name in PLACEHOLDER.findall(self.sql) for param in params[name]]
        return f"({self.sql.format(**texts)})", in_order


def value(sql: str, **params: Any) -> Any:
    """No plan is kept: a web thread's connection can outlive the first load, and with it a plan for tiny tables."""
    return statements.run(sql, params, keep_plan=False)[0][0]
